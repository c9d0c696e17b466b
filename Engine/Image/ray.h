/* Ray casting to the colon wall. */
#pragma once

#include "Engine/Image/interpolator.h"

G_BEGIN_DECLS

/**
 * Returns the signed distance from @start_mm to the nearest wall in @volume along @outward, a unit vector that
 * points from tissue into gas. The search runs outward from tissue and inward from gas. If it finds no wall within
 * @max_distance_mm, it returns that limit, with the sign of the search direction.
 */
float ctc_ray_find_wall(const CtcVolume *volume, CtcVec3 start_mm, CtcVec3 outward, float max_distance_mm);

constexpr int CTC_MAX_RAYS = 128;

/**
 * As ctc_ray_find_wall() for @count parallel rays from @starts_mm, but several times faster. Writes the distances to
 * @wall_mm. @count is at most CTC_MAX_RAYS.
 */
void ctc_rays_find_wall(const CtcVolume *volume, const CtcVec3 *starts_mm, int count, CtcVec3 outward,
                        float max_distance_mm, float *wall_mm);

/** As ctc_rays_find_wall(), but in @interpolator, and with one of @outward for each of the @count @starts_mm. */
void ctc_interpolator_find_walls(CtcInterpolator interpolator, const CtcVec3 *starts_mm, const CtcVec3 *outward,
                                 int count, float max_distance_mm, float *wall_mm);

/** Returns the negative unit gradient of @interpolator at @point_mm. On the wall, that is the normal into the lumen. */
CtcVec3 ctc_interpolator_compute_wall_normal(CtcInterpolator interpolator, CtcVec3 point_mm);

/** Returns the negative unit gradient of @volume at @point_mm. On the wall, that is the normal into the lumen. */
CtcVec3 ctc_volume_compute_wall_normal(const CtcVolume *volume, CtcVec3 point_mm);

G_END_DECLS
