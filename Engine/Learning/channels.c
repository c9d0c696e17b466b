#include "Engine/Learning/channels.h"

#include "Engine/Image/kernel.h"

typedef float Vector __attribute__((vector_size(32), aligned(4), may_alias));
constexpr int VECTORS_PER_ROW = sizeof(CtcChannels) / sizeof(Vector);
/* The sums of this many rows stay in 16 vector registers, beside the operands. */
constexpr int BLOCK_ROWS = 2;

G_ALWAYS_INLINE static inline void multiply_add_block(CtcChannels *sums, int row_count, CtcMatrixView left,
                                                      const CtcChannels *right, size_t inner_count)
{
    Vector block[BLOCK_ROWS][VECTORS_PER_ROW] = {};
    for (size_t k = 0; k < inner_count; k++) {
#pragma GCC unroll 4
        for (int row = 0; row < row_count; row++)
#pragma GCC unroll 4
            for (int v = 0; v < VECTORS_PER_ROW; v++)
                block[row][v] +=
                    left.values[row * left.row_stride + k * left.column_stride] * ((const Vector *)&right[k])[v];
    }
#pragma GCC unroll 4
    for (int row = 0; row < row_count; row++)
#pragma GCC unroll 4
        for (int v = 0; v < VECTORS_PER_ROW; v++)
            ((Vector *)&sums[row])[v] += block[row][v];
}

CTC_VECTORIZED void ctc_channels_multiply_add(CtcChannels *sums, size_t row_count, CtcMatrixView left,
                                              const CtcChannels *right, size_t inner_count)
{
    size_t row = 0;
    for (; row + BLOCK_ROWS <= row_count; row += BLOCK_ROWS, left.values += BLOCK_ROWS * left.row_stride)
        multiply_add_block(sums + row, BLOCK_ROWS, left, right, inner_count);
    for (; row < row_count; row++, left.values += left.row_stride)
        multiply_add_block(sums + row, 1, left, right, inner_count);
}

CTC_VECTORIZED void ctc_channels_average_neighbors(CtcChannels *means, const CtcChannels *channels,
                                                   const CtcGraph *graph, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        guint start = graph->offsets[first + i], end = graph->offsets[first + i + 1];
        Vector sum[VECTORS_PER_ROW] = {};
        for (guint k = start; k < end; k++) {
#pragma GCC unroll 4
            for (int v = 0; v < VECTORS_PER_ROW; v++)
                sum[v] += ((const Vector *)&channels[graph->neighbors[k]])[v];
        }
#pragma GCC unroll 4
        for (int v = 0; v < VECTORS_PER_ROW; v++)
            ((Vector *)&means[i])[v] = sum[v] * (1.0f / (float)MAX(end - start, 1));
    }
}
