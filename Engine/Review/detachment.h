/* Separates the work on absent series from a review. Each function needs the is_present flags of the tracked series. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

/** Returns whether @review has a report field, a signature, or a lesion that is in none of its tracked series. */
bool ctc_review_has_study_level_work(const CtcReview *review);

/**
 * Moves the work on series that are gone, that is detachable and absent, from @review to new reviews, and returns an
 * array that owns them. That is their observations and annotations, and the report if all of its series are gone, or
 * one of another patient. The audit trail is only copied.
 */
[[nodiscard]] GPtrArray *ctc_review_detach_absent_work(CtcReview *review);

/** Returns whether @event concerns a series of @ownership that is gone, and has moved between two patients. */
bool ctc_event_concerns_departed_series(const CtcAuditEvent *event, const CtcOwnership *ownership);

/**
 * Stops tracking the series of the held @review that are gone. If it comes from another patient's study, it keeps only
 * the events that concern none but its remaining series.
 */
void ctc_review_remove_gone_series(CtcReview *review);

G_END_DECLS
