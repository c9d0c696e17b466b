/* Attaches held work to a study's review while its series are present, and detaches it while they are absent. */
#pragma once

#include "Engine/Review/review.h"

G_BEGIN_DECLS

/**
 * Updates @review for a study whose CT series have the UIDs @present_uids, which ends with nullptr. It moves work
 * between @review and its held reviews and discards none. It is idempotent, and changes nothing unless a series has
 * moved. If @is_move_running, more series may follow, so no held review is attached.
 */
void ctc_review_reconcile_series(CtcReview *review, const char *const *present_uids, bool is_move_running);

G_END_DECLS
