#include "Engine/Cleansing/voxel_run.h"

#include "Engine/Image/kernel.h"

constexpr int WORD_BITS = 64;

/* The slices are dilated in slabs of this many, whose bitmaps fit in the cache. */
constexpr int SLAB_SLICES = 24;

/* One bit per voxel of the slices from `first_z` to `last_z`. Each row has spare bits at its end, and each slice a
 * spare row before it, so that a dilation needs no bounds checks. The spare rows stay 0. */
typedef struct {
    const CtcVolume *volume;
    int first_z, last_z;
    ptrdiff_t row_words, slice_words;
    uint64_t *words;
} Bitmap;

void ctc_run_copy_window(CtcRun run, const CtcVolume *volume, CtcWindowBuffer *buffer)
{
    const CtcGrid *grid = &volume->grid;
    for (int k = 0; k < CTC_WINDOW_SIDE; k++)
        for (int j = 0; j < CTC_WINDOW_SIDE; j++) {
            const int16_t *row =
                volume->hu + ctc_grid_get_index(grid, 0, CLAMP(run.y + j - CTC_WINDOW_MARGIN, 0, grid->ny - 1),
                                                CLAMP(run.z + k - CTC_WINDOW_MARGIN, 0, grid->nz - 1));
            for (int i = 0; i < CTC_WINDOW_LENGTH; i++)
                buffer->hu[k][j][i] = row[CLAMP(run.x + i - CTC_WINDOW_MARGIN, 0, grid->nx - 1)];
        }
}

/* `z` is clamped to the slices of `bitmap`. */
static uint64_t *get_row(const Bitmap *bitmap, int y, int z)
{
    int slice = CLAMP(z, bitmap->first_z, bitmap->last_z) - bitmap->first_z;
    return bitmap->words + slice * bitmap->slice_words + (y + 1) * bitmap->row_words;
}

CTC_VECTORIZED static void pack_row(uint64_t *restrict words, const uint8_t *restrict labels, int count, uint8_t flag)
{
    for (int first = 0; first < count; first += WORD_BITS) {
        int length = MIN(count - first, WORD_BITS);
        uint8_t combined_label = 0;
        for (int i = 0; i < length; i++)
            combined_label |= labels[first + i];
        if (!(combined_label & flag))
            continue;
        uint64_t word = 0;
        for (int i = 0; i < length; i++)
            word |= (uint64_t)((labels[first + i] & flag) != 0) << i;
        words[first / WORD_BITS] = word;
    }
}

CTC_VECTORIZED static void dilate_slice(uint64_t *restrict dilated, const Bitmap *bitmap, int z)
{
    const uint64_t *words = get_row(bitmap, 0, z), *below = get_row(bitmap, 0, z - 1),
                   *above = get_row(bitmap, 0, z + 1);
    const ptrdiff_t row = bitmap->row_words, count = bitmap->slice_words - row;
    for (ptrdiff_t i = 0; i < count; i++)
        dilated[i] = words[i] | words[i] << 1 | words[i] >> 1 | words[i - 1] >> (WORD_BITS - 1) |
                     words[i + 1] << (WORD_BITS - 1) | words[i - row] | words[i + row] | below[i] | above[i];
}

static GArray *find_slice_runs(const Bitmap *bitmap, int z)
{
    const CtcGrid *grid = &bitmap->volume->grid;
    GArray *runs = g_array_new(false, false, sizeof(CtcRun));
    for (int y = 0; y < grid->ny; y++) {
        const uint64_t *row = get_row(bitmap, y, z);
        for (int x = 0; x < grid->nx; x += WORD_BITS)
            for (uint64_t word = row[x / WORD_BITS] & UINT64_MAX >> MAX(x + WORD_BITS - grid->nx, 0); word != 0;) {
                int first = __builtin_ctzll(word),
                    length = __builtin_ctzll(~(word >> first) | UINT64_C(1) << CTC_MAX_RUN_LENGTH);
                g_array_append_vals(runs, &(CtcRun){x + first, y, z, length}, 1);
                word ^= ((UINT64_C(1) << length) - 1) << first;
            }
    }
    return runs;
}

/* Sets the elements of `slices` of the slab from `first_z` on to new arrays of their runs. */
static void dilate_slab(GArray **slices, int first_z, const CtcVolume *volume, const uint8_t *labels, uint8_t flag,
                        int steps)
{
    const CtcGrid *grid = &volume->grid;
    int end_z = MIN(first_z + SLAB_SLICES, grid->nz), row_words = (grid->nx + steps) / WORD_BITS + 1;
    Bitmap bitmap = {volume,
                     MAX(first_z - steps, 0),
                     MIN(end_z + steps, grid->nz) - 1,
                     row_words,
                     (ptrdiff_t)row_words * (grid->ny + 1),
                     nullptr};
    size_t word_count = bitmap.slice_words * (bitmap.last_z - bitmap.first_z + 1) + row_words;
    g_autofree uint64_t *words = g_new0(uint64_t, 2 * word_count);
    bitmap.words = words;
    for (int z = bitmap.first_z; z <= bitmap.last_z; z++)
        for (int y = 0; y < grid->ny; y++)
            pack_row(get_row(&bitmap, y, z), labels + ctc_grid_get_index(grid, 0, y, z), grid->nx, flag);
    for (int step = 1; step <= steps; step++) {
        const Bitmap previous = bitmap;
        bitmap.words = words + step % 2 * word_count;
        for (int z = bitmap.first_z; z <= bitmap.last_z; z++)
            if (!volume->missing[z])
                dilate_slice(get_row(&bitmap, 0, z), &previous, z);
    }
    for (int z = first_z; z < end_z; z++)
        slices[z] = find_slice_runs(&bitmap, z);
}

CtcRunSet ctc_dilate_to_runs(const CtcVolume *volume, const uint8_t *labels, uint8_t flag, int steps)
{
    int slice_count = volume->grid.nz;
    g_autofree GArray **slices = g_new0(GArray *, slice_count);
#pragma omp parallel for schedule(dynamic)
    for (int z = 0; z < slice_count; z += SLAB_SLICES)
        dilate_slab(slices, z, volume, labels, flag, steps);
    guint *slice_starts = g_new0(guint, slice_count + 1);
    for (int z = 0; z < slice_count; z++)
        slice_starts[z + 1] = slice_starts[z] + slices[z]->len;
    return (CtcRunSet){ctc_concatenate_arrays(slices, slice_count, sizeof(CtcRun)), slice_starts};
}

void ctc_run_set_clear(CtcRunSet *set)
{
    g_array_unref(set->runs);
    g_free(set->slice_starts);
}
