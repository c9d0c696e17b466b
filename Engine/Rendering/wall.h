/* The wall as every view shows it: the mesh, the ray-cast images and the exports. The detector does not use it. */
#pragma once

#include "Engine/Image/mask.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/* Bits of the labels of CtcWall.mask. A label is 0 outside the lumen; its other bits are unspecified. */
enum : uint8_t {
    CTC_WALL_MASK_LUMEN = 0x80,       /* the searched lumen; never set on the border of the grid */
    CTC_WALL_MASK_ABOVE_FLUID = 0x40, /* lumen that adjoins the level of untagged fluid */
};

typedef struct {
    const CtcLumen *lumen; /* borrowed */
    CtcVolume *field;      /* the cleansed volume with its thin folds restored; the wall is at CTC_WALL_HU */
    CtcMask *mask;
    bool owns_field;
} CtcWall;

/**
 * Returns the new wall of @lumen, which must outlive it. Untagged fluid is marked perpendicular to the gravity of its
 * tagged pools or, without any, to @gravity, in the coordinates of the images. @gravity may be nullptr or zero.
 */
[[nodiscard]] CtcWall *ctc_wall_new(const CtcLumen *lumen, const CtcVec3 *gravity);

/**
 * As ctc_wall_new() on @lumen and @gravity, but without the memory and time for a copy: its `cleansed` becomes the
 * wall's `field`, and replaces its `ct`. Neither is then fit for detection, measurement or a view of the scan.
 */
[[nodiscard]] CtcWall *ctc_wall_new_in_place(CtcLumen *lumen, const CtcVec3 *gravity);

void ctc_wall_free(CtcWall *wall);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWall, ctc_wall_free)

/** Returns whether @point_mm, on the surface of @wall with the unit @normal, is on the level of untagged fluid. */
static inline bool ctc_wall_is_untagged_fluid(const CtcWall *wall, CtcVec3 point_mm, CtcVec3 normal)
{
    CtcVec3 above_mm = ctc_vec3_add_scaled(point_mm, normal, CTC_WORKING_SPACING_MM / 2);
    return wall->mask->labels[ctc_grid_find_nearest_index(&wall->mask->grid, above_mm)] & CTC_WALL_MASK_ABOVE_FLUID;
}

G_END_DECLS
