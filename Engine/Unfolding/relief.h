/* The appearance of the wall. It comes from the shape in 3D, so a polyp is shaded as a dome however it is laid flat. */
#pragma once

#include "Engine/Unfolding/tube_map.h"

G_BEGIN_DECLS

typedef struct {
    float brightness; /* from 0 to 1 */
    float height_mm;  /* above the baseline of the wall, as in Engine/WallMap/baseline.h */
    float depth_mm;   /* the distance from the tube's axis: where the map overlaps, the smaller one is in front */
} CtcRelief;

/** Returns a new array with the relief of each vertex of @map, whose tube has the @axis. Free it with g_free(). */
[[nodiscard]] CtcRelief *ctc_compute_relief(const CtcTubeMap *map, const CtcAxialProfile *axis);

G_END_DECLS
