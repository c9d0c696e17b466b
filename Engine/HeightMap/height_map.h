/* Yao 2009: the height field of the wall around a proposal, viewed from the direction with the highest concentric
 * index. */
#pragma once

#include "Engine/Candidates/profile.h"

G_BEGIN_DECLS

constexpr int CTC_MAP_SIDE_PIXELS = 128;

/* Positions are in the map's frame, in millimeters: x along u, y along v, and z is the flattened height. */
typedef struct {
    CtcFrame frame; /* the origin is the map's center, on the wall; the normal points at the viewer */
    float side_mm;
    float height_mm[CTC_MAP_SIDE_PIXELS][CTC_MAP_SIDE_PIXELS]; /* [v][u] */
    CtcVec3 tip;
    CtcVec3 necks[CTC_DIRECTION_COUNT];
} CtcHeightMap;

/** Returns the grid of the pixels of @map, in its frame. */
static inline CtcGrid ctc_height_map_get_grid(const CtcHeightMap *map)
{
    float pixel_mm = map->side_mm / CTC_MAP_SIDE_PIXELS, origin_mm = (pixel_mm - map->side_mm) / 2;
    CtcGrid grid = {CTC_MAP_SIDE_PIXELS, CTC_MAP_SIDE_PIXELS, 1, {origin_mm, origin_mm, 0}, {pixel_mm, pixel_mm, 1}};
    return grid;
}

G_END_DECLS
