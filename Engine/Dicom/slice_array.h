/* GArrays of CtcSlice, and their orders. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

/* Slices closer than this have the same location. */
constexpr float CTC_LOCATION_TOLERANCE_MM = 0.05f;
/* A group of fewer images is not a separate scan if the series has a longer stack. */
constexpr int CTC_MIN_SCAN_SLICES = 8;

/** Returns a new, empty GArray of CtcSlice. Release it with g_array_unref(). */
[[nodiscard]] GArray *ctc_slices_new(void);

/** Returns element @index of @slices, which owns it. */
static inline CtcSlice *ctc_slices_get_element(const GArray *slices, size_t index)
{
    return &g_array_index(slices, CtcSlice, index);
}

/**
 * Orders the slices @first and @second by instance number, which approximates acquisition order. The UID makes it
 * independent of file order.
 */
int ctc_slices_compare_numbers(const void *first, const void *second);

/** Orders the slices @first and @second by location, and then as ctc_slices_compare_numbers(). */
int ctc_slices_compare_locations(const void *first, const void *second);

/**
 * Returns whether element @index of @slices, which are sorted by location, has the location of the element before it.
 * It is false if either does not exist.
 */
bool ctc_slices_repeat_location(const GArray *slices, int index);

/** Returns the number of elements of @slices for which ctc_slices_repeat_location() is true. */
guint ctc_slices_count_repeated_locations(const GArray *slices);

G_END_DECLS
