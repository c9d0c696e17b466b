/* The longest medial path of a connected region. */
#pragma once

#include "Engine/Centerline/path.h"
#include "Engine/Centerline/path_tree.h"

G_BEGIN_DECLS

/**
 * Returns a new path of spheres one voxel apart, between the last inscribed spheres at the two ends of the region of
 * @tree. A round pocket gives a single sphere.
 */
[[nodiscard]] CtcPath *ctc_path_tree_trace_axis(const CtcPathTree *tree);

G_END_DECLS
