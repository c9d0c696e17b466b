/* Detection of the rectal tube. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

/** Sets `tube_mm` and `tube_point_count` of @anatomy, which needs its `points`, from @lumen. */
void ctc_anatomy_locate_rectal_tube(CtcAnatomy *anatomy, const CtcLumen *lumen);

G_END_DECLS
