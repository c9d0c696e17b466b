#include "Engine/Export/Viewer/volume_file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "Engine/Dicom/stack_source.h"
#include "Engine/Export/Viewer/grid_file.h"
#include "Engine/Image/kernel.h"

constexpr int MISSING_IMAGE = G_MININT32;
/* This byte replaces a delta that does not fit in int8, and is followed by the 16-bit value. */
constexpr int ESCAPE = 0x80;
/* The index of the slice, and the size of its deltas. */
constexpr size_t RECORD_HEADER_BYTES = 2 * sizeof(guint32);

CtcGrid ctc_compute_viewer_grid(const CtcGrid *grid, size_t max_voxels)
{
    CtcVec3 native_spacing = grid->spacing_mm;
    float finest_mm = ctc_min(native_spacing.x, ctc_min(native_spacing.y, native_spacing.z));
    CtcGrid viewer_grid = *grid;
    while (ctc_grid_get_voxel_count(&viewer_grid) > max_voxels) {
        finest_mm *= 1.01f;
        CtcVec3 spacing = {ctc_max(native_spacing.x, finest_mm), ctc_max(native_spacing.y, finest_mm),
                           ctc_max(native_spacing.z, finest_mm)};
        viewer_grid = ctc_grid_change_spacing(grid, spacing);
    }
    return viewer_grid;
}

/* Returns the slice at `rank`, from 0, in the order of distance from slice `first_z`. It may lie outside the grid. */
static int get_record_z(int first_z, int rank)
{
    return rank % 2 == 0 ? first_z - rank / 2 : first_z + rank / 2 + 1;
}

/* Sets `deltas` to the differences of `count` values of `hu` from their predecessors, or to ESCAPE. */
CTC_VECTORIZED static void compute_deltas(guint8 *restrict deltas, const int16_t *restrict hu, size_t count)
{
    deltas[0] = ABS(hu[0]) <= G_MAXINT8 ? hu[0] : ESCAPE;
    for (size_t i = 1; i < count; i++) {
        int16_t delta = hu[i] - hu[i - 1];
        deltas[i] = (guint16)(delta + G_MAXINT8) <= 2 * G_MAXINT8 ? delta : ESCAPE;
    }
}

/* Delta-encodes `count` values of `hu` into `encoded`, and returns its size. `deltas` is a buffer of `count` bytes.
 * Because of noise, general-purpose compressors achieve little less than one byte per pixel, and they take seconds. */
static guint32 encode_deltas(const int16_t *hu, size_t count, guint8 *deltas, guint8 *encoded)
{
    compute_deltas(deltas, hu, count);
    guint8 *next = encoded;
    for (size_t i = 0; i < count;) {
        const guint8 *escape = deltas[i] == ESCAPE ? deltas + i : memchr(deltas + i, ESCAPE, count - i);
        size_t run_length = escape != nullptr ? (size_t)(escape - deltas) - i : count - i;
        if (run_length > 0)
            memcpy(next, deltas + i, run_length);
        next += run_length;
        i += run_length;
        if (escape != nullptr) {
            *next++ = ESCAPE;
            memcpy(next, &hu[i++], sizeof *hu);
            next += sizeof *hu;
        }
    }
    return (guint32)(next - encoded);
}

/* Appends the records of the `count` slices `zs` of `source` to `stream`. Threads encode them while one writes. */
static void write_records(FILE *stream, const CtcSliceSource *source, const int *zs, int count)
{
    size_t pixel_count = (size_t)source->grid.nx * source->grid.ny;
#pragma omp parallel
    {
        g_autofree int16_t *buffer = g_new(int16_t, pixel_count);
        g_autofree guint8 *deltas = g_malloc(pixel_count);
        g_autofree guint32 *record = g_malloc(RECORD_HEADER_BYTES + pixel_count * (1 + sizeof *buffer));
#pragma omp for ordered schedule(dynamic)
        for (int i = 0; i < count; i++) {
            record[0] = zs[i];
            record[1] = encode_deltas(source->read_slice(source->context, zs[i], buffer), pixel_count, deltas,
                                      (guint8 *)record + RECORD_HEADER_BYTES);
#pragma omp ordered
            fwrite(record, 1, RECORD_HEADER_BYTES + record[1], stream);
        }
    }
}

static GArray *collect_image_numbers(const CtcStack *stack, const CtcSliceSource *source)
{
    const CtcGrid *grid = &source->grid;
    GArray *numbers = g_array_new(false, false, sizeof(gint32));
    for (int z = 0; z < grid->nz; z++) {
        CtcVec3 center = ctc_grid_get_point(grid, grid->nx / 2.0f, grid->ny / 2.0f, (float)z);
        const CtcSlice *slice = ctc_stack_locate_point(stack, center).slice;
        gint32 number = slice->frame > 0 ? slice->frame : slice->instance_number;
        number = source->missing[z] ? MISSING_IMAGE : MAX(number, MISSING_IMAGE + 1);
        g_array_append_val(numbers, number);
    }
    return numbers;
}

/* Returns a new array of the indices (int) of the slices of `grid` in `selection`, in the order of the file. */
static GArray *select_slices(const CtcGrid *grid, CtcSliceSelection selection)
{
    int first_z = grid->nz / 2;
    if (!isnan(selection.first_z_mm) && grid->nz > 0)
        first_z = (int)ctc_clamp(ctc_grid_locate_point(grid, ctc_make_vec3(0, 0, selection.first_z_mm)).z + 0.5f, 0,
                                 grid->nz - 1);
    int count = selection.max_count > 0 ? MIN(selection.max_count, grid->nz) : grid->nz;
    GArray *zs = g_array_new(false, false, sizeof(int));
    for (int rank = 0; (int)zs->len < count; rank++) {
        int z = get_record_z(first_z, rank);
        if (z >= 0 && z < grid->nz)
            g_array_append_val(zs, z);
    }
    return zs;
}

/* Writes the file at `path`. `source` has the slices of `stack`, and `zs` is from select_slices(). */
static bool write_slices(const CtcStack *stack, const CtcSliceSource *source, GArray *zs, const char *path,
                         GError **error)
{
    for (guint i = zs->len; i-- > 0;)
        if (source->missing[g_array_index(zs, int, i)])
            g_array_remove_index(zs, i);
    g_autoptr(GArray) numbers = collect_image_numbers(stack, source);
    g_autoptr(GByteArray) header = ctc_encode_grid_file_header("CTCV", &source->grid, numbers);
    FILE *stream = fopen(path, "wbe");
    bool succeeded = stream != nullptr;
    if (succeeded) {
        fwrite(header->data, 1, header->len, stream);
        write_records(stream, source, (const void *)zs->data, (int)zs->len);
        succeeded = ferror(stream) == 0;
        succeeded &= fclose(stream) == 0;
    }
    if (!succeeded)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "Cannot write %s: %s", path,
                    g_strerror(errno != 0 ? errno : EIO));
    return succeeded;
}

static bool write_stack(const CtcStack *stack, CtcSliceSelection selection, const char *path, GError **error)
{
    CtcGrid grid = ctc_compute_viewer_grid(&stack->grid, CTC_VIEWER_MAX_VOXELS);
    g_autoptr(GArray) zs = select_slices(&grid, selection);
    bool is_downsampled = ctc_grid_get_voxel_count(&stack->grid) > CTC_VIEWER_MAX_VOXELS;
    int first_z = is_downsampled ? 0 : grid.nz, end_z = is_downsampled ? stack->grid.nz : 0;
    for (guint i = 0; i < zs->len; i++) {
        first_z = MIN(first_z, g_array_index(zs, int, i));
        end_z = MAX(end_z, g_array_index(zs, int, i) + 1);
    }
    g_autoptr(CtcStackSource) source = ctc_stack_source_new_available(stack, first_z, end_z, error);
    if (source == nullptr)
        return false;
    CtcSliceSource slices = *ctc_stack_source_get_slices(source);
    g_autoptr(CtcVolume) downsampled = is_downsampled ? ctc_slice_source_resample(&slices, &grid, nullptr) : nullptr;
    if (is_downsampled)
        slices = ctc_volume_get_slice_source(downsampled);
    return write_slices(stack, &slices, zs, path, error) && ctc_stack_source_check(source, error);
}

bool ctc_write_volume_file(const CtcStack *stack, CtcSliceSelection selection, const char *path, GError **error)
{
    g_autofree char *partial_path = g_strdup_printf("%s.%d.partial", path, getpid());
    bool succeeded = write_stack(stack, selection, partial_path, error);
    if (succeeded && g_rename(partial_path, path) == 0)
        return true;
    if (succeeded)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "Cannot write %s: %s", path, g_strerror(errno));
    g_unlink(partial_path);
    return false;
}
