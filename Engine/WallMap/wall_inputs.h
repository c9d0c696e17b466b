/* What the wall network sees at each node: its height above the baseline, its curvature, and the tissue, coat and gas
 * beneath it. Each input has a physical meaning, and none is the node's position. */
#pragma once

#include "Engine/Learning/graph_network.h"
#include "Engine/WallMap/wall_mesh.h"

G_BEGIN_DECLS

/** Returns a new array with the inputs of each node of @mesh, which was built from @pyramid. Free it with g_free(). */
[[nodiscard]] CtcNetworkInput *ctc_wall_mesh_compute_inputs(const CtcWallMesh *mesh, const CtcPyramid *pyramid);

G_END_DECLS
