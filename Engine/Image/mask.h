/* A volume of 8-bit labels, and operations on its regions. No function checks bounds: callers keep a border with a
 * label that they never grow into. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

constexpr int CTC_FACE_COUNT = 6;

typedef struct {
    CtcGrid grid;
    uint8_t *labels;
    int face_offsets[CTC_FACE_COUNT]; /* index offsets of the 6-connected neighbors */
} CtcMask;

/** An array of linear voxel indices (uint32_t). */
typedef GArray CtcRegion;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcRegion, g_array_unref)

/** Returns a new mask of zeros on @grid. */
[[nodiscard]] CtcMask *ctc_mask_new(const CtcGrid *grid);
void ctc_mask_free(CtcMask *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcMask, ctc_mask_free)

/** Returns a new, empty region; release it with g_array_unref(). */
[[nodiscard]] CtcRegion *ctc_region_new(void);

/** Returns the voxel index at position @i of @region. */
static inline uint32_t ctc_region_get_voxel(const CtcRegion *region, size_t i)
{
    return ((const uint32_t *)(const void *)region->data)[i];
}

/** Returns a new region of all voxels of @mask that have @label, in ascending order. */
[[nodiscard]] CtcRegion *ctc_mask_find_voxels(const CtcMask *mask, uint8_t label);

/**
 * Finds the next 6-connected region of @label in @mask from index @cursor on, relabels it as @new_label, and
 * advances @cursor. Returns the new region, or nullptr if there is none.
 */
[[nodiscard]] CtcRegion *ctc_mask_find_next_region(CtcMask *mask, size_t *cursor, uint8_t label, uint8_t new_label);

/** Sets the voxels of @region in @mask to @label. */
void ctc_mask_fill_region(CtcMask *mask, const CtcRegion *region, uint8_t label);

/** Returns the number of voxel faces of @region that adjoin a voxel of @mask with @label. */
size_t ctc_mask_count_contacts(const CtcMask *mask, const CtcRegion *region, uint8_t label);

/**
 * Propagates the labels of @front into the voxels of @mask that have @target_label, for at most @steps layers, and
 * appends those voxels to @front.
 */
void ctc_mask_dilate_region(CtcMask *mask, CtcRegion *front, uint8_t target_label, int steps);

/** Returns the bounding box in @grid of @region, which must not be empty. */
CtcBox ctc_region_get_bounding_box(const CtcRegion *region, const CtcGrid *grid);

G_END_DECLS
