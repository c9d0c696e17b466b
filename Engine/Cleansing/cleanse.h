/* Electronic cleansing: replaces tagged fluid with gas, so that the submerged wall is searched like any other. */
#pragma once

#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/**
 * Cleanses @lumen, a whole colon or a small neighborhood. It needs `ct`, and `labels` with CTC_LUMEN_GAS on the
 * initial gas. Sets `cleansed`, `gravity` and `tagging_hu`, and labels the tagged fluid connected to that gas and
 * small gas pockets trapped behind the fluid. Only voxels below CTC_WALL_HU in `cleansed` keep a label. Without a
 * tagged pool, `cleansed` is `ct` itself.
 */
void ctc_lumen_cleanse(CtcLumen *lumen);

G_END_DECLS
