/* The colon wall as a point cloud, with one point for each tissue voxel that is adjacent to the lumen. */
#pragma once

#include "Engine/Candidates/wall_band.h"
#include "Engine/Image/graph.h"

G_BEGIN_DECLS

typedef struct {
    size_t voxel;
    CtcVec3 point_mm, outward;
    float larger_curvature, smaller_curvature; /* in 1/mm; positive where tissue is convex */
} CtcWallPoint;

/**
 * Extracts the wall points of @band, which was made from @lumen, but for the slices that are flagged in @missing.
 * Returns a new array of CtcWallPoint, sorted by voxel index.
 */
[[nodiscard]] GArray *ctc_extract_wall_points(const CtcWallBand *band, const bool *missing, const CtcLumen *lumen);

/**
 * Builds the adjacency of @wall, whose CtcWallPoint elements are sorted by their voxel index in @grid.
 * Free the result with ctc_graph_free().
 */
[[nodiscard]] CtcGraph *ctc_wall_graph_new(const GArray *wall, const CtcGrid *grid);

G_END_DECLS
