#include "Engine/Rendering/label_rows.h"

#include "Engine/Image/kernel.h"

CTC_VECTORIZED static void merge_rows(uint8_t *restrict merged, const uint8_t *restrict rows, int width, int row_count)
{
    for (int y = 0; y < row_count; y++)
        for (int x = 0; x < width; x++)
            merged[x] |= rows[(ptrdiff_t)y * width + x];
}

uint8_t *ctc_merge_label_rows(const uint8_t *labels, const CtcGrid *grid, CtcBox box)
{
    uint8_t *merged = g_new0(uint8_t, grid->nx);
    for (int z = box.low[2]; z < box.high[2]; z++)
        merge_rows(merged, labels + ctc_grid_get_index(grid, 0, box.low[1], z), grid->nx, box.high[1] - box.low[1]);
    return merged;
}

uint8_t ctc_merge_labels(const uint8_t *row, CtcBox box)
{
    uint8_t merged = 0;
    for (int x = box.low[0]; x < box.high[0]; x++)
        merged |= row[x];
    return merged;
}
