/* Writes a copy of a real series with implants. */
#pragma once

#include "Engine/Training/cohort.h"

G_BEGIN_DECLS

/** The numbers of implants that were inserted, which can be smaller than requested. */
typedef struct {
    int lesion_count, decoy_count;
} CtcImplantCounts;

/**
 * Applies @synthesis to the series @series_uid of @cohort, or to its only CT series if @series_uid is nullptr.
 * Writes images/, with new UIDs, truth.json and labels.csv into @directory, which must be new or empty, and stores the
 * numbers of implants in @counts. Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_implanted_series(const CtcCohort *cohort, const char *series_uid,
                                              const CtcSynthesisOptions *synthesis, const char *directory,
                                              CtcImplantCounts *counts, GError **error);

G_END_DECLS
