/* Assigns each triangle of the wall to a sample of the centerline. */
#pragma once

#include "Engine/Model/centerline.h"
#include "Engine/Unfolding/half_edge_mesh.h"

G_BEGIN_DECLS

/**
 * Returns a new array with the index of a sample of @centerline for each triangle of @mesh, or CTC_NO_INDEX in a
 * component that @centerline does not pass through. Free it with g_free().
 */
[[nodiscard]] guint *ctc_label_wall(const CtcHalfEdgeMesh *mesh, const CtcStoredCenterline *centerline);

/**
 * Cuts @mesh where the @labels of adjacent triangles are far apart along @centerline, as at a hole between two loops of
 * colon that touch. Such a hole is a shortcut past all the colon between them.
 */
void ctc_separate_loops(CtcHalfEdgeMesh *mesh, const guint *labels, const CtcStoredCenterline *centerline);

G_END_DECLS
