/* Casts many rays from one point in the lumen to the wall. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

constexpr int CTC_BUNDLE_MAX_RAYS = 192;

typedef struct {
    CtcVec3 origin_mm;
    float max_distance_mm;
    float isovalue_hu; /* a ray ends where it reaches this */
    int count;
    CtcVec3 directions[CTC_BUNDLE_MAX_RAYS]; /* unit vectors */
    float start_mm[CTC_BUNDLE_MAX_RAYS];     /* the ray is known to be free up to this distance */
} CtcRayBundle;

/**
 * Sets @distances_mm to the free path of each ray of @bundle in @volume. That is `max_distance_mm` if the ray hits
 * nothing before, or leaves the scanned voxels.
 */
void ctc_ray_bundle_cast(const CtcRayBundle *bundle, const CtcVolume *volume, float *distances_mm);

G_END_DECLS
