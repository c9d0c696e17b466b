/* Classifies the voxels around a point. */
#pragma once

#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

typedef struct {
    bool has_tissue, has_lumen;
    bool has_other_gas; /* outside air or lung */
} CtcLumenContents;

/** Returns which classes occur in @lumen within @radius_mm of @point_mm. All are false outside its grid. */
CtcLumenContents ctc_lumen_find_contents(const CtcLumen *lumen, CtcVec3 point_mm, float radius_mm);

G_END_DECLS
