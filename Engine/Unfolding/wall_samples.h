/* Samples the wall at equal areas, so that a fraction of the samples is a fraction of the area. */
#pragma once

#include "Engine/Unfolding/half_edge_mesh.h"
#include "Engine/Unfolding/unfolding.h"

G_BEGIN_DECLS

constexpr float CTC_WALL_SAMPLE_AREA_MM2 = 8;

/**
 * Returns a new array of CtcWallSample, each the centroid of a triangle of @mesh, that are not yet in any image. Sets
 * the element of @sample_indices of each such triangle to its sample's index. The level of untagged fluid is not wall.
 */
[[nodiscard]] GArray *ctc_sample_wall(const CtcHalfEdgeMesh *mesh, guint *sample_indices);

G_END_DECLS
