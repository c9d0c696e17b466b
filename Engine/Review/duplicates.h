/* Finds lesions that may be one polyp, which would then count twice. */
#pragma once

#include "Engine/Review/lesion_view.h"

G_BEGIN_DECLS

/**
 * Sets the suggested_join_id of each of @views (CtcLesionView) that is untouched and may be the same as a stored
 * lesion, and of the later of two accepted lesions that may be the same, unless a reader has declared them distinct.
 */
void ctc_suggest_joins(const GPtrArray *views);

/** Records in @lesion that @other, which must have a uid, is another lesion. */
void ctc_lesion_declare_distinct(CtcLesion *lesion, const CtcLesion *other);

G_END_DECLS
