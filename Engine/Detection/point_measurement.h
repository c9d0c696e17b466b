/* Measures one lesion that a reader selects by a point. */
#pragma once

#include "Engine/Detection/finding.h"
#include "Engine/Detection/model.h"

G_BEGIN_DECLS

/**
 * Measures with @model the lesion in @lumen whose surface or interior contains @point_mm, even if it is not marked.
 * Returns a new finding. Returns nullptr if there is none, and sets @error to a message that says what is at the point.
 */
[[nodiscard]] CtcFinding *ctc_measure_lesion_at(const CtcLumen *lumen, const CtcModel *model, CtcVec3 point_mm,
                                                GError **error);

/**
 * Finds in @lumen, with @model, the segmentation that best reproduces an earlier measurement with @center_mm and
 * @diameter_mm, for rendering. Returns a new finding, or nullptr with @error set if none is similar.
 */
[[nodiscard]] CtcFinding *ctc_find_known_lesion(const CtcLumen *lumen, const CtcModel *model, CtcVec3 center_mm,
                                                float diameter_mm, GError **error);

G_END_DECLS
