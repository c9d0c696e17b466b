#include "Engine/Rendering/wall_slabs.h"

CtcWallSlabs *ctc_wall_slabs_new(const CtcGrid *grid)
{
    int slab_count = (grid->nz + CTC_WALL_SLAB_SLICES - 1) / CTC_WALL_SLAB_SLICES;
    CtcWallSlabs *slabs = g_new(CtcWallSlabs, 1);
    *slabs = (CtcWallSlabs){slab_count, g_new(GArray *, slab_count)};
    for (int slab = 0; slab < slab_count; slab++)
        slabs->voxels[slab] = g_array_new(false, false, sizeof(CtcWallVoxel));
    return slabs;
}

void ctc_wall_slabs_free(CtcWallSlabs *slabs)
{
    for (int slab = 0; slab < slabs->count; slab++)
        g_array_unref(slabs->voxels[slab]);
    g_free(slabs->voxels);
    g_free(slabs);
}

void ctc_wall_slabs_process(const CtcWallSlabs *slabs, CtcWallSlabFunction *function, void *user_data)
{
#pragma omp parallel
    for (int phase = 0; phase < CTC_WALL_SLAB_PHASES; phase++) {
#pragma omp for schedule(dynamic)
        for (int slab = phase; slab < slabs->count; slab += CTC_WALL_SLAB_PHASES)
            function(slab, (CtcWallVoxel *)slabs->voxels[slab]->data, slabs->voxels[slab]->len, user_data);
    }
}
