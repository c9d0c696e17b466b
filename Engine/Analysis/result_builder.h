/* Converts the engine's working data to the types of the result. */
#pragma once

#include "Engine/Detection/finding.h"
#include "Engine/Dicom/stack.h"
#include "Engine/Model/series_result.h"

G_BEGIN_DECLS

/** Returns a new result with @status and the header values of @stack, without candidates. The caller frees it. */
[[nodiscard]] CtcSeriesResult *ctc_build_series_result(const CtcStack *stack, CtcStatus status);

/** Sets the reason of @series from @cause, and its status to Skipped for a CTC_ERROR_NOT_CTC or else to Failed. */
void ctc_record_series_error(CtcSeriesResult *series, const GError *cause);

/** Returns the geometry of @stack, which must have slices. The caller frees it. */
[[nodiscard]] CtcSeriesGeometry *ctc_build_series_geometry(const CtcStack *stack);

/** Returns the summary of @lumen and its @anatomy. The caller frees it with g_free(). */
[[nodiscard]] CtcColonSummary *ctc_build_colon_summary(const CtcLumen *lumen, const CtcAnatomy *anatomy);

/** Returns the candidate @id for @finding in @stack. It is marked if its score is at least @threshold. */
CtcCandidate ctc_build_candidate(const char *id, const CtcFinding *finding, float threshold, const CtcStack *stack);

/** Appends a MissingSlices warning to @warnings if @stack has gaps. */
void ctc_append_gap_warning(GArray *warnings, const CtcStack *stack);

/** Appends an OmittedImages warning to @warnings if @stack has both slices and omissions. */
void ctc_append_omission_warning(GArray *warnings, const CtcStack *stack);

/** Appends to @warnings those of OmittedImages, LossyCompression and UnspecifiedUnits that apply to @stack. */
void ctc_append_input_warnings(GArray *warnings, const CtcStack *stack);

G_END_DECLS
