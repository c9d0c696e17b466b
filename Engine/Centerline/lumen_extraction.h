/* Lumen extraction: gas segmentation, then cleansing, then path tracing, which removes stomach and small bowel. */
#pragma once

#include "Engine/Lumen/body.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/**
 * Returns the colon's lumen in @scan; the caller frees it. Returns nullptr with CTC_ERROR_NOT_CTC if @scan contains no
 * distended colon. With @forced, it fails only if the bowel contains no gas at all.
 */
[[nodiscard]] CtcLumen *ctc_lumen_extract(const CtcVolume *scan, bool forced, GError **error);

/** As ctc_lumen_extract(), but takes ownership of @scan and frees it before cleansing, to lower peak memory. */
[[nodiscard]] CtcLumen *ctc_lumen_extract_take(CtcVolume *scan, bool forced, GError **error);

/** As ctc_lumen_extract_take(), with the CtcCenterlineCorrection elements of @scan in @corrections, or nullptr. */
[[nodiscard]] CtcLumen *ctc_lumen_extract_corrected(CtcVolume *scan, bool forced, const GArray *corrections,
                                                    GError **error);

/**
 * Runs the stages of ctc_lumen_extract_corrected() that do not read the scan. Takes ownership of @gas_lumen and @body,
 * which are from ctc_segment_bowel_gas().
 */
[[nodiscard]] CtcLumen *ctc_lumen_finish_extraction(CtcLumen *gas_lumen, CtcBody *body, bool forced,
                                                    const GArray *corrections, GError **error);

/**
 * Returns the cleansed lumen within @radius_mm of @point_mm, without a colon path; the caller frees it. @scan needs to
 * contain only the slices in that range. Returns nullptr with CTC_ERROR_FAILED if there is no gas in it.
 */
[[nodiscard]] CtcLumen *ctc_lumen_extract_near(const CtcVolume *scan, CtcVec3 point_mm, float radius_mm,
                                               GError **error);

G_END_DECLS
