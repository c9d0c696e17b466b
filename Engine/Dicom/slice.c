#include "Engine/Dicom/slice.h"

#include <string.h>

#include "Engine/Image/kernel.h"

CTC_VECTORIZED static void copy_row(int16_t *restrict to, ptrdiff_t stride, const int16_t *restrict from,
                                    ptrdiff_t count)
{
    if (stride == 1)
        memcpy(to, from, count * sizeof *from);
    else if (stride == -1) /* as a constant, the stride lets the loop vectorize */
        for (ptrdiff_t i = 0; i < count; i++)
            to[-i] = from[i];
    else
        for (ptrdiff_t i = 0; i < count; i++)
            to[i * stride] = from[i];
}

void ctc_slice_copy_to_grid(const CtcSlice *slice, const int16_t *hu, const CtcGrid *grid, int16_t *voxels)
{
    ptrdiff_t column_stride = ctc_grid_get_stride(grid, slice->row_direction),
              row_stride = ctc_grid_get_stride(grid, slice->column_direction);
    int16_t *first = voxels - MIN(column_stride, 0) * (slice->columns - 1) - MIN(row_stride, 0) * (slice->rows - 1);
    for (ptrdiff_t row = 0; row < slice->rows; row++)
        copy_row(first + row * row_stride, column_stride, hu + row * slice->columns, slice->columns);
}

GError *ctc_file_error_new(CtcErrorCode code, const char *path, const char *reason)
{
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *directory_name = g_filename_display_basename(parent);
    g_autofree char *name = g_filename_display_basename(path);
    return g_error_new(CTC_ERROR, code, "The file %s/%s %s.", directory_name, name, reason);
}
