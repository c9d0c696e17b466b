/* Applies a reader's Exclude and Include corrections to the components of the lumen. */
#pragma once

#include "Engine/Centerline/components.h"
#include "Engine/Model/centerline_correction.h"

G_BEGIN_DECLS

/** A correction applies to the bowel within this distance of its point. */
constexpr float CTC_CORRECTION_MAX_DISTANCE_MM = 10;

/**
 * Sets @gas_mm to the center of the voxel of cleansed gas in @lumen, searched or not, that is nearest to @point_mm.
 * Returns false if there is none within CTC_CORRECTION_MAX_DISTANCE_MM.
 */
[[nodiscard]] bool ctc_lumen_find_nearest_gas(const CtcLumen *lumen, CtcVec3 point_mm, CtcVec3 *gas_mm);

/**
 * Appends to @junctions the inscribed sphere of each opening through which the bowel that @corrections exclude from
 * @lumen joins wider bowel, given the @components of the downsampled @mask. Returns whether it appended any.
 */
bool ctc_find_excluded_junctions(const GArray *corrections, const GPtrArray *components, const CtcMask *mask,
                                 const CtcLumen *lumen, CtcPath *junctions);

/**
 * Sets the `assignment` of the @components, of the downsampled @mask of @lumen, that @corrections refer to, and moves
 * the included ones to the front. The largest component cannot be excluded.
 */
void ctc_assign_components(const GArray *corrections, GPtrArray *components, const CtcMask *mask,
                           const CtcLumen *lumen);

/** Returns whether @corrections include a point whose nearest sphere of @path has an index above @index. */
bool ctc_corrections_include_path_beyond(const GArray *corrections, const CtcPath *path, int index);

G_END_DECLS
