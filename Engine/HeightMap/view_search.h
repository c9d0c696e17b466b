/* Yao 2009, section 2.3: a coarse-to-fine search for the view direction, at 30, 10 and 5 degrees. */
#pragma once

#include "Engine/HeightMap/map_view.h"

G_BEGIN_DECLS

/**
 * Returns the view with the highest concentric index of the lesion of @diameter_mm at @center_mm. The view borrows
 * @clean, and is flattened for the colon at @location. Only directions within 60 degrees of the unit vector
 * @lumen_direction are tested.
 */
CtcMapView ctc_find_best_map_view(const CtcVolume *clean, const CtcLocation *location, CtcVec3 center_mm,
                                  float diameter_mm, CtcVec3 lumen_direction);

G_END_DECLS
