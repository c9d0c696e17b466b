/* Runs the engine for a reader's request on only the slices near a point. */
#pragma once

#include "Engine/Review/observation.h"
#include "Plugin/Process/scratch.h"
#include "Plugin/Store/snapshot.h"

/**
 * Adds the images of the series @series_index of @snapshot that lie within @margin_mm of @z_mm to the input of
 * @scratch. Fails with CTC_HTTP_UNPROCESSABLE if there is none.
 */
[[nodiscard]] bool ctc_scratch_add_nearby_slices(const CtcScratch *scratch, const CtcStudySnapshot *snapshot,
                                                 int series_index, double z_mm, double margin_mm, GError **error);

/**
 * Runs `ctc-cad measure` at @point_mm in the series @series_index of @snapshot, and sets @candidate to its result.
 * If @known_diameter_mm is not 0, @point_mm is the center of an earlier measurement, which is found again.
 * The rendered images remain in @scratch. Fails with CTC_HTTP_UNPROCESSABLE if nothing can be measured there.
 */
[[nodiscard]] bool ctc_measure_in_nearby_slices(const CtcScratch *scratch, const CtcStudySnapshot *snapshot,
                                                int series_index, CtcPatientPoint point_mm, double known_diameter_mm,
                                                CtcCandidate *candidate, GError **error);
