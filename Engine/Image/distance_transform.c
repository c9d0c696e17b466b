#include "Engine/Image/distance_transform.h"

#include "Engine/Image/kernel.h"

/* One axis of the separable transform (Saito and Toriwaki 1994). A zero voxel ends the search, so it stays in the
 * grid. */
static uint16_t minimize_along_axis(const uint16_t *voxel, ptrdiff_t stride)
{
    int minimum = *voxel;
    for (int k = 1; k * k < minimum; k++)
        minimum = MIN(minimum, k * k + MIN(voxel[k * stride], voxel[-k * stride]));
    return minimum;
}

uint16_t *ctc_region_compute_squared_distances(const CtcRegion *region, const CtcGrid *grid)
{
    uint16_t *squared_distances = ctc_allocate_voxels(ctc_grid_get_voxel_count(grid), sizeof(uint16_t));
    g_autofree uint16_t *next = g_new(uint16_t, region->len);
#pragma omp parallel for
    for (size_t i = 0; i < region->len; i++)
        squared_distances[ctc_region_get_voxel(region, i)] = G_MAXUINT16;
    const ptrdiff_t strides[] = {1, grid->nx, (ptrdiff_t)grid->nx * grid->ny};
    for (int axis = 0; axis < 3; axis++) {
#pragma omp parallel for
        for (size_t i = 0; i < region->len; i++)
            next[i] = minimize_along_axis(squared_distances + ctc_region_get_voxel(region, i), strides[axis]);
#pragma omp parallel for
        for (size_t i = 0; i < region->len; i++)
            squared_distances[ctc_region_get_voxel(region, i)] = next[i];
    }
    return squared_distances;
}
