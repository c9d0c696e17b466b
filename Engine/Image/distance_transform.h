/* The exact Euclidean distance transform, computed only within a region. */
#pragma once

#include "Engine/Image/mask.h"

G_BEGIN_DECLS

/**
 * Returns, for each voxel of @grid, the squared distance in voxels to the nearest voxel outside @region. Free the
 * result with g_free(). @region must not touch the border of @grid, nor be more than 255 voxels deep.
 */
[[nodiscard]] uint16_t *ctc_region_compute_squared_distances(const CtcRegion *region, const CtcGrid *grid);

G_END_DECLS
