/* The first stage of lumen extraction: resampling to the working grid, and labeling of gas. */
#pragma once

#include "Engine/Image/slice_source.h"
#include "Engine/Lumen/body.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/**
 * Returns a new lumen with `ct`, and `labels` on the bowel gas of @scan, and sets @body; the caller frees both.
 * Takes ownership of @coarse, which is from ctc_downsample_scan(@scan).
 * Returns nullptr with CTC_ERROR_NOT_CTC if the bowel holds no gas or, unless @forced, too little for a colonography.
 */
[[nodiscard]] CtcLumen *ctc_segment_bowel_gas(const CtcSliceSource *scan, CtcVolume *coarse, bool forced,
                                              CtcBody **body, GError **error);

/**
 * Returns a new lumen with `ct`, and `labels` on the bowel gas of @scan in a box that extends at least @radius_mm from
 * @point_mm. Returns nullptr if the box lies outside @scan.
 */
[[nodiscard]] CtcLumen *ctc_segment_gas_near(const CtcVolume *scan, CtcVec3 point_mm, float radius_mm);

G_END_DECLS
