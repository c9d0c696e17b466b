/* Converts masks to labels with a point and a diameter. */
#pragma once

#include "Engine/Labels/labels.h"

G_BEGIN_DECLS

/**
 * Appends to @labels a label for each lesion in the mask of @label, or a negative one if the mask is empty. Each
 * connected component of each value is one lesion, unless @label has a lesion's name or diameter. Returns false with
 * @error set, and appends nothing, if the mask is unreadable or is not one of lesions.
 */
[[nodiscard]] bool ctc_labels_append_mask(GArray *labels, const CtcLabel *label, GError **error);

G_END_DECLS
