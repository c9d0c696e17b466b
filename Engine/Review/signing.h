/* Adds signatures to a review: a new one, or those that arrive in a signed SR. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

/** What a reader enters to sign. Owns its strings. */
typedef struct {
    char *signer;
    char *amendment_reason; /* may be "" */
    bool whole_colon_read;
} CtcSigningRequest;

/**
 * Appends a signature of context->user at the current time to context->review, and freezes the report as its
 * signed_report. For a supervised user it only records a submission; see submission.h.
 * Fails with CTC_REVIEW_ERROR_FORBIDDEN if the user may not sign, and with CTC_REVIEW_ERROR_INVALID if the view of
 * @context has another blocker, @request is incomplete, or the review has the maximum number of signatures. It then
 * changes nothing.
 */
[[nodiscard]] bool ctc_review_sign_report(const CtcReviewContext *context, const CtcSigningRequest *request,
                                          GError **error);

/**
 * Records in @unsigned_review, which is context->review as it was before its latest signature, that this archive is
 * about to store the SR of that signature. ctc_review_import_signature() then knows that it is not from another site.
 */
void ctc_review_record_signature_request(CtcReview *unsigned_review, const CtcReviewContext *context);

/**
 * Copies the latest signature of @embedded, the review inside a signed SR, to @review. If it becomes the latest one,
 * this also copies the signed report, the other signatures and, unless @review has unsigned work, the lesions and the
 * report fields. Each signature that it copies gets an event in the audit trail.
 */
void ctc_review_import_signature(CtcReview *review, const CtcReview *embedded);

G_END_DECLS
