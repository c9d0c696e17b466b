#include "Engine/Export/Viewer/cleansing_file.h"

#include <string.h>

#include "Engine/Export/Viewer/grid_file.h"
#include "Engine/Image/kernel.h"

typedef struct {
    uint32_t first, length;
} Run;

/* Returns the first index from @x on at which the rows @ct and @clean of @count voxels differ, or else @count. */
static int skip_equal_voxels(const int16_t *ct, const int16_t *clean, int x, int count)
{
    constexpr int chunk_size = 16;
    while (x + chunk_size <= count && memcmp(ct + x, clean + x, chunk_size * sizeof *ct) == 0)
        x += chunk_size;
    while (x < count && ct[x] == clean[x])
        x++;
    return x;
}

static void append_row_runs(const CtcLumen *lumen, size_t row_offset, GArray *runs, GArray *values)
{
    const int16_t *ct = lumen->ct->hu + row_offset, *clean = lumen->cleansed->hu + row_offset;
    int count = lumen->ct->grid.nx;
    if (memcmp(ct, clean, count * sizeof *ct) == 0)
        return;
    for (int x = 0; (x = skip_equal_voxels(ct, clean, x, count)) < count;) {
        int start = x;
        while (x < count && ct[x] != clean[x])
            x++;
        Run run = {row_offset + start, x - start};
        g_array_append_val(runs, run);
        g_array_append_vals(values, clean + start, run.length);
    }
}

bool ctc_write_cleansing_file(const CtcLumen *lumen, const char *path, GError **error)
{
    const CtcGrid *grid = &lumen->ct->grid;
    int slice_count = lumen->cleansed != lumen->ct ? grid->nz : 0;
    g_autofree GArray **slice_runs = g_new(GArray *, slice_count);
    g_autofree GArray **slice_values = g_new(GArray *, slice_count);
#pragma omp parallel for schedule(dynamic, 8)
    for (int z = 0; z < slice_count; z++) {
        slice_runs[z] = g_array_new(false, false, sizeof(Run));
        slice_values[z] = g_array_new(false, false, sizeof(int16_t));
        for (int y = 0; y < grid->ny && !lumen->ct->missing[z]; y++)
            append_row_runs(lumen, ctc_grid_get_index(grid, 0, y, z), slice_runs[z], slice_values[z]);
    }
    g_autoptr(GArray) runs = ctc_concatenate_arrays(slice_runs, slice_count, sizeof(Run));
    g_autoptr(GArray) values = ctc_concatenate_arrays(slice_values, slice_count, sizeof(int16_t));
    return ctc_write_grid_file(path, "CTCC", grid, runs, values, error);
}
