/* Records in two reviews that Orthanc has copied a CT series from one study to another, as /modify, /merge and /split
 * do. ctc_review_reconcile_series() then decides which work each study shows. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

/** Borrows all that it points to. */
typedef struct {
    const char *old_uid, *new_uid;
    const char *const *source_uids, *const *target_uids; /* of each study's CT series; they end with nullptr */
    bool is_other_patient;
    bool is_modification; /* by /modify, whose target is usually a corrected copy of the whole study */
} CtcSeriesMove;

/** Records @move in @source, the review of the study that the series leaves. It is idempotent. */
void ctc_review_record_departure(CtcReview *source, const CtcSeriesMove *move);

/** Records @move in @target, which gets the work of @source on that series as held reviews. It is idempotent. */
void ctc_review_record_arrival(CtcReview *target, const CtcReview *source, const CtcSeriesMove *move);

/** Records in @review that the series @copy_uid is a copy of the series @uid in the same study. */
void ctc_review_record_series_copy(CtcReview *review, const char *uid, const char *copy_uid);

G_END_DECLS
