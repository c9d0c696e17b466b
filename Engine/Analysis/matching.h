/* Finds the candidates in different series of a study that are the same lesion. */
#pragma once

#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/**
 * Sets the lesion_number and match_id of every candidate of @result, and appends its correspondences. Then calls
 * ctc_rescore_matched_candidates() with @model_threshold, after which the candidates need sorting.
 * @anatomies has a CtcAnatomy for each series of @result, or nullptr for a series that was not analyzed.
 */
void ctc_match_series(CtcStudyResult *result, const GPtrArray *anatomies, float model_threshold);

G_END_DECLS
