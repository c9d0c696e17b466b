#include "Engine/Image/field.h"

#include <string.h>

#include "Engine/Image/kernel.h"

constexpr float KERNEL_RADIUS_SIGMAS = 2.7f;
constexpr float MIN_SIGMA_VOXELS = 0.2f;

CtcField *ctc_field_new(const CtcGrid *grid)
{
    CtcField *field = g_new(CtcField, 1);
    *field = (CtcField){*grid, ctc_allocate_voxels(ctc_grid_get_voxel_count(grid), sizeof(float))};
    return field;
}

void ctc_field_free(CtcField *field)
{
    if (field == nullptr)
        return;
    g_free(field->values);
    g_free(field);
}

CTC_VECTORIZED static void load_row(float *restrict out, int count, const int16_t *restrict row, int start, int length)
{
    int from = CLAMP(-start, 0, count), to = CLAMP(length - start, from, count);
    for (int i = 0; i < from; i++)
        out[i] = row[0];
    for (int i = from; i < to; i++)
        out[i] = row[start + i];
    for (int i = to; i < count; i++)
        out[i] = row[length - 1];
}

CtcField *ctc_field_new_from_volume(const CtcVolume *volume, CtcBox box)
{
    const CtcGrid *from = &volume->grid;
    CtcGrid grid = ctc_grid_crop(from, box);
    CtcField *field = ctc_field_new(&grid);
    for (int z = 0; z < grid.nz; z++)
        for (int y = 0; y < grid.ny; y++) {
            size_t row = ctc_grid_get_index(from, 0, CLAMP(box.low[1] + y, 0, from->ny - 1),
                                            CLAMP(box.low[2] + z, 0, from->nz - 1));
            load_row(field->values + ctc_grid_get_index(&grid, 0, y, z), grid.nx, volume->hu + row, box.low[0],
                     from->nx);
        }
    return field;
}

CTC_VECTORIZED static void convolve_symmetric(float *restrict out, const float *restrict in, size_t count,
                                              size_t stride, const float *weights, int radius)
{
    for (size_t i = 0; i < count; i++)
        out[i] = weights[0] * in[i];
    for (int t = 1; t <= radius; t++) {
        const float *before = in - t * stride, *after = in + t * stride;
        for (size_t i = 0; i < count; i++)
            out[i] += weights[t] * (before[i] + after[i]);
    }
}

/* `values` consists of `run_count` runs, each of `length` steps along the axis, with `stride` values per step. */
static void blur_axis(float *values, size_t run_count, int length, size_t stride, float sigma)
{
    if (sigma < MIN_SIGMA_VOXELS)
        return;
    int radius = (int)ceilf(KERNEL_RADIUS_SIGMAS * sigma);
    g_autofree float *weights = g_new0(float, radius + 1);
    float sum = -1;
    for (int t = 0; t <= radius; t++)
        sum += 2 * (weights[t] = expf(-0.5f * t * t / (sigma * sigma)));
    for (int t = 0; t <= radius; t++)
        weights[t] /= sum;

    size_t count = length * stride;
    g_autofree float *padded = g_new(float, count + 2 * radius * stride);
    float *interior = padded + radius * stride;
    for (float *run = values; run < values + run_count * count; run += count) {
        memcpy(interior, run, count * sizeof(float));
        for (int t = 0; t < radius; t++)
            for (size_t i = 0; i < stride; i++) {
                padded[t * stride + i] = run[i];
                interior[count + t * stride + i] = run[count - stride + i];
            }
        convolve_symmetric(run, interior, count, stride, weights, radius);
    }
}

void ctc_field_blur(CtcField *field, CtcVec3 sigma_mm)
{
    const CtcGrid *grid = &field->grid;
    blur_axis(field->values, (size_t)grid->ny * grid->nz, grid->nx, 1, sigma_mm.x / grid->spacing_mm.x);
    blur_axis(field->values, grid->nz, grid->ny, grid->nx, sigma_mm.y / grid->spacing_mm.y);
    blur_axis(field->values, 1, grid->nz, (size_t)grid->nx * grid->ny, sigma_mm.z / grid->spacing_mm.z);
}
