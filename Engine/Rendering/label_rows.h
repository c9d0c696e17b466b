/* Tests many 8-bit labels at once, so that loops over a volume visit only the voxels that matter. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "Engine/Image/grid.h"

G_BEGIN_DECLS

/** A word with 1 in each of its bytes. */
constexpr uint64_t CTC_EACH_BYTE = 0x0101010101010101;

/** Returns 8 bits, of which bit i is set if byte i of @word has @label_bit, a power of 2. */
static inline unsigned ctc_pack_label_word(uint64_t word, uint8_t label_bit)
{
    /* The product gathers the lowest bit of each byte in the top byte. */
    return (word >> __builtin_ctz(label_bit) & CTC_EACH_BYTE) * 0x0102040810204080 >> 56;
}

/** Returns a word in which bit i is set if @labels[i] has @label_bit, a power of 2. @count is at most 64. */
static inline uint64_t ctc_pack_label_row(const uint8_t *labels, int count, uint8_t label_bit)
{
    uint64_t bits = 0;
    int i = 0;
    for (uint64_t word; i + (int)sizeof word <= count; i += sizeof word) {
        memcpy(&word, labels + i, sizeof word);
        bits |= (uint64_t)ctc_pack_label_word(word, label_bit) << i;
    }
    for (; i < count; i++)
        bits |= (uint64_t)((labels[i] & label_bit) != 0) << i;
    return bits;
}

/**
 * Returns a new row of `nx` labels: the bitwise OR of all rows of @labels, on @grid, within the y and z ranges of @box,
 * which must lie within @grid. Free it with g_free().
 */
[[nodiscard]] uint8_t *ctc_merge_label_rows(const uint8_t *labels, const CtcGrid *grid, CtcBox box);

/** Returns the bitwise OR of the labels of @row within the x range of @box. */
uint8_t ctc_merge_labels(const uint8_t *row, CtcBox box);

G_END_DECLS
