/* The lumen mask at half resolution, which suffices for path tracing at an eighth of the cost. */
#pragma once

#include "Engine/Image/mask.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/* Each voxel covers 2 x 2 x 2 lumen voxels. */
constexpr float CTC_DOWNSAMPLED_SPACING_MM = 2 * CTC_WORKING_SPACING_MM;

typedef enum : uint8_t {
    CTC_DOWNSAMPLED_WALL,
    CTC_DOWNSAMPLED_BORDER,  /* the border of the grid */
    CTC_DOWNSAMPLED_MISSING, /* in a slice that was not scanned */
    CTC_DOWNSAMPLED_PARTIAL, /* partly lumen, or lumen in which a thick slice has blurred a wall */
    CTC_DOWNSAMPLED_FULL,    /* entirely lumen, so even the thinnest wall separates two such voxels */
    CTC_DOWNSAMPLED_CORE,    /* full, and wide enough to count as open bowel */
    CTC_DOWNSAMPLED_LABEL_COUNT,
} CtcDownsampledLabel;

/** Returns a new mask of CtcDownsampledLabel for @lumen, without any CTC_DOWNSAMPLED_CORE. */
[[nodiscard]] CtcMask *ctc_downsampled_mask_new(const CtcLumen *lumen);

/** Clears the labels of the voxels of @lumen that @region of its downsampled @mask covers. */
void ctc_downsampled_mask_erase_lumen(const CtcMask *mask, const CtcRegion *region, CtcLumen *lumen);

/** Returns the label of the voxel of @mask nearest to @point_mm. */
static inline uint8_t ctc_downsampled_mask_get_label(const CtcMask *mask, CtcVec3 point_mm)
{
    return mask->labels[ctc_grid_find_nearest_index(&mask->grid, point_mm)];
}

G_END_DECLS
