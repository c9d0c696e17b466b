/* Second principal curvature flow (after van Wijk 2010). The wall recedes where it is convex in both principal
 * directions, which removes polyps and preserves folds. */
#pragma once

#include "Engine/Candidates/wall_points.h"

G_BEGIN_DECLS

/* How much attenuation the flow removed from each voxel near the wall. */
typedef struct CtcErosion CtcErosion;

/** Runs the flow on @band, starting at the CtcWallPoint elements of @wall, and returns its new erosion. Frees @band. */
[[nodiscard]] CtcErosion *ctc_run_curvature_flow(CtcWallBand *band, const GArray *wall);
void ctc_erosion_free(CtcErosion *erosion);

/** Returns how far the wall receded in @erosion at @point_mm, along its unit normal @outward. */
float ctc_compute_protrusion_mm(const CtcErosion *erosion, CtcVec3 point_mm, CtcVec3 outward);

G_END_DECLS
