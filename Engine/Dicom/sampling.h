/* Compares the orientation, matrix and pixel spacing of slices, with tolerances for the rounding in their headers. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

/** Returns whether the planes of @a and @b are parallel. */
bool ctc_slices_are_parallel(const CtcSlice *a, const CtcSlice *b);

/** Returns whether @a and @b have the same matrix, pixel spacing and orientation. */
bool ctc_slices_have_same_sampling(const CtcSlice *a, const CtcSlice *b);

/** Returns whether @a and @b have the same Frame of Reference UID. */
bool ctc_slices_have_same_frame_of_reference(const CtcSlice *a, const CtcSlice *b);

/** Returns whether @a and @b have the same sampling, thickness and kernel. */
bool ctc_slices_have_same_reconstruction(const CtcSlice *a, const CtcSlice *b);

/** Replaces the pixel spacing and the orientation of @count @slices, which have the same sampling, by one estimate. */
void ctc_slices_unify_sampling(CtcSlice *slices, int count);

G_END_DECLS
