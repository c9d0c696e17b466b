#include "Engine/Review/quality_counts.h"

#include "Engine/Review/crads.h"
#include "Engine/Review/signed_lesions.h"

static bool is_mark(const CtcLesion *lesion)
{
    for (guint i = 0; i < lesion->observations->len; i++)
        if (((const CtcObservation *)lesion->observations->pdata[i])->reader_id == nullptr)
            return !lesion->was_unmarked;
    return false;
}

static void count_colonoscopy(CtcQualityCounts *counts, const CtcReview *review, const CtcReview *signed_review)
{
    counts->colonoscopy_count++;
    for (guint i = 0; i < review->colonoscopy->findings->len; i++) {
        const CtcColonoscopyFinding *finding = &g_array_index(review->colonoscopy->findings, CtcColonoscopyFinding, i);
        counts->missed_count += finding->lesion_uid == nullptr && ctc_get_size_class(finding->diameter_mm) > 0;
        const CtcLesion *lesion = ctc_review_find_lesion(signed_review, finding->lesion_uid);
        if (lesion == nullptr)
            continue;
        CtcLesionProperties properties = ctc_lesion_get_corrected_properties(lesion);
        if (properties.qualifiers.benign != CTC_BENIGN_NONE || ctc_get_size_class(properties.diameter_mm) == 0)
            continue;
        counts->confirmed_count += finding->is_found;
        counts->unconfirmed_count += !finding->is_found;
    }
}

/* A decision after the signature does not count, so a mark is accepted exactly if the signed report has it. */
static void count_marks(CtcQualityCounts *counts, const CtcReview *review, const CtcReview *signed_review)
{
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *lesion = review->lesions->pdata[i];
        bool is_signed = ctc_review_find_lesion(signed_review, lesion->uid) != nullptr;
        counts->accepted_mark_count += is_mark(lesion) && is_signed;
        counts->rejected_mark_count += is_mark(lesion) && !is_signed && lesion->decision != CTC_DECISION_NONE;
    }
}

CtcQualityCounts ctc_review_compute_quality_counts(const CtcReview *review)
{
    CtcCategory category = ctc_review_get_latest_signature(review)->category;
    bool is_indeterminate = category == CTC_CATEGORY_C2A || category == CTC_CATEGORY_C2B;
    CtcQualityCounts counts = {
        .study_count = 1,
        .referred_count = category == CTC_CATEGORY_C3 || category == CTC_CATEGORY_C4 ||
                          (is_indeterminate && review->colonoscopy != nullptr),
    };
    counts.category_counts[category] = 1;
    g_autoptr(CtcReview) signed_review = ctc_review_restore_signed_lesions(review);
    count_marks(&counts, review, signed_review);
    if (review->colonoscopy != nullptr)
        count_colonoscopy(&counts, review, signed_review);
    return counts;
}

void ctc_quality_counts_add_counts(CtcQualityCounts *total, const CtcQualityCounts *counts)
{
    total->study_count += counts->study_count;
    for (int i = 0; i < CTC_CATEGORY_NONE; i++)
        total->category_counts[i] += counts->category_counts[i];
    total->referred_count += counts->referred_count;
    total->colonoscopy_count += counts->colonoscopy_count;
    total->confirmed_count += counts->confirmed_count;
    total->unconfirmed_count += counts->unconfirmed_count;
    total->missed_count += counts->missed_count;
    total->accepted_mark_count += counts->accepted_mark_count;
    total->rejected_mark_count += counts->rejected_mark_count;
}

const char *ctc_review_get_reader(const CtcReview *review)
{
    const CtcSignature *signature = ctc_review_get_latest_signature(review);
    return signature->login != nullptr ? signature->login : signature->signer;
}
