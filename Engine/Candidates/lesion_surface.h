/* Polyp segmentation: a deformable cap of profiles that converges on a lesion and ends at its neck. */
#pragma once

#include "Engine/Candidates/neck.h"
#include "Engine/Candidates/seeds.h"

G_BEGIN_DECLS

typedef struct {
    CtcFrame frame; /* the origin is the apex, and the normal is the lesion's axis */
    float step_mm;
    CtcProfile profiles[CTC_DIRECTION_COUNT];
    CtcNeck necks[CTC_DIRECTION_COUNT];
    float score;             /* the mean score of the necks */
    float residual_shift_mm; /* the distance by which one more iteration would move the apex */
} CtcLesionSurface;

/**
 * Fits @surface to the wall in @pyramid, starting from @seed.
 * Returns false if there is no wall near @seed, or if the profiles have no neck.
 */
[[nodiscard]] bool ctc_lesion_surface_fit_to_seed(CtcLesionSurface *surface, const CtcPyramid *pyramid,
                                                  const CtcSeed *seed);

/** Returns the point of @surface at the fractional index @step of profile @direction, in patient millimeters. */
CtcVec3 ctc_lesion_surface_get_point(const CtcLesionSurface *surface, int direction, float step);

/** Returns the unit normal of @surface at index @step of profile @direction, within that profile's plane. */
CtcVec3 ctc_lesion_surface_get_normal(const CtcLesionSurface *surface, int direction, float step);

/** Returns the index of the profile that is 180 degrees from @direction. */
static inline int ctc_get_opposite_direction(int direction)
{
    return (direction + CTC_DIRECTION_PAIR_COUNT) % CTC_DIRECTION_COUNT;
}

G_END_DECLS
