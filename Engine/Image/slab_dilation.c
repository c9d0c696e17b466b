#include "Engine/Image/slab_dilation.h"

#include <omp.h>
#include <string.h>

/* The front is filtered in batches of this size, without a branch or a GLib call per voxel. */
constexpr size_t BATCH_SIZE = 1024;

/* Returns a new mask with the slices of `mask` from `first_z` to `last_z`, dilated from the part of `front` between
 * those two, which become its border. */
static CtcMask *dilate_slab(const CtcMask *mask, int first_z, int last_z, const CtcRegion *front, uint8_t target_label,
                            int steps)
{
    CtcGrid grid = ctc_grid_crop(&mask->grid, (CtcBox){{0, 0, first_z}, {mask->grid.nx, mask->grid.ny, last_z + 1}});
    CtcMask *slab = ctc_mask_new(&grid);
    uint32_t slice_size = grid.nx * grid.ny, offset = first_z * slice_size, inner_size = (grid.nz - 2) * slice_size;
    memset(slab->labels, ~target_label, slice_size);
    memcpy(slab->labels + slice_size, mask->labels + offset + slice_size, inner_size);
    memset(slab->labels + slice_size + inner_size, ~target_label, slice_size);
    g_autoptr(CtcRegion) slab_front = ctc_region_new();
    for (size_t first = 0; first < front->len; first += BATCH_SIZE) {
        uint32_t voxels[BATCH_SIZE], count = 0;
        for (size_t i = first; i < MIN(first + BATCH_SIZE, front->len); i++) {
            voxels[count] = ctc_region_get_voxel(front, i) - offset;
            count += voxels[count] - slice_size < inner_size;
        }
        g_array_append_vals(slab_front, voxels, count);
    }
    ctc_mask_dilate_region(slab, slab_front, target_label, steps);
    return slab;
}

/* A voxel's label depends only on the voxels within `steps` and on their order in `front`, so a slab with that margin
 * gives the exact result. */
void ctc_mask_dilate_in_slabs(CtcMask *mask, const CtcRegion *front, uint8_t target_label, int steps)
{
    const size_t slice_size = (size_t)mask->grid.nx * mask->grid.ny;
#pragma omp parallel
    {
        int thread = omp_get_thread_num(), thread_count = omp_get_num_threads(), inner_slices = mask->grid.nz - 2;
        int begin = 1 + thread * inner_slices / thread_count, end = 1 + (thread + 1) * inner_slices / thread_count;
        int first_z = MAX(begin - steps - 1, 0), last_z = MIN(end + steps, mask->grid.nz - 1);
        g_autoptr(CtcMask) slab = dilate_slab(mask, first_z, last_z, front, target_label, steps);
#pragma omp barrier
        memcpy(mask->labels + begin * slice_size, slab->labels + (begin - first_z) * slice_size,
               (end - begin) * slice_size);
    }
}
