/* Adjusts the candidates' scores by their matches in other positions, and restores their order. */
#pragma once

#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/**
 * Sets `score` and `marked` of each candidate of @result from the best candidate of the same lesion in another patient
 * position, if there is one. @anatomies is as in ctc_match_series(), and @model_threshold is the model's own.
 */
void ctc_rescore_matched_candidates(CtcStudyResult *result, const GPtrArray *anatomies, float model_threshold);

/**
 * Sorts the candidates of the series @series_index of @result by decreasing score, and updates their ids and every
 * reference to them. Returns a new array with the previous index of each candidate; free it with g_free().
 */
[[nodiscard]] int *ctc_sort_series_candidates(CtcStudyResult *result, int series_index);

G_END_DECLS
