/* Removes the handles of the wall. A hole through a thin fold joins its two sides, so they could not be laid flat. */
#pragma once

#include "Engine/Unfolding/half_edge_mesh.h"

G_BEGIN_DECLS

/** Cuts each handle of @mesh along a short loop of edges, and removes no triangle. Returns the number of cuts. */
guint ctc_half_edge_mesh_cut_handles(CtcHalfEdgeMesh *mesh);

G_END_DECLS
