/* The height map of the whole wall: for each node, whether it lies on a lesion, and how high above the normal wall. */
#pragma once

#include "Engine/Learning/graph_network.h"
#include "Engine/WallMap/wall_mesh.h"
#include "Engine/WallMap/wall_outputs.h"

G_BEGIN_DECLS

constexpr int CTC_NO_NODE = -1;

typedef struct {
    float values[CTC_WALL_OUTPUT_COUNT];
} CtcWallEstimate;

typedef struct {
    CtcWallMesh *mesh;
    CtcWallEstimate *estimates; /* one per node */
    /* A spatial hash: each cell of cell_grid has a linked list of its nodes, which ends in CTC_NO_NODE. */
    CtcGrid cell_grid;
    int *first_nodes, *next_nodes;
} CtcWallMap;

/** Returns the new map that @network estimates for the wall of @pyramid. */
[[nodiscard]] CtcWallMap *ctc_wall_map_new(const CtcPyramid *pyramid, const CtcGraphNetwork *network);
void ctc_wall_map_free(CtcWallMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWallMap, ctc_wall_map_free)

/**
 * Returns the node of @map that is nearest to the wall point @point_mm and on its side of any fold, given its normal
 * @outward. Returns CTC_NO_NODE if there is none within about 2 mm.
 */
int ctc_wall_map_find_node(const CtcWallMap *map, CtcVec3 point_mm, CtcVec3 outward);

/** Returns the highest log odds of a lesion among the nodes of @map within @radius_mm of @point_mm, or -INFINITY. */
float ctc_wall_map_find_max_log_odds(const CtcWallMap *map, CtcVec3 point_mm, float radius_mm);

/** Returns the height of @node of @map, which must lie on a lesion, above where the wall would run without it. */
static inline float ctc_wall_map_get_height_mm(const CtcWallMap *map, guint node)
{
    constexpr float max_log_height = 4;
    return expm1f(ctc_clamp(map->estimates[node].values[CTC_WALL_OUTPUT_HEIGHT], 0, max_log_height));
}

G_END_DECLS
