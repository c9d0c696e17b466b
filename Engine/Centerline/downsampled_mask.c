#include "Engine/Centerline/downsampled_mask.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* A thick slice averages a thin wall with the lumen on both sides, to below CTC_WALL_HU. The wall remains as a local
 * maximum along z: at least this bright, and brighter by this much than the lumen this many slices away. */
constexpr int BLURRED_WALL_MIN_HU = -800;
constexpr int BLURRED_WALL_MIN_CONTRAST_HU = 120;
constexpr int BLURRED_WALL_OFFSET_SLICES = 4;

enum : uint8_t {
    WALL_CANDIDATE = CTC_DOWNSAMPLED_LABEL_COUNT,
    CURRENT,
};

/* Returns the index of the first of the eight lumen voxels in voxel (x, y, z) of the mask, which has a border of one
 * voxel. */
static size_t get_first_fine_index(const CtcGrid *fine_grid, int x, int y, int z)
{
    return ctc_grid_get_index(fine_grid, 2 * (x - 1), 2 * (y - 1), 2 * (z - 1));
}

CTC_VECTORIZED static void downsample_row(uint8_t *restrict coarse_labels, const uint8_t *restrict labels, size_t count,
                                          size_t row_stride, size_t slice_stride)
{
    for (size_t x = 0; x < count; x++) {
        uint16_t combined_pair = 0, wall_count = 0;
#pragma GCC unroll 4
        for (int row = 0; row < 4; row++) {
            uint16_t pair;
            memcpy(&pair, labels + 2 * x + (row & 1) * row_stride + (row >> 1) * slice_stride, sizeof pair);
            combined_pair |= pair;
            wall_count += ((pair & UINT8_MAX) == 0) | (pair <= UINT8_MAX);
        }
        coarse_labels[x] = combined_pair == 0 ? CTC_DOWNSAMPLED_WALL
                           : wall_count > 0   ? CTC_DOWNSAMPLED_PARTIAL
                                              : CTC_DOWNSAMPLED_FULL;
    }
}

/* Returns the mean of the 2 x 2 x 2 voxels of `volume` from the index `first` on. */
static int compute_block_mean_hu(const CtcVolume *volume, size_t first)
{
    int sum_hu = 0;
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++)
        sum_hu += volume->hu[first + ctc_grid_get_index(&volume->grid, corner & 1, (corner >> 1) & 1, corner >> 2)];
    return sum_hu / 8;
}

static bool is_maximum_along_z(const CtcVolume *cleansed, size_t first)
{
    size_t offset = ctc_grid_get_index(&cleansed->grid, 0, 0, BLURRED_WALL_OFFSET_SLICES);
    int hu = compute_block_mean_hu(cleansed, first), max_neighbor_hu = hu - BLURRED_WALL_MIN_CONTRAST_HU;
    return hu > BLURRED_WALL_MIN_HU && compute_block_mean_hu(cleansed, first - offset) < max_neighbor_hu &&
           compute_block_mean_hu(cleansed, first + offset) < max_neighbor_hu;
}

/* Relabels the full voxels of row (y, z) of `mask` that may contain a blurred wall as candidates. */
static void find_blurred_walls(CtcMask *mask, const CtcLumen *lumen, int y, int z)
{
    const CtcGrid *fine_grid = &lumen->cleansed->grid;
    if (2 * z - 2 < BLURRED_WALL_OFFSET_SLICES || 2 * z + BLURRED_WALL_OFFSET_SLICES > fine_grid->nz)
        return;
    uint8_t *labels = mask->labels + ctc_grid_get_index(&mask->grid, 0, y, z), *end = labels + mask->grid.nx;
    for (uint8_t *label = labels; (label = memchr(label, CTC_DOWNSAMPLED_FULL, end - label));)
        for (; *label == CTC_DOWNSAMPLED_FULL; label++)
            if (is_maximum_along_z(lumen->cleansed, get_first_fine_index(fine_grid, (int)(label - labels), y, z)))
                *label = WALL_CANDIDATE;
}

/* A blurred wall is continuous with resolved wall, whereas noise gives isolated maxima. */
static void confirm_blurred_walls(CtcMask *mask)
{
    CtcRegion *region;
    for (size_t cursor = 0; (region = ctc_mask_find_next_region(mask, &cursor, WALL_CANDIDATE, CURRENT));
         g_array_unref(region)) {
        bool is_attached = ctc_mask_count_contacts(mask, region, CTC_DOWNSAMPLED_PARTIAL) > 0 ||
                           ctc_mask_count_contacts(mask, region, CTC_DOWNSAMPLED_WALL) > 0;
        ctc_mask_fill_region(mask, region, is_attached ? CTC_DOWNSAMPLED_PARTIAL : CTC_DOWNSAMPLED_FULL);
    }
}

CtcMask *ctc_downsampled_mask_new(const CtcLumen *lumen)
{
    const CtcGrid *fine_grid = &lumen->ct->grid;
    CtcGrid grid = {fine_grid->nx / 2 + 2, fine_grid->ny / 2 + 2, fine_grid->nz / 2 + 2,
                    ctc_grid_get_point(fine_grid, -1.5f, -1.5f, -1.5f), ctc_vec3_scale(fine_grid->spacing_mm, 2)};
    CtcMask *mask = ctc_mask_new(&grid);
#pragma omp parallel for schedule(dynamic, 8)
    for (int z = 0; z < grid.nz; z++) {
        memset(mask->labels + ctc_grid_get_index(&grid, 0, 0, z), CTC_DOWNSAMPLED_BORDER, (size_t)grid.nx * grid.ny);
        for (int y = 1; y < grid.ny - 1 && z > 0 && z < grid.nz - 1; y++) {
            uint8_t *coarse_labels = mask->labels + ctc_grid_get_index(&grid, 1, y, z);
            if (lumen->ct->missing[2 * z - 2] || lumen->ct->missing[2 * z - 1])
                memset(coarse_labels, CTC_DOWNSAMPLED_MISSING, grid.nx - 2);
            else
                downsample_row(coarse_labels, lumen->labels + get_first_fine_index(fine_grid, 1, y, z), grid.nx - 2,
                               fine_grid->nx, (size_t)fine_grid->nx * fine_grid->ny);
            find_blurred_walls(mask, lumen, y, z);
        }
    }
    confirm_blurred_walls(mask);
    return mask;
}

void ctc_downsampled_mask_erase_lumen(const CtcMask *mask, const CtcRegion *region, CtcLumen *lumen)
{
    const CtcGrid *grid = &mask->grid, *fine_grid = &lumen->ct->grid;
    for (size_t i = 0; i < region->len; i++) {
        uint32_t voxel = ctc_region_get_voxel(region, i), row = voxel / grid->nx;
        uint8_t *first =
            lumen->labels + get_first_fine_index(fine_grid, voxel % grid->nx, row % grid->ny, row / grid->ny);
        for (int corner = 0; corner < 8; corner++)
            first[ctc_grid_get_index(fine_grid, corner & 1, (corner >> 1) & 1, corner >> 2)] = CTC_NOT_LUMEN;
    }
}
