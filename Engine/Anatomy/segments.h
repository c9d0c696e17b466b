/* The boundaries of the six segments, and the distension and coverage of each. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

/** Sets `segment` of each point of @anatomy, whose caliber must be measured, and computes `segments` from @lumen. */
void ctc_anatomy_assign_segments(CtcAnatomy *anatomy, const CtcLumen *lumen);

G_END_DECLS
