/* The entry point of `ctc-cad measure`. */
#pragma once

#include "Engine/Model/candidate.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 point_mm;
    float known_diameter_mm;      /* if positive, point_mm is the center of an earlier measurement with this diameter */
    const char *series_uid;       /* nullptr accepts any series */
    int scan_number;              /* selects among the matching scans, from 1 in result order; 0 if there is only one */
    const char *model_path;       /* nullptr selects the built-in model */
    const char *output_directory; /* receives the rendered images; nullptr writes nothing */
} CtcMeasureOptions;

/**
 * Measures the lesion at the point in @options and stores it in @candidate with the id "M".
 * The nullptr-terminated @paths need only contain the slices within CTC_MEASURE_RADIUS_MM of the point, or
 * CTC_MEASURE_MASS_RADIUS_MM for a mass; no others are read, so the segment is unknown.
 * Returns false and sets @error on failure, including a point that is not on a lesion.
 */
[[nodiscard]] bool ctc_measure_candidate(const char *const *paths, const CtcMeasureOptions *options,
                                         CtcCandidate *candidate, GError **error);

G_END_DECLS
