/* Yao 2009, section 2: groups the wall points that pass a filter into clusters. */
#pragma once

#include "Engine/Candidates/wall_points.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 center_mm, outward;
    int point_count;
} CtcCluster;

/**
 * Clusters the connected CtcWallPoint elements of @wall whose value in @response is positive. @grid is the grid of
 * their voxel indices. Two peaks with a deep valley between them give separate clusters, so that a polyp is not merged
 * with the fold under it. Returns a new array of CtcCluster.
 */
[[nodiscard]] GArray *ctc_find_clusters(const GArray *wall, const float *response, const CtcGrid *grid);

G_END_DECLS
