/* Excludes a CT that cannot be a colonography by estimating its bowel gas from a few slices. */
#pragma once

#include "Engine/Dicom/stack.h"
#include "Engine/Model/series_result.h"

G_BEGIN_DECLS

/**
 * Returns false with CTC_ERROR_NOT_CTC in @error only if @stack clearly contains too little bowel gas, or with the
 * error of ctc_check_hounsfield_values().
 */
[[nodiscard]] bool ctc_probe_stack(const CtcStack *stack, GError **error);

/**
 * Decides for each series under the nullptr-terminated @paths whether it needs analysis. A sample of the series, such
 * as 16 evenly spaced files, is sufficient. Returns a new GPtrArray that owns one CtcSeriesResult for each series UID,
 * Skipped if it cannot be a colonography and otherwise Queued; or nullptr with @error set if no image is found.
 */
[[nodiscard]] GPtrArray *ctc_probe_paths(const char *const *paths, GError **error);

G_END_DECLS
