/* Narrow bowel that is filled with tagged fluid. It may be small bowel or dependent colon, so it is made a component
 * of its own where it is a dead end, and the chain search decides. */
#pragma once

#include "Engine/Centerline/path.h"
#include "Engine/Centerline/path_tree.h"
#include "Engine/Lumen/body.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/** Normal small bowel is under 30 mm wide, including its wall. */
constexpr int CTC_SMALL_BOWEL_MAX_RADIUS_MM = 14;
/** The open valve, or a hole in the wall between two loops, has a smaller radius. */
constexpr int CTC_OPENING_MAX_RADIUS_MM = 8;

/** Returns whether the inscribed @sphere of @lumen is as narrow as small bowel, and centered in tagged fluid. */
bool ctc_lumen_is_narrow_and_tagged(const CtcLumen *lumen, CtcSphere sphere);

/** Returns the fraction of the spheres of @path, from the valid index @from on, that are narrow and tagged in @lumen.
 */
float ctc_lumen_compute_tagged_fraction(const CtcLumen *lumen, const CtcPath *path, int from);

/**
 * Returns whether the inscribed @sphere of @lumen may be small bowel that joins the right colon to another segment:
 * it is tagged, constricted, and on the right side of @body.
 */
bool ctc_lumen_may_be_bridge(const CtcLumen *lumen, const CtcBody *body, CtcSphere sphere);

/**
 * Removes from @tree the long branches that begin at a constriction and are mostly narrow and tagged in @lumen, and
 * appends a new CtcRegion for each to @regions. The root is never removed.
 */
void ctc_path_tree_detach_tagged_branches(CtcPathTree *tree, const CtcLumen *lumen, GPtrArray *regions);

G_END_DECLS
