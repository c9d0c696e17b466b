/* The smooth wall around each vertex. It depends only on the mesh, and not on how that is laid flat. */
#pragma once

#include "Engine/Unfolding/graph_hierarchy.h"
#include "Engine/Unfolding/half_edge_mesh.h"

G_BEGIN_DECLS

/** The mean normal of the surrounding wall, not normalized, and in element 3 the height above that wall in mm. */
typedef float CtcBaseline __attribute__((vector_size(16), aligned(4)));

/** Returns a new array with the baseline of each vertex of @mesh, whose graph has @hierarchy. Free it with g_free(). */
[[nodiscard]] CtcBaseline *ctc_compute_baselines(const CtcHalfEdgeMesh *mesh, const CtcGraphHierarchy *hierarchy);

G_END_DECLS
