/* The numbers of patients and unaltered series in an evaluation. */
#pragma once

#include "Engine/Evaluation/outcome.h"

G_BEGIN_DECLS

typedef struct {
    int patient_count, series_count, analyzed_series_count;
    int negative_patient_count;      /* analyzed, fully labeled, and without a lesion of reportable size */
    int true_negative_patient_count; /* negative, and without a false mark */
} CtcCohortCounts;

/** Counts the patients and the unaltered series of @outcomes. */
CtcCohortCounts ctc_count_cohort(const CtcOutcomes *outcomes);

G_END_DECLS
