/* Resamples tilted, oblique or unevenly spaced slices onto a regular grid. */
#pragma once

#include "Engine/Dicom/stack.h"

G_BEGIN_DECLS

/**
 * Returns a new volume on @grid. @images holds the slices of @stack from index @first on, in their stored
 * orientation, each from column 0 and row 0. No value is interpolated across a gap.
 */
[[nodiscard]] CtcVolume *ctc_stack_resample(const CtcStack *stack, int first, const CtcVolume *images,
                                            const CtcGrid *grid);

G_END_DECLS
