#include "Engine/Review/submission.h"

#include "Engine/Review/change_log_json.h"
#include "Engine/Review/detachment.h"
#include "Engine/Review/digests_json.h"

static char *format_submission_reference(const CtcReview *review)
{
    char work_digest[CTC_DIGEST_SIZE];
    ctc_compute_work_digest(review, work_digest);
    return g_strjoin(" ", work_digest, ctc_review_get_latest_signature_id(review), nullptr);
}

void ctc_review_record_submission(const CtcReviewContext *context, const char *signer, CtcCategory category,
                                  const char *amendment_reason)
{
    g_autoptr(GString) details = g_string_new(nullptr);
    g_string_printf(details, "Submitted as %s by %s", ctc_category_get_name(category), signer);
    if (amendment_reason != nullptr)
        g_string_append_printf(details, "\nReason for the amendment: %s", amendment_reason);
    CtcAuditEvent *event = ctc_audit_trail_append_event(context->review->audit_trail, CTC_AUDIT_SUBMISSION, "Submit",
                                                        context->user.login, details->str);
    event->reference = format_submission_reference(context->review);
    event->signer = g_strdup(signer);
    event->amendment_reason = g_strdup(amendment_reason);
    ctc_audit_event_add_study_series(event, context->result);
}

const CtcAuditEvent *ctc_review_find_pending_submission(const CtcReview *review)
{
    if (review->audit_trail->len == 0)
        return nullptr;
    g_autofree char *reference = format_submission_reference(review);
    const CtcAuditEvent *event = ctc_audit_trail_find_event(review->audit_trail, CTC_AUDIT_SUBMISSION, reference);
    return event != nullptr && !ctc_event_concerns_departed_series(event, &review->ownership) ? event : nullptr;
}
