/* The vector of values that a graph network holds at each node, and the kernels on arrays of them. Every sum has a
 * fixed order, so the results are the same on any CPU and with any thread count. */
#pragma once

#include "Engine/Image/graph.h"

G_BEGIN_DECLS

constexpr int CTC_CHANNEL_COUNT = 32;

typedef struct {
    float values[CTC_CHANNEL_COUNT];
} CtcChannels;

/* A matrix of scalars: element (row, column) is values[row * row_stride + column * column_stride]. */
typedef struct {
    const float *values;
    size_t row_stride, column_stride;
} CtcMatrixView;

/** Adds the product of @left, of @row_count by @inner_count, and the @inner_count rows of @right to the rows of @sums.
 */
void ctc_channels_multiply_add(CtcChannels *sums, size_t row_count, CtcMatrixView left, const CtcChannels *right,
                               size_t inner_count);

/** Sets @means[i] to the mean of @channels over the neighbors of node @first + i of @graph, for i below @count. */
void ctc_channels_average_neighbors(CtcChannels *means, const CtcChannels *channels, const CtcGraph *graph,
                                    size_t first, size_t count);

/** Adds @factor times @addend to @sum. */
G_ALWAYS_INLINE static inline void ctc_channels_add_scaled(CtcChannels *__restrict sum,
                                                           const CtcChannels *__restrict addend, float factor)
{
    for (int c = 0; c < CTC_CHANNEL_COUNT; c++)
        sum->values[c] += factor * addend->values[c];
}

G_END_DECLS
