/* Results without candidates, which the plugin builds itself for series that the engine has not analyzed. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Plugin/Store/study_inputs.h"

constexpr char CTC_REASON_NO_IMAGES[] = "The series holds no images.";

/**
 * Returns a result in which each CT series of @inputs has @status and @reason, which may be nullptr.
 * The caller owns it.
 */
[[nodiscard]] CtcStudyResult *ctc_placeholder_result_new(const CtcStudyInputs *inputs, CtcStatus status,
                                                         const char *reason);

/** Returns the Skipped result, as REST responses give it, of a @series that no result covers. The caller owns it. */
[[nodiscard]] CtcSeriesResult *ctc_skipped_series_result_new(const CtcOrthancSeries *series);
