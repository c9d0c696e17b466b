#include "Engine/Dicom/stack_source.h"

#include <stdatomic.h>
#include <string.h>

#include "Engine/Dicom/nifti_series.h"
#include "Engine/Dicom/pixels.h"

struct CtcStackSource {
    CtcSliceSource slices;
    CtcVolume *volume; /* if it is not nullptr, the members below are unused */
    const CtcStack *stack;
    CtcPixelReader *reader;
    int first_index;    /* the index in `stack` of the first slice of `reader` */
    int *slice_indices; /* for each z, the index in `stack` of the nearest slice that is not missing */
    bool *missing;
    CtcSliceProfile *profiles;
    atomic_bool *has_profile;
    atomic_bool *has_failed;
};

static const int16_t *read_slice(const void *context, int z, int16_t *buffer)
{
    const CtcStackSource *source = context;
    int index = source->slice_indices[z];
    const CtcSlice *slice = ctc_stack_get_slice(source->stack, index);
    const CtcGrid *grid = &source->slices.grid;
    bool is_reoriented = ctc_grid_get_stride(grid, slice->row_direction) != 1 ||
                         ctc_grid_get_stride(grid, slice->column_direction) != slice->columns;
    g_autofree int16_t *stored = is_reoriented ? g_malloc(ctc_slice_get_byte_count(slice)) : nullptr;
    int16_t *hu = is_reoriented ? stored : buffer;
    if (!ctc_pixel_reader_read_slice(source->reader, index - source->first_index, hu)) {
        *source->has_failed = true;
        memset(hu, 0, ctc_slice_get_byte_count(slice));
    }
    if (source->profiles != nullptr && !atomic_exchange(&source->has_profile[index], true))
        ctc_slice_profile_compute(&source->profiles[index], slice, hu, ctc_stack_get_slice(source->stack, 0));
    if (is_reoriented)
        ctc_slice_copy_to_grid(slice, hu, grid, buffer);
    return buffer;
}

/* Sets the `slice_indices` of the missing slices, as ctc_volume_fill_missing_slices() would copy them. */
static void index_missing_slices(CtcStackSource *source)
{
    int nz = source->slices.grid.nz;
    for (int below = -1, above = 0; above <= nz; above++) {
        if (above < nz && source->missing[above])
            continue;
        for (int z = below + 1; z < above; z++)
            source->slice_indices[z] =
                source->slice_indices[below >= 0 && (above == nz || z - below <= above - z) ? below : above];
        below = above;
    }
}

static CtcStackSource *wrap_volume(CtcVolume *volume)
{
    if (volume == nullptr)
        return nullptr;
    CtcStackSource *source = g_new(CtcStackSource, 1);
    *source = (CtcStackSource){.slices = ctc_volume_get_slice_source(volume), .volume = volume};
    return source;
}

static bool can_stream_slices(const CtcStack *stack)
{
    return stack->grid.nz > 0 && !stack->resampled && !ctc_stack_is_nifti(stack);
}

/* Returns the number of slices of `stack` that lie below slice `z` of its grid. */
static int count_slices_below(const CtcStack *stack, int z)
{
    int count = 0;
    while (count < (int)stack->slices->len && ctc_slice_get_grid_z(ctc_stack_get_slice(stack, count), &stack->grid) < z)
        count++;
    return count;
}

static CtcStackSource *open_slices(const CtcStack *stack, int first_z, int end_z, GError **error)
{
    int first = count_slices_below(stack, first_z), end = count_slices_below(stack, end_z), nz = stack->grid.nz;
    CtcPixelReader *reader = ctc_pixel_reader_new(ctc_stack_get_slice(stack, first), end - first, error);
    if (reader == nullptr)
        return nullptr;
    CtcStackSource *source = g_new(CtcStackSource, 1);
    bool *missing = memset(g_new(bool, nz), true, nz);
    *source = (CtcStackSource){.slices = {stack->grid, missing, read_slice, source},
                               .stack = stack,
                               .reader = reader,
                               .first_index = first,
                               .slice_indices = g_new0(int, nz + 1),
                               .missing = missing,
                               .has_profile = g_new0(atomic_bool, stack->slices->len),
                               .has_failed = g_new0(atomic_bool, 1)};
    for (int i = 0; i < (int)stack->slices->len; i++) {
        int z = ctc_slice_get_grid_z(ctc_stack_get_slice(stack, i), &stack->grid);
        missing[z] = i >= first && i < end && ctc_pixel_reader_has_failed(reader, i - first);
        source->slice_indices[z] = i;
    }
    index_missing_slices(source);
    return source;
}

CtcStackSource *ctc_stack_source_new(const CtcStack *stack, CtcSliceProfile *profiles, GError **error)
{
    if (stack->error != nullptr || !can_stream_slices(stack))
        return wrap_volume(ctc_stack_read_with_profiles(stack, profiles, error));
    g_autoptr(CtcStackSource) source = open_slices(stack, 0, stack->grid.nz, error);
    if (source == nullptr || !ctc_pixel_reader_check(source->reader, error))
        return nullptr;
    source->profiles = profiles;
    return g_steal_pointer(&source);
}

CtcStackSource *ctc_stack_source_new_available(const CtcStack *stack, int first_z, int end_z, GError **error)
{
    if (!can_stream_slices(stack))
        return wrap_volume(ctc_stack_read_available(stack, error));
    g_autoptr(CtcStackSource) source = open_slices(stack, first_z, end_z, error);
    if (source == nullptr ||
        (memchr(source->missing, false, stack->grid.nz) == nullptr && !ctc_pixel_reader_check(source->reader, error)))
        return nullptr;
    return g_steal_pointer(&source);
}

void ctc_stack_source_free(CtcStackSource *source)
{
    ctc_volume_free(source->volume);
    g_clear_pointer(&source->reader, ctc_pixel_reader_free);
    g_free(source->slice_indices);
    g_free(source->missing);
    g_free(source->has_profile);
    g_free(source->has_failed);
    g_free(source);
}

const CtcSliceSource *ctc_stack_source_get_slices(const CtcStackSource *source)
{
    return &source->slices;
}

bool ctc_stack_source_check(const CtcStackSource *source, GError **error)
{
    return source->volume != nullptr || !*source->has_failed || ctc_pixel_reader_check(source->reader, error);
}
