/* Writes the audit event of an edit. It compares two reviews, and so needs no knowledge of the action. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

/**
 * Appends an event named @action by context->user to the audit trail of context->review, which describes how that
 * differs from @original. A repetition of the last event within a few minutes, as typing causes, is not appended.
 */
void ctc_review_log_changes(const CtcReviewContext *context, const CtcReview *original, const char *action);

/** Makes @event concern each series of @result that is not skipped, or every series if all are. */
void ctc_audit_event_add_study_series(CtcAuditEvent *event, const CtcStudyResult *result);

G_END_DECLS
