/* A study's review together with the other inputs of the review rules. */
#pragma once

#include "Engine/Review/context.h"
#include "Plugin/Store/snapshot.h"

/** Owns all that it and its context point to. */
typedef struct {
    char *study_id;
    CtcReviewContext context; /* its priors are empty until ctc_study_review_load_priors() */
    CtcStudySnapshot *snapshot;
    char *revision;       /* of the stored review; nullptr if there is none */
    bool is_move_running; /* Orthanc is still copying series into the study */
} CtcStudyReview;

/**
 * Calls ctc_reconcile_review() for @study_id, which also completes an interrupted signing, and then
 * reads the review and the result. The caller owns the result. Fails with CTC_HTTP_NOT_FOUND if there is no such study.
 */
[[nodiscard]] CtcStudyReview *ctc_study_review_open(const char *study_id, GError **error);
void ctc_study_review_free(CtcStudyReview *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcStudyReview, ctc_study_review_free)

/** Calls ctc_review_reconcile_series() for the review and the snapshot of @study. It stores nothing. */
void ctc_study_review_reconcile_series(const CtcStudyReview *study);
