/* A reader's centerline corrections as an input of the analysis. */
#pragma once

#include "Engine/Model/centerline_correction.h"

/**
 * Returns a new array of the CtcCenterlineCorrection elements in the stored review of @study_id, or nullptr with
 * @error set if the review cannot be read.
 */
[[nodiscard]] GArray *ctc_read_centerline_corrections(const char *study_id, GError **error);

/**
 * Returns a new hash that changes when @corrections would give another result, or nullptr if @corrections is nullptr
 * or empty.
 */
[[nodiscard]] char *ctc_hash_centerline_corrections(const GArray *corrections);
