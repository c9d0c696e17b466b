/* The height of each wall node above the local baseline of the wall, at several scales. */
#pragma once

#include "Engine/WallMap/wall_mesh.h"

G_BEGIN_DECLS

/* The baselines are Gaussian means along the wall, with sigmas of about 2, 3, 5 and 9 mm. */
constexpr int CTC_BASELINE_SCALE_COUNT = 4;

typedef struct {
    float above_plane_mm;  /* above the baseline's centroid, along the node's normal */
    float above_curved_mm; /* above a baseline that has the wall's curvature: 0 on any sphere or cylinder */
    float flatness; /* the cosine between the node's normal and the baseline's mean normal, times that mean's length */
} CtcBaselineHeight;

typedef struct {
    CtcBaselineHeight scales[CTC_BASELINE_SCALE_COUNT];
} CtcBaselineHeights;

/** Returns a new array with the heights of each node of @mesh at the first @scale_count scales. Free it with g_free().
 */
[[nodiscard]] CtcBaselineHeights *ctc_wall_mesh_compute_heights(const CtcWallMesh *mesh, int scale_count);

G_END_DECLS
