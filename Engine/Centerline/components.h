/* Connected components of open bowel, separated wherever the lumen is constricted, each with its medial axis. */
#pragma once

#include "Engine/Centerline/downsampled_mask.h"
#include "Engine/Centerline/path.h"
#include "Engine/Lumen/body.h"

G_BEGIN_DECLS

/** Whether a component belongs to the colon, according to a reader's corrections. */
typedef enum : uint8_t {
    CTC_ASSIGNMENT_AUTOMATIC,
    CTC_ASSIGNMENT_INCLUDED,
    CTC_ASSIGNMENT_EXCLUDED,
} CtcAssignment;

typedef struct {
    CtcRegion *core;
    CtcPath *axis;         /* spheres CTC_DOWNSAMPLED_SPACING_MM apart; a single sphere in a round pocket */
    float tagged_fraction; /* of `axis`, where ctc_lumen_is_narrow_and_tagged() holds */
    CtcAssignment assignment;
} CtcComponent;

/** Where the lumen is separated, besides its constrictions. */
typedef struct {
    const CtcPath *cuts;        /* at each of these spheres */
    const CtcBody *bridge_body; /* unless nullptr, wherever ctc_lumen_may_be_bridge() holds in this body */
} CtcSeparation;

/**
 * Returns a new array that owns the CtcComponent objects of the downsampled @mask of @lumen, largest first, and labels
 * their cores CTC_DOWNSAMPLED_CORE. The lumen is also separated as @separation says.
 */
[[nodiscard]] GPtrArray *ctc_find_components(CtcMask *mask, const CtcLumen *lumen, CtcSeparation separation);

/** Returns the length of a component's @axis plus the radii at both ends. */
static inline float ctc_axis_get_length_mm(const CtcPath *axis)
{
    float ends_mm = ctc_path_get_sphere(axis, 0).radius_mm + ctc_path_get_sphere_from_end(axis, true, 0).radius_mm;
    return (axis->len - 1) * CTC_DOWNSAMPLED_SPACING_MM + ends_mm;
}

G_END_DECLS
