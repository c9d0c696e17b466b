/* The colon wall as a graph with a node about every 2 mm. Unlike a coarser volume, it retains thin folds. */
#pragma once

#include "Engine/Candidates/pyramid.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 point_mm, outward;
    float larger_curvature, smaller_curvature; /* as in CtcWallPoint */
    float area_mm2;
} CtcWallNode;

typedef struct {
    CtcGraph *graph;
    CtcWallNode *nodes; /* in nearly ascending order of z */
} CtcWallMesh;

/** Returns a new mesh that aggregates the finest wall points of @pyramid. */
[[nodiscard]] CtcWallMesh *ctc_wall_mesh_new(const CtcPyramid *pyramid);
void ctc_wall_mesh_free(CtcWallMesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWallMesh, ctc_wall_mesh_free)

G_END_DECLS
