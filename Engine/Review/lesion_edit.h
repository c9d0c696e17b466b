/* Applies what a reader enters for a lesion. */
#pragma once

#include "Engine/Review/lesion.h"

G_BEGIN_DECLS

/**
 * Applies @edit to the corrections of @lesion, and keeps its site consistent: a new flexure that the segment does not
 * adjoin sets the segment to Transverse, and a new segment that the flexure does not adjoin removes the flexure. Fails
 * with CTC_REVIEW_ERROR_INVALID, and changes nothing, if @edit itself has such a pair.
 */
[[nodiscard]] bool ctc_lesion_apply_edit(CtcLesion *lesion, const CtcCorrectionEdit *edit, GError **error);

G_END_DECLS
