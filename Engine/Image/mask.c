#include "Engine/Image/mask.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* Voxels are appended to a region in batches, because one GLib call per voxel would cost more than finding the
 * voxel. */
constexpr int BATCH_SIZE = 1024;
/* A pass over a smaller region takes less time than waking the other threads. */
constexpr guint MIN_PARALLEL_VOXELS = 20000;

CtcMask *ctc_mask_new(const CtcGrid *grid)
{
    int row = grid->nx, slice = grid->nx * grid->ny;
    CtcMask *mask = g_new(CtcMask, 1);
    *mask = (CtcMask){*grid, ctc_allocate_voxels(ctc_grid_get_voxel_count(grid), 1), {-1, 1, -row, row, -slice, slice}};
    return mask;
}

void ctc_mask_free(CtcMask *mask)
{
    if (mask == nullptr)
        return;
    g_free(mask->labels);
    g_free(mask);
}

CtcRegion *ctc_region_new(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

static bool seek_label(const CtcMask *mask, size_t *cursor, uint8_t label)
{
    const uint8_t *found = memchr(mask->labels + *cursor, label, ctc_grid_get_voxel_count(&mask->grid) - *cursor);
    if (found != nullptr)
        *cursor = found - mask->labels;
    return found != nullptr;
}

CtcRegion *ctc_mask_find_voxels(const CtcMask *mask, uint8_t label)
{
    CtcRegion *region = ctc_region_new();
    uint32_t run[BATCH_SIZE];
    size_t end = ctc_grid_get_voxel_count(&mask->grid);
    for (size_t cursor = 0; seek_label(mask, &cursor, label);) {
        guint count = 0;
        while (count < BATCH_SIZE && cursor < end && mask->labels[cursor] == label)
            run[count++] = cursor++;
        g_array_append_vals(region, run, count);
    }
    return region;
}

CtcRegion *ctc_mask_find_next_region(CtcMask *mask, size_t *cursor, uint8_t label, uint8_t new_label)
{
    if (!seek_label(mask, cursor, label))
        return nullptr;
    CtcRegion *region = ctc_region_new();
    g_array_append_vals(region, &(uint32_t){*cursor}, 1);
    mask->labels[*cursor] = new_label;
    ctc_mask_dilate_region(mask, region, label, G_MAXINT);
    return region;
}

void ctc_mask_fill_region(CtcMask *mask, const CtcRegion *region, uint8_t label)
{
    for (size_t i = 0; i < region->len; i++)
        mask->labels[ctc_region_get_voxel(region, i)] = label;
}

size_t ctc_mask_count_contacts(const CtcMask *mask, const CtcRegion *region, uint8_t label)
{
    size_t contact_count = 0;
    for (size_t i = 0; i < region->len; i++) {
        const uint8_t *voxel = mask->labels + ctc_region_get_voxel(region, i);
        for (int f = 0; f < CTC_FACE_COUNT; f++)
            contact_count += voxel[mask->face_offsets[f]] == label;
    }
    return contact_count;
}

/* Dilates from the voxels of `front` at positions `first` to `end` (exclusive), at most BATCH_SIZE of them. */
static void dilate_batch(CtcMask *mask, CtcRegion *front, size_t first, size_t end, uint8_t target_label)
{
    const CtcMask local_mask = *mask;
    uint32_t reached[CTC_FACE_COUNT * BATCH_SIZE];
    guint count = 0;
    for (size_t i = first; i < end; i++) {
        uint32_t index = ctc_region_get_voxel(front, i);
        uint8_t *voxel = local_mask.labels + index;
#pragma GCC unroll 6
        for (int f = 0; f < CTC_FACE_COUNT; f++)
            if (voxel[local_mask.face_offsets[f]] == target_label) {
                voxel[local_mask.face_offsets[f]] = *voxel;
                reached[count++] = index + local_mask.face_offsets[f];
            }
    }
    g_array_append_vals(front, reached, count);
}

void ctc_mask_dilate_region(CtcMask *mask, CtcRegion *front, uint8_t target_label, int steps)
{
    size_t next = 0;
    for (int step = 0; step < steps && next < front->len; step++)
        for (size_t end = front->len; next < end; next = MIN(next + BATCH_SIZE, end))
            dilate_batch(mask, front, next, MIN(next + BATCH_SIZE, end), target_label);
}

CtcBox ctc_region_get_bounding_box(const CtcRegion *region, const CtcGrid *grid)
{
    int low[] = {grid->nx, grid->ny, grid->nz}, high[3] = {};
#pragma omp parallel for reduction(min : low) reduction(max : high) if (region->len > MIN_PARALLEL_VOXELS)
    for (size_t i = 0; i < region->len; i++) {
        uint32_t voxel = ctc_region_get_voxel(region, i), row = voxel / grid->nx;
        int coordinates[3] = {voxel % grid->nx, row % grid->ny, row / grid->ny};
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = MIN(low[axis], coordinates[axis]);
            high[axis] = MAX(high[axis], coordinates[axis] + 1);
        }
    }
    return (CtcBox){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}
