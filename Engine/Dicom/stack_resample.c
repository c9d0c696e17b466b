#include "Engine/Dicom/stack_resample.h"

typedef struct {
    const CtcStack *stack;
    int first;
    const CtcVolume *images;
    const bool *gap_after; /* one flag per image */
} Source;

static float sample_image(const Source *source, int image, CtcVec3 point_mm)
{
    const CtcGrid *grid = &source->images->grid;
    const CtcSlice *slice = ctc_stack_get_slice(source->stack, source->first + image);
    CtcVec3 pixel = ctc_slice_locate_point(slice, point_mm);
    if (pixel.x < -0.5f || pixel.y < -0.5f || pixel.x > slice->columns - 0.5f || pixel.y > slice->rows - 0.5f)
        return CTC_MIN_HU;
    CtcCell cell = ctc_grid_get_cell(
        grid, ctc_make_vec3(ctc_min(pixel.x, slice->columns - 1), ctc_min(pixel.y, slice->rows - 1), image));
    return CTC_INTERPOLATE_PLANE(source->images->hu, cell, 0);
}

/* `image` caches the lower index of the two slices that enclosed the previous point, and is updated for `point_mm`. */
static float sample_stack(const Source *source, CtcVec3 point_mm, int *image)
{
    const CtcSlice *slices = ctc_stack_get_slice(source->stack, source->first);
    float location_mm = ctc_slice_compute_location(slices, point_mm);
    while (*image > 0 && slices[*image].location_mm > location_mm)
        --*image;
    while (*image + 2 < source->images->grid.nz && slices[*image + 1].location_mm <= location_mm)
        ++*image;
    const CtcSlice *below = &slices[*image];
    float weight =
        ctc_clamp((location_mm - below[0].location_mm) / (below[1].location_mm - below[0].location_mm), 0, 1);
    if (source->gap_after[*image])
        weight = roundf(weight);
    return ctc_interpolate_linear(sample_image(source, *image, point_mm), sample_image(source, *image + 1, point_mm),
                                  weight);
}

static bool is_in_gap(const CtcStack *stack, float z_mm)
{
    float tolerance_mm = stack->grid.spacing_mm.z / 4;
    for (guint i = 0; i < stack->gaps->len; i++) {
        CtcGap gap = g_array_index(stack->gaps, CtcGap, i);
        if (z_mm > gap.from_mm + tolerance_mm && z_mm < gap.to_mm - tolerance_mm)
            return true;
    }
    return false;
}

CtcVolume *ctc_stack_resample(const CtcStack *stack, int first, const CtcVolume *images, const CtcGrid *grid)
{
    g_autofree bool *gap_after = g_new0(bool, images->grid.nz);
    for (int i = 0; i + 1 < images->grid.nz; i++)
        gap_after[i] = ctc_stack_has_gap_after(stack, first + i);
    const Source source = {stack, first, images, gap_after};
    CtcVolume *volume = ctc_volume_new(grid);
#pragma omp parallel for schedule(dynamic, 4)
    for (int z = 0; z < grid->nz; z++) {
        int16_t *hu = volume->hu + ctc_grid_get_index(grid, 0, 0, z);
        int image = 0;
        bool missing = is_in_gap(stack, ctc_grid_get_point(grid, 0, 0, z).z);
        for (int y = 0; y < grid->ny; y++)
            for (int x = 0; x < grid->nx; x++) {
                *hu++ = ctc_round_hu(sample_stack(&source, ctc_grid_get_point(grid, x, y, z), &image));
                missing |= images->missing[image];
            }
        volume->missing[z] = missing;
    }
    return volume;
}
