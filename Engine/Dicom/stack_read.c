#include "Engine/Dicom/stack.h"

#include <string.h>

#include "Engine/Dicom/continuity.h"
#include "Engine/Dicom/frame_cache.h"
#include "Engine/Dicom/pixels.h"
#include "Engine/Dicom/stack_resample.h"

typedef struct {
    const CtcSlice *slices;
    CtcVolume *volume;
    CtcSliceReceiver *copy_slice;
    CtcSliceProfile *profiles; /* one per slice; nullptr if none are computed */
} Destination;

typedef struct {
    bool ignore_errors;
    bool omit_defects;
    CtcSliceProfile *profiles; /* receives one element per slice that is read; may be nullptr */
} ReadOptions;

/* Copies slice `index` into the volume, flipped and transposed to the grid's axes. */
static void copy_to_grid(int index, const int16_t *hu, void *context)
{
    const Destination *destination = context;
    const CtcSlice *slice = &destination->slices[index];
    const CtcGrid *grid = &destination->volume->grid;
    int z = ctc_slice_get_grid_z(slice, grid);
    ctc_slice_copy_to_grid(slice, hu, grid, destination->volume->hu + ctc_grid_get_index(grid, 0, 0, z));
    destination->volume->missing[z] = false;
}

static void copy_unchanged(int index, const int16_t *hu, void *context)
{
    const Destination *destination = context;
    const CtcSlice *slice = &destination->slices[index];
    for (int row = 0; row < slice->rows; row++, hu += slice->columns)
        memcpy(destination->volume->hu + ctc_grid_get_index(&destination->volume->grid, 0, row, index), hu,
               slice->columns * sizeof *hu);
    destination->volume->missing[index] = false;
}

static void receive_slice(int index, const int16_t *hu, void *context)
{
    const Destination *destination = context;
    destination->copy_slice(index, hu, context);
    if (destination->profiles != nullptr)
        ctc_slice_profile_compute(&destination->profiles[index], &destination->slices[index], hu, destination->slices);
}

/* Returns a grid that holds each of `count` `slices` in its stored orientation. */
static CtcGrid compute_image_grid(const CtcSlice *slices, int count)
{
    CtcGrid grid = {.nz = count};
    for (int i = 0; i < count; i++) {
        grid.nx = MAX(grid.nx, slices[i].columns);
        grid.ny = MAX(grid.ny, slices[i].rows);
    }
    return grid;
}

static void mark_defects_missing(const CtcStack *stack, const Destination *destination, int count)
{
    g_autofree CtcOmissionCause *defects = g_new(CtcOmissionCause, count);
    ctc_find_slice_defects(destination->slices, destination->profiles, count, defects);
    CtcVolume *volume = destination->volume;
    for (int i = 0; i < count; i++)
        if (defects[i] != CTC_OMISSION_NONE)
            volume->missing[stack->resampled ? i : ctc_slice_get_grid_z(&destination->slices[i], &volume->grid)] = true;
}

/* Returns the number of slices needed for `grid`, a part of the stack's grid, and sets `first` to the first one's
 * index. */
static int find_slice_range(const CtcStack *stack, const CtcGrid *grid, int *first)
{
    *first = 0;
    if (grid->nz == stack->grid.nz)
        return (int)stack->slices->len;
    float low_mm = INFINITY, high_mm = -INFINITY;
    for (int corner = 0; corner < 8; corner++) {
        CtcVec3 corner_mm = ctc_grid_get_point(grid, corner & 1 ? grid->nx - 1 : 0, corner & 2 ? grid->ny - 1 : 0,
                                               corner & 4 ? grid->nz - 1 : 0);
        low_mm = ctc_min(low_mm, ctc_slice_compute_location(ctc_stack_get_slice(stack, 0), corner_mm));
        high_mm = ctc_max(high_mm, ctc_slice_compute_location(ctc_stack_get_slice(stack, 0), corner_mm));
    }
    *first = ctc_stack_find_slice_below(stack, low_mm);
    int last = ctc_stack_find_slice_below(stack, high_mm) + 1;
    if (!stack->resampled) {
        while (*first <= last && ctc_slice_get_grid_z(ctc_stack_get_slice(stack, *first), grid) < 0)
            ++*first;
        while (*first <= last && ctc_slice_get_grid_z(ctc_stack_get_slice(stack, last), grid) >= grid->nz)
            last--;
    }
    return last - *first + 1;
}

static CtcVolume *read_subvolume(const CtcStack *stack, const CtcGrid *grid, ReadOptions options, GError **error)
{
    int first = 0, count = find_slice_range(stack, grid, &first);
    const CtcSlice *slices = ctc_stack_get_slice(stack, first);
    CtcGrid read_grid = stack->resampled ? compute_image_grid(slices, count) : *grid;
    g_autoptr(CtcVolume) volume = ctc_volume_new(&read_grid);
    memset(volume->missing, true, read_grid.nz);
    Destination destination = {slices, volume, stack->resampled ? copy_unchanged : copy_to_grid, options.profiles};
    if (!ctc_pixels_read(slices, count, receive_slice, &destination, options.ignore_errors ? nullptr : error) &&
        !options.ignore_errors)
        return nullptr;
    if (options.omit_defects)
        mark_defects_missing(stack, &destination, count);
    if (!ctc_volume_fill_missing_slices(volume)) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "No slice is readable from z = %.1f to %.1f mm.",
                    grid->origin_mm.z, ctc_grid_get_point(grid, 0, 0, grid->nz - 1).z);
        return nullptr;
    }
    return stack->resampled ? ctc_stack_resample(stack, first, volume, grid) : g_steal_pointer(&volume);
}

static CtcVolume *propagate_stack_error(const CtcStack *stack, GError **error)
{
    g_propagate_error(error, g_error_copy(stack->error));
    return nullptr;
}

CtcVolume *ctc_stack_read_with_profiles(const CtcStack *stack, CtcSliceProfile *profiles, GError **error)
{
    return stack->error != nullptr ? propagate_stack_error(stack, error)
                                   : read_subvolume(stack, &stack->grid, (ReadOptions){.profiles = profiles}, error);
}

CtcVolume *ctc_stack_read(const CtcStack *stack, GError **error)
{
    CtcVolume *volume = ctc_stack_read_with_profiles(stack, nullptr, error);
    if (stack->slices->len > 0)
        ctc_frame_cache_trim(ctc_stack_get_slice(stack, 0)->frame_cache);
    return volume;
}

CtcVolume *ctc_stack_read_available(const CtcStack *stack, GError **error)
{
    return stack->grid.nz == 0 ? propagate_stack_error(stack, error)
                               : read_subvolume(stack, &stack->grid, (ReadOptions){.ignore_errors = true}, error);
}

CtcVolume *ctc_stack_read_at(const CtcStack *stack, const CtcVec3 *points_mm, int count, GError **error)
{
    if (stack->error != nullptr || stack->resampled)
        return ctc_stack_read_with_profiles(stack, nullptr, error);
    /* Unlike ctc_volume_new(), this uses no huge pages, so only the slices that are filled occupy memory. */
    g_autoptr(CtcVolume) volume = g_new(CtcVolume, 1);
    *volume = (CtcVolume){stack->grid, g_new0(int16_t, ctc_grid_get_voxel_count(&stack->grid) + CTC_PADDING_VOXELS),
                          g_new(bool, stack->grid.nz)};
    memset(volume->missing, true, stack->grid.nz);
    g_autofree CtcSlice *slices = g_new(CtcSlice, count);
    int selected_count = 0;
    for (int i = 0; i < count; i++) {
        CtcVec3 voxel_mm =
            ctc_grid_get_point_at_index(&stack->grid, ctc_grid_find_nearest_index(&stack->grid, points_mm[i]));
        /* A point in a gap uses the nearest scanned slice. */
        slices[selected_count] = *ctc_stack_locate_point(stack, voxel_mm).slice;
        slices[selected_count].origin_mm.z = voxel_mm.z;
        bool *missing = volume->missing + ctc_slice_get_grid_z(&slices[selected_count], &stack->grid);
        selected_count += *missing;
        *missing = false;
    }
    if (!ctc_pixels_read(slices, selected_count, copy_to_grid, &(Destination){.slices = slices, .volume = volume},
                         error))
        return nullptr;
    return g_steal_pointer(&volume);
}

CtcVolume *ctc_stack_read_near(const CtcStack *stack, CtcVec3 point_mm, float radius_mm, GError **error)
{
    if (stack->error != nullptr)
        return propagate_stack_error(stack, error);
    CtcBox box = ctc_grid_get_box_around(&stack->grid, point_mm, radius_mm);
    if (box.low[2] >= box.high[2]) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "The point lies outside the series.");
        return nullptr;
    }
    box = (CtcBox){{0, 0, box.low[2]}, {stack->grid.nx, stack->grid.ny, box.high[2]}};
    CtcGrid grid = ctc_grid_crop(&stack->grid, box);
    g_autofree CtcSliceProfile *profiles = g_new(CtcSliceProfile, stack->slices->len);
    return read_subvolume(stack, &grid, (ReadOptions){.omit_defects = true, .profiles = profiles}, error);
}
