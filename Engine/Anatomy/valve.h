/* Detection of the ileocecal valve: fatty lips that protrude into the lumen, a little above the cecal pole. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

/**
 * Sets `has_valve` and `valve_mm` of @anatomy, whose caliber must be measured, from @lumen. Without fatty lips, the
 * valve is the junction with open ileum, if there is one; a protrusion without fat may be a tumor.
 */
void ctc_anatomy_locate_valve(CtcAnatomy *anatomy, const CtcLumen *lumen);

G_END_DECLS
