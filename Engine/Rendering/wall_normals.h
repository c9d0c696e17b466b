/* The normals of many points of the wall at once. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

/**
 * Sets @normals to the negative unit gradient of @volume at the @count @positions, in continuous voxel coordinates.
 * The gradient is a central difference over @step voxels, at most 1, to each side. Positions within one voxel of the
 * border are moved inward, and a volume under 4 voxels thick gives zero vectors.
 */
void ctc_compute_wall_normals(const CtcVolume *volume, const CtcVec3 *positions, int count, float step,
                              CtcVec3 *normals);

G_END_DECLS
