/* A supervised reader's signing, which awaits a countersignature. It is an event of the audit trail, and makes no SR.
 */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

/** Records that context->user submits the report as @signer with @category. @amendment_reason may be nullptr. */
void ctc_review_record_submission(const CtcReviewContext *context, const char *signer, CtcCategory category,
                                  const char *amendment_reason);

/** Returns the submission of the report as it is now, which @review owns, or nullptr if it was changed or signed since.
 */
const CtcAuditEvent *ctc_review_find_pending_submission(const CtcReview *review);

G_END_DECLS
