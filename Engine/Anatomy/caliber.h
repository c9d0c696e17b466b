/* The patency and radius of the lumen at each centerline point. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

/** Sets `patency` and `radius_mm` of the points of @anatomy from @lumen. They need `point_mm` and `direction`. */
void ctc_anatomy_measure_caliber(CtcAnatomy *anatomy, const CtcLumen *lumen);

/**
 * Returns the distance from @from_mm along @direction to the wall of the cleansed @lumen, at most @limit_mm; 0 if
 * @from_mm is outside the lumen.
 */
float ctc_lumen_cast_ray(const CtcLumen *lumen, CtcVec3 from_mm, CtcVec3 direction, float limit_mm);

/** Returns whether @lumen extends from @point_mm, roughly along z, to an end of the scanned range. */
bool ctc_lumen_reaches_scan_end(const CtcLumen *lumen, CtcVec3 point_mm);

G_END_DECLS
