/* A dilation of labels in which each thread takes one slab of slices. */
#pragma once

#include "Engine/Image/mask.h"

G_BEGIN_DECLS

/**
 * Gives @mask the same labels as ctc_mask_dilate_region() with @front, @target_label and @steps, but in parallel and
 * without appending to @front. The slabs overlap by @steps, which should be small.
 */
void ctc_mask_dilate_in_slabs(CtcMask *mask, const CtcRegion *front, uint8_t target_label, int steps);

G_END_DECLS
