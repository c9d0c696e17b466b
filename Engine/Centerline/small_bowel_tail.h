/* Detects that a path continues beyond the cecum into small bowel, through the valve or an unresolved wall. */
#pragma once

#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

/** Indices in a path. Both are -1 if it does not enter small bowel. */
typedef struct {
    int last_wide; /* the last sphere that has the caliber of colon */
    int neck;      /* the narrowest sphere of the junction */
} CtcTail;

/** Returns where the path of @colon_path, which must not be empty, enters small bowel in @lumen. */
CtcTail ctc_colon_path_find_small_bowel_tail(const CtcColonPath *colon_path, const CtcLumen *lumen);

G_END_DECLS
