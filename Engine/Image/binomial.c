#include "Engine/Image/binomial.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* Returns the row (@y, @z) of @volume, or the nearest one. */
static inline const int16_t *get_nearest_row(const CtcVolume *volume, int y, int z)
{
    const CtcGrid *grid = &volume->grid;
    return volume->hu + ctc_grid_get_index(grid, 0, CLAMP(y, 0, grid->ny - 1), CLAMP(z, 0, grid->nz - 1));
}

/* Filters and normalizes @count + 2 @sums, which are already filtered along y and z. */
G_ALWAYS_INLINE static inline void smooth_along_x(int16_t *restrict out, const int32_t *restrict sums, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = (int16_t)((sums[x] + 2 * sums[x + 1] + sums[x + 2] + 32) >> 6);
}

/* Copies the slice @z of @volume, within the x and y ranges of @box and one voxel more on each side, to @plane. */
static void load_plane(int16_t *plane, const CtcVolume *volume, CtcBox box, int z)
{
    int low = box.low[0] - 1, width = box.high[0] + 1 - low, nx = volume->grid.nx;
    int first = CLAMP(-low, 0, width), end = CLAMP(nx - low, first, width);
    for (int y = box.low[1] - 1; y <= box.high[1]; y++, plane += width) {
        const int16_t *row = get_nearest_row(volume, y, z);
        for (int x = 0; x < first; x++)
            plane[x] = row[0];
        if (first < end)
            memcpy(plane + first, row + low + first, (end - first) * sizeof *row);
        for (int x = end; x < width; x++)
            plane[x] = row[nx - 1];
    }
}

/* Filters the middle one of three planes of @count voxels into @below, as one long row. The first @width - 2 voxels of
 * each of its rows of @width are valid. */
CTC_VECTORIZED static void smooth_plane(int16_t *restrict below, const int16_t *middle, const int16_t *above,
                                        int32_t *restrict sums, int width, int count)
{
    for (int i = 0; i < count; i++)
        below[i] = (int16_t)(below[i] + 2 * middle[i] + above[i]);
    for (int i = 0; i < count - 2 * width; i++)
        sums[i] = below[i] + 2 * below[i + width] + below[i + 2 * width];
    smooth_along_x(below, sums, count - 2 * width - 2);
}

void ctc_volume_smooth_box(const CtcVolume *volume, CtcBox box, int16_t *out)
{
    int out_width = box.high[0] - box.low[0], out_height = box.high[1] - box.low[1];
    if (out_width <= 0 || out_height <= 0)
        return;
    int width = out_width + 2, count = width * (out_height + 2);
    g_autofree int16_t *planes = ctc_allocate_voxels((size_t)3 * count, sizeof *planes); /* a ring buffer */
    g_autofree int32_t *sums = ctc_allocate_voxels(count, sizeof *sums);
    for (ptrdiff_t i = 0; i < box.high[2] - box.low[2] + 2; i++) {
        int16_t *above = planes + i % 3 * count, *below = planes + (i + 1) % 3 * count;
        load_plane(above, volume, box, box.low[2] - 1 + i);
        if (i < 2)
            continue;
        smooth_plane(below, planes + (i + 2) % 3 * count, above, sums, width, count);
        for (ptrdiff_t y = 0; y < out_height; y++, out += out_width)
            memcpy(out, below + y * width, out_width * sizeof *out);
    }
}

CtcVolume *ctc_volume_smooth_binomial(const CtcVolume *volume)
{
    constexpr int SLAB_SLICES = 8;
    const CtcGrid *grid = &volume->grid;
    CtcVolume *out = ctc_volume_new(grid);
    memcpy(out->missing, volume->missing, grid->nz * sizeof *out->missing);
#pragma omp parallel for
    for (int z = 0; z < grid->nz; z += SLAB_SLICES)
        ctc_volume_smooth_box(volume, (CtcBox){{0, 0, z}, {grid->nx, grid->ny, MIN(z + SLAB_SLICES, grid->nz)}},
                              out->hu + ctc_grid_get_index(grid, 0, 0, z));
    return out;
}

/* The sum fits 16 unsigned bits for values from CTC_MIN_HU to CTC_MAX_HU, which doubles the vector's lanes. */
static inline int16_t filter_five_values(int16_t a, int16_t b, int16_t c, int16_t d, int16_t e)
{
    uint16_t sum = (uint16_t)(a + e + 4 * (b + d) + 6 * c - 16 * CTC_MIN_HU + 8);
    return (int16_t)((sum >> 4) + CTC_MIN_HU);
}

CTC_VECTORIZED static void filter_five_rows(int16_t *restrict out, const int16_t *const rows[5], size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = filter_five_values(rows[0][i], rows[1][i], rows[2][i], rows[3][i], rows[4][i]);
}

/* @row has room for two extra values at each end of its @count. */
CTC_VECTORIZED static void halve_row(int16_t *restrict out, int16_t *restrict row, ptrdiff_t count)
{
    row[-2] = row[-1] = row[0];
    row[count + 1] = row[count] = row[count - 1];
    for (ptrdiff_t x = 0; x < (count + 1) / 2; x++)
        out[x] = filter_five_values(row[2 * x - 2], row[2 * x - 1], row[2 * x], row[2 * x + 1], row[2 * x + 2]);
}

/* @plane holds one slice of @volume, and @row one padded row. */
static void halve_slice(CtcVolume *out, const CtcVolume *volume, int z, int16_t *plane, int16_t *row)
{
    const int nx = volume->grid.nx, ny = volume->grid.ny;
    const int16_t *rows[5];
    for (int i = 0; i < 5; i++)
        rows[i] = get_nearest_row(volume, 0, 2 * z + i - 2);
    filter_five_rows(plane, rows, (size_t)nx * ny);
    for (int y = 0; y < out->grid.ny; y++) {
        for (int i = 0; i < 5; i++)
            rows[i] = plane + (size_t)nx * CLAMP(2 * y + i - 2, 0, ny - 1);
        filter_five_rows(row + 2, rows, nx);
        halve_row(out->hu + ctc_grid_get_index(&out->grid, 0, y, z), row + 2, nx);
    }
    out->missing[z] = volume->missing[(size_t)2 * z];
}

CtcVolume *ctc_volume_halve_binomial(const CtcVolume *volume)
{
    const CtcGrid *grid = &volume->grid;
    CtcVolume *out = ctc_volume_new(&(CtcGrid){(grid->nx + 1) / 2, (grid->ny + 1) / 2, (grid->nz + 1) / 2,
                                               grid->origin_mm, ctc_vec3_scale(grid->spacing_mm, 2)});
#pragma omp parallel
    {
        g_autofree int16_t *plane = g_new(int16_t, (size_t)grid->nx * grid->ny);
        g_autofree int16_t *row = g_new(int16_t, grid->nx + 4);
#pragma omp for
        for (int z = 0; z < out->grid.nz; z++)
            halve_slice(out, volume, z, plane, row);
    }
    return out;
}

/* Copies @count values from @low of @row, which has @length, and replicates its ends. */
[[gnu::noinline]] static void copy_edge_row(int16_t *out, const int16_t *row, int length, int low, int count)
{
    for (int x = 0; x < count; x++)
        out[x] = row[CLAMP(low + x, 0, length - 1)];
}

/* Copies the cube of @side voxels of @volume whose first voxel is @low to @cube, and replicates the edges. */
G_ALWAYS_INLINE static inline void load_cube(int16_t *cube, const CtcVolume *volume, const int low[3], int side)
{
    const CtcGrid *grid = &volume->grid;
    bool is_inside = ctc_grid_contains_voxel(grid, low[0], low[1], low[2]) &&
                     ctc_grid_contains_voxel(grid, low[0] + side - 1, low[1] + side - 1, low[2] + side - 1);
    for (int z = 0; z < side; z++)
        for (int y = 0; y < side; y++, cube += side)
            if (is_inside)
                memcpy(cube, volume->hu + ctc_grid_get_index(grid, low[0], low[1] + y, low[2] + z),
                       side * sizeof *cube);
            else
                copy_edge_row(cube, get_nearest_row(volume, low[1] + y, low[2] + z), grid->nx, low[0], side);
}

/* The cube is filtered as one long row. Sums that wrap around its faces are not copied to @block. */
G_ALWAYS_INLINE static inline void smooth_block(const CtcVolume *volume, const int low[3], int side, int16_t *block)
{
    constexpr int MAX_COUNT = (CTC_LARGE_BLOCK_SIDE + 2) * (CTC_LARGE_BLOCK_SIDE + 2) * (CTC_LARGE_BLOCK_SIDE + 2);
    const int row = side + 2, plane = row * row;
    int16_t cube[MAX_COUNT];
    int32_t along_z[MAX_COUNT], along_y[MAX_COUNT];
    load_cube(cube, volume, (const int[]){low[0] - 1, low[1] - 1, low[2] - 1}, row);
    for (int i = 0; i < side * plane; i++)
        along_z[i] = cube[i] + 2 * cube[i + plane] + cube[i + 2 * plane];
    for (int i = 0; i < side * plane - 2 * row; i++)
        along_y[i] = along_z[i] + 2 * along_z[i + row] + along_z[i + 2 * row];
    smooth_along_x(cube, along_y, side * plane - 2 * row - 2);
    for (int z = 0; z < side; z++)
        for (int y = 0; y < side; y++, block += side)
            memcpy(block, &cube[z * plane + y * row], side * sizeof *block);
}

CTC_VECTORIZED void ctc_volume_smooth_small_block(const CtcVolume *volume, const int low[3], int16_t *block)
{
    smooth_block(volume, low, CTC_SMALL_BLOCK_SIDE, block);
}

CTC_VECTORIZED void ctc_volume_smooth_large_block(const CtcVolume *volume, const int low[3], int16_t *block)
{
    smooth_block(volume, low, CTC_LARGE_BLOCK_SIDE, block);
}
