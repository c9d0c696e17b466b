/* Small gas bubbles inside tissue, the sign of stool. They are found in the scan's original voxels, because resampling
 * and smoothing blur them into the noise. */
#pragma once

#include "Engine/Image/slice_source.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 point_mm;
    float contrast_hu; /* how much darker it is than its surround, less that surround's noise */
} CtcBubble;

typedef struct {
    const CtcSliceSource *scan;
    CtcVec3 low, high;      /* the searched box, in voxel coordinates of `scan` */
    GArray **slice_bubbles; /* owned; one for each slice of `scan` */
} CtcBubbleSearch;

/**
 * Initializes @search for the part of @scan within the extent of @region. Returns the visitor that must receive each
 * slice in that part once.
 */
CtcSliceVisitor ctc_bubble_search_init(CtcBubbleSearch *search, const CtcSliceSource *scan, const CtcGrid *region);

/** Frees what @search owns, and returns a new array with a CtcBubble for each voxel of a bubble. */
[[nodiscard]] GArray *ctc_bubble_search_finish(CtcBubbleSearch *search);

/** Returns the result of a search of @region in a @scan that is in memory. */
[[nodiscard]] GArray *ctc_find_bubbles(const CtcVolume *scan, const CtcGrid *region);

G_END_DECLS
