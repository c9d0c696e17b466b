/* Detection of untagged fluid, which hides the wall beneath it and differs from wall only by its horizontal surface. */
#pragma once

#include "Engine/Anatomy/anatomy.h"

G_BEGIN_DECLS

/**
 * Sets `gravity` of @anatomy and `under_untagged_fraction` of its points from @lumen. The caliber must be measured.
 */
void ctc_anatomy_measure_untagged_fluid(CtcAnatomy *anatomy, const CtcLumen *lumen);

/** Returns whether @surface_mm, on the surface of @lumen, is perpendicular to @gravity and has water beneath it. */
bool ctc_lumen_is_untagged_level(const CtcLumen *lumen, CtcVec3 surface_mm, CtcVec3 gravity);

G_END_DECLS
