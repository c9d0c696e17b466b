/* Turns the map of a measured lesion into heights above the wall as it would run without that lesion. */
#pragma once

#include "Engine/HeightMap/height_map.h"

G_BEGIN_DECLS

/**
 * Subtracts from @map a smooth baseline that passes through its necks, and @height_mm below its tip. The necks are then
 * at height 0, and the tip at @height_mm. A neck under an overhang first moves out to where the map falls to the
 * wall, within @diameter_mm of the tip.
 */
void ctc_height_map_subtract_baseline(CtcHeightMap *map, float height_mm, float diameter_mm);

G_END_DECLS
