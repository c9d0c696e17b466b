/* The tissue under a wall region. A node's height is its distance from the normal wall, so the ball of that radius
 * around it holds only lesion and lumen. */
#pragma once

#include "Engine/WallMap/wall_region.h"

G_BEGIN_DECLS

/** Returns whether @point_mm lies inside the lesion of @region in @map, or within @tolerance_mm of its surface. */
bool ctc_wall_region_contains_point(const CtcWallRegion *region, const CtcWallMap *map, CtcVec3 point_mm,
                                    float tolerance_mm);

/**
 * Returns a new field, on a crop of the working grid of @pyramid, with the fraction of each voxel that lies in the
 * lesion of @region. For a mass, it includes the thickened wall as far as the fat, but not a whole adjacent organ.
 */
[[nodiscard]] CtcField *ctc_wall_region_create_mask(const CtcWallRegion *region, const CtcWallMap *map,
                                                    const CtcPyramid *pyramid);

G_END_DECLS
