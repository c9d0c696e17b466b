/* The 3 x 3 x 3 labels around a voxel of the wall's mask, as the bits of one word. */
#pragma once

#include <string.h>

#include "Engine/Image/mask.h"

/** Has the bit x + 3 y + 9 z for each voxel of the cube. */
typedef uint32_t CtcNeighborhood;
constexpr int CTC_NEIGHBOR_COUNT = 27;

/** Sets @offsets to the index offset in @grid of each bit of a CtcNeighborhood. */
static inline void ctc_compute_neighbor_offsets(const CtcGrid *grid, int offsets[CTC_NEIGHBOR_COUNT])
{
    for (int i = 0; i < CTC_NEIGHBOR_COUNT; i++)
        offsets[i] = i % 3 - 1 + grid->nx * (i / 3 % 3 - 1 + grid->ny * (i / 9 - 1));
}

/** Returns the neighbors of @label, at @offsets, that have @label_bit. It reads one byte beyond the last neighbor. */
static inline CtcNeighborhood ctc_read_neighborhood(const uint8_t *label, const int offsets[CTC_NEIGHBOR_COUNT],
                                                    uint8_t label_bit)
{
    CtcNeighborhood neighborhood = 0;
#pragma GCC unroll 9
    for (int i = 0; i < CTC_NEIGHBOR_COUNT; i += 3) {
        uint32_t row;
        memcpy(&row, label + offsets[i], sizeof row);
        /* The product moves the bits of the first three bytes next to each other, 14 bits above the first. */
        neighborhood |= ((row & 0x010101U * label_bit) * 0x4081U >> (14 + __builtin_ctz(label_bit)) & 7) << i;
    }
    return neighborhood;
}

/** Starts to fetch the neighbors of @label, at @offsets, from memory. */
G_ALWAYS_INLINE static inline void ctc_prefetch_neighborhood(const uint8_t *label,
                                                             const int offsets[CTC_NEIGHBOR_COUNT])
{
#pragma GCC unroll 9
    for (int i = 1; i < CTC_NEIGHBOR_COUNT; i += 3)
        __builtin_prefetch(label + offsets[i]);
}
