#include "Engine/Rendering/plane.h"

#include "Engine/Image/kernel.h"

CTC_VECTORIZED static void interpolate_row(const CtcField *plane, float y, float *restrict row)
{
    CtcCell cell = ctc_grid_get_cell(&plane->grid, ctc_make_vec3(0, y, 0));
    const float *above = plane->values + cell.first_index, *below = above + cell.dy;
    int width = plane->grid.nx;
    for (int x = 0; x < width; x++)
        row[x] = ctc_interpolate_linear(above[x], below[x], cell.weights.y);
}

CTC_VECTORIZED static void sample_row(const float *restrict row, int width, float first_x, float step_x, int count,
                                      float *restrict samples)
{
    for (int i = 0; i < count; i++) {
        float x = ctc_clamp(first_x + i * step_x, 0, width - 1);
        int left = (int)x;
        samples[i] = ctc_interpolate_linear(row[left], row[left + 1], x - left);
    }
}

void ctc_plane_sample_row(const CtcField *plane, float first_x, float step_x, float y, int count, float *samples)
{
    /* The extra value is read with a weight of zero. */
    g_autofree float *row = g_new0(float, plane->grid.nx + 1);
    interpolate_row(plane, y, row);
    sample_row(row, plane->grid.nx, first_x, step_x, count, samples);
}
