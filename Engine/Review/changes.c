#include "Engine/Review/changes.h"

#include "Engine/Review/digests_json.h"

CtcChanges ctc_find_changes_since_signing(const CtcReviewContext *context)
{
    const CtcSignature *signature = ctc_review_get_latest_signature(context->review);
    if (signature == nullptr)
        return (CtcChanges){};
    const CtcSignatureDigests *signed_digests = &signature->digests;
    CtcSignatureDigests current = ctc_compute_signature_digests(context);
    /* Without a complete result, neither the pixels nor the marks can be compared. */
    bool has_result = !ctc_is_analysis_pending(context) &&
                      ctc_study_result_count_series(context->result, CTC_STATUS_NOT_ANALYZED) == 0;
    return (CtcChanges){
        .images = !g_str_equal(current.image_counts, signed_digests->image_counts) ||
                  (has_result && !g_str_equal(current.pixels, signed_digests->pixels)),
        .marks = has_result && !g_str_equal(current.marks, signed_digests->marks),
        .report = !g_str_equal(current.work, signed_digests->work),
    };
}
