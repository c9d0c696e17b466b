/* The steps of ctc_wall_new(), in order. */
#pragma once

#include "Engine/Rendering/wall.h"
#include "Engine/Rendering/wall_slabs.h"

G_BEGIN_DECLS

/* The labels of CtcWall.mask between the first two steps. */
enum : uint8_t {
    CTC_WALL_SOLID,
    CTC_WALL_CLEAR,   /* lumen whose attenuation is that of gas */
    CTC_WALL_PARTIAL, /* other lumen: partial volume, or an artifact */
};

/**
 * Changes `field` of @wall, the cleansed volume, such that folds that are thinner than the scan's blur reach
 * CTC_WALL_HU, and sets `mask`, which is zero, to the labels above. Returns a new set, the band, that includes all
 * partial voxels, with their former attenuation.
 */
[[nodiscard]] CtcWallSlabs *ctc_wall_enhance_folds(CtcWall *wall);

/** Sets CTC_WALL_MASK_LUMEN in @mask, such that the lumen has no handle through a small hole in @band. */
void ctc_wall_grow_lumen(CtcMask *mask, const CtcWallSlabs *band);

/** Makes the surface of the lumen in `mask` of @wall a manifold within @band, and adjusts `field` to it. */
void ctc_wall_close_holes(CtcWall *wall, const CtcWallSlabs *band);

/** Sets CTC_WALL_MASK_ABOVE_FLUID in `mask` of @wall. @band is as above, and @gravity is along an axis. */
void ctc_wall_mark_untagged_fluid(CtcWall *wall, const CtcWallSlabs *band, CtcVec3 gravity);

G_END_DECLS
