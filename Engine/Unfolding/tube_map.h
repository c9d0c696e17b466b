/* Parameterizes a tube over a cylinder of circumference 1. The first coordinate, x, runs along the tube, and the
 * second, y, around it. With y upward, the wall appears as it does from the lumen. */
#pragma once

#include "Engine/Unfolding/axial_profile.h"
#include "Engine/Unfolding/baselines.h"
#include "Engine/Unfolding/half_edge_mesh.h"
#include "Engine/Unfolding/laplace_solver.h"

G_BEGIN_DECLS

typedef struct {
    const CtcHalfEdgeMesh *mesh;  /* borrowed */
    CtcGraphHierarchy *hierarchy; /* of the mesh's vertices and edges */
    CtcBaseline *baselines;       /* per vertex */
    CtcVec2 *coordinates;         /* per vertex */
    int8_t *seam_crossings;       /* per half-edge: the whole turns to add to the difference in y along it */
    float min_x, max_x, area_mm2;
    bool is_end_closed[2];           /* the tube ends in a cap, and not in an opening */
    CtcAxialProfile *circumferences; /* in mm, in the member x of each value */
    /* CtcHalfEdgeMesh: copies of the side branches, such as the ileum, of which the map shows at most the tip. */
    GPtrArray *branches;
} CtcTubeMap;

/**
 * Returns the new map of the connected @mesh, which has no handles, from vertex @poles[0] to vertex @poles[1]. A pole
 * on a boundary stands for that whole boundary. At any other, this function cuts a slit into @mesh.
 */
[[nodiscard]] CtcTubeMap *ctc_tube_map_new(CtcHalfEdgeMesh *mesh, const guint poles[2]);
void ctc_tube_map_free(CtcTubeMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcTubeMap, ctc_tube_map_free)

/**
 * Writes the elements of @points, one per vertex of @map, at the corners of @triangle to @corners. It adds @turn for
 * each crossing of the seam, so that they are continuous.
 */
static inline void ctc_tube_map_unwrap_corners(const CtcTubeMap *map, const CtcVec2 *points, CtcVec2 turn,
                                               guint triangle, CtcVec2 corners[3])
{
    int turn_count = 0;
    for (guint corner = 0; corner < 3; corner++) {
        corners[corner] = points[map->mesh->origins[3 * triangle + corner]] + (float)turn_count * turn;
        turn_count += map->seam_crossings[3 * triangle + corner];
    }
}

/** Writes the coordinates in @map of the corners of @triangle, with a continuous y, to @corners. */
static inline void ctc_tube_map_get_corners(const CtcTubeMap *map, guint triangle, CtcVec2 corners[3])
{
    const CtcVec2 turn = {0, 1};
    ctc_tube_map_unwrap_corners(map, map->coordinates, turn, triangle, corners);
}

/** Returns the area of the triangle with @corners, which is negative if they are clockwise with y upward. */
static inline float ctc_compute_signed_area(const CtcVec2 corners[3])
{
    CtcVec2 first = corners[1] - corners[0], second = corners[2] - corners[0];
    return (first[0] * second[1] - first[1] * second[0]) / 2;
}

/** Writes to @corners a counter-clockwise triangle in mm that is congruent to @triangle of @mesh. */
void ctc_flatten_triangle(const CtcHalfEdgeMesh *mesh, guint triangle, CtcVec2 corners[3]);

G_END_DECLS
