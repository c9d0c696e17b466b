/* Separates two acquisitions whose attributes are equal, by their locations and content. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

/**
 * If the content of @scan, a GArray of CtcSlice sorted by distinct locations, alternates between two acquisitions,
 * moves one of them to a new GArray, which it returns. Otherwise it reads only a few slices, and returns nullptr.
 */
[[nodiscard]] GArray *ctc_split_interleaved_scan(GArray *scan);

/**
 * Examines the repeated locations of @scan, a GArray of CtcSlice sorted by location, and reads all of its slices.
 * If they are of two acquisitions, moves one to a new GArray in @second. @second is unchanged if the repetitions show
 * the same anatomy, or if all slices show one part of the body at one location, as bolus tracking does. In any other
 * case it returns false with @error.
 */
[[nodiscard]] bool ctc_split_repeated_scan(GArray *scan, GArray **second, GError **error);

G_END_DECLS
