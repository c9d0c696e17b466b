/* All inputs of the review rules for one study. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Engine/Review/dose.h"
#include "Engine/Review/review.h"
#include "Engine/Review/user.h"

G_BEGIN_DECLS

/** An earlier study with the same PatientID that has findings, and is not a prior. Owns its strings. */
typedef struct {
    char *study_id, *study_date;
    bool is_other_patient; /* its other patient data differs; otherwise it is not signed */
    bool is_unauthorized;  /* the user may not see it, and both strings are "" */
} CtcExcludedPrior;

/** Borrows all that it points to. No member but excluded_priors and wall_keys is nullptr. */
typedef struct {
    CtcReview *review;
    const CtcStudyResult *result; /* with rounded values, as decoded from JSON */
    GArray *image_counts;         /* guint: the number of instances in each CT series */
    GPtrArray *priors;            /* CtcPriorStudy, newest first */
    GArray *excluded_priors;      /* CtcExcludedPrior */
    /* For each series of the result, the key of its wall, or nullptr. Only coverage needs them; see annotation.h. */
    GPtrArray *wall_keys;
    CtcUser user;
    bool second_reader;       /* the SecondReader setting */
    bool is_signed_sr_absent; /* the study lacks the SR of the latest signature, so it may be signed again */
    CtcDose dose;
} CtcReviewContext;

/** Returns whether a series of @context is queued or running, so that more marks may follow. */
static inline bool ctc_is_analysis_pending(const CtcReviewContext *context)
{
    return ctc_study_result_count_series(context->result, CTC_STATUS_QUEUED) > 0 ||
           ctc_study_result_count_series(context->result, CTC_STATUS_RUNNING) > 0;
}

G_END_DECLS
