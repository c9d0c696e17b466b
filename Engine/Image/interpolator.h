/* Interpolation of a volume, or of its smoothed copy without storing that copy. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

typedef struct {
    const CtcVolume *volume; /* borrowed */
    bool is_smoothed;        /* if true, the values are those of ctc_volume_smooth_binomial() on `volume` */
} CtcInterpolator;

/** Returns the interpolator of @volume itself. */
static inline CtcInterpolator ctc_make_linear_interpolator(const CtcVolume *volume)
{
    CtcInterpolator interpolator = {volume, false};
    return interpolator;
}

/** Returns the interpolator of the smoothed @volume. */
static inline CtcInterpolator ctc_make_smoothing_interpolator(const CtcVolume *volume)
{
    CtcInterpolator interpolator = {volume, true};
    return interpolator;
}

/** Writes the values of @interpolator at @count @points, which are in continuous voxel coordinates, to @hu. */
void ctc_interpolator_sample_points(CtcInterpolator interpolator, const CtcVec3 *points, int count, float *hu);

/** Returns the value of @interpolator at @point_mm. */
float ctc_interpolator_sample(CtcInterpolator interpolator, CtcVec3 point_mm);

G_END_DECLS
