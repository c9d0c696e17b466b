/* Applies a reader's Boundary corrections, and checks the outcome of all corrections. */
#pragma once

#include "Engine/Anatomy/anatomy.h"

G_BEGIN_DECLS

/** Moves the segment boundaries of the points of @anatomy as the corrections of its colon path require. */
void ctc_anatomy_move_boundaries(CtcAnatomy *anatomy);

/** Appends to @warnings a CtcWarning for each correction of @lumen that it and its @anatomy do not satisfy. */
void ctc_anatomy_check_corrections(const CtcAnatomy *anatomy, const CtcLumen *lumen, GArray *warnings);

G_END_DECLS
