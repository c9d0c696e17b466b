/* One attempt to bring a study's result up to date. */
#pragma once

#include "Plugin/Store/study_inputs.h"

/**
 * Acquires the lease, runs the engine on @inputs and stores the result, but not before the debounce interval after
 * @last_arrival_time has passed. An engine failure is recorded in the state for a retry, and after a few attempts the
 * stored result is Failed. @error is set only for failures that are not the engine's.
 */
[[nodiscard]] bool ctc_attempt_analysis(const CtcStudyInputs *inputs, double last_arrival_time, GError **error);
