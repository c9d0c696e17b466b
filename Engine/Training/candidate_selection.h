/* Gives a point to the lesions that have only a slice, so that a model can be trained on them. */
#pragma once

#include "Engine/Detection/model.h"
#include "Engine/Training/case.h"

G_BEGIN_DECLS

typedef struct {
    int lesion_count; /* with a slice and a size, but no point */
    int located_count;
} CtcSelectionCounts;

/**
 * Moves each lesion of @scan_case that has only a slice to its most probable candidate, one to one. The probability is
 * the score of @prior_model times the likelihood of the label's slice, segment and size. Other probable candidates
 * become undecided. A lesion without a probable candidate is unchanged.
 */
CtcSelectionCounts ctc_case_select_slice_candidates(CtcCase *scan_case, const CtcModel *prior_model);

G_END_DECLS
