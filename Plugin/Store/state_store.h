/* Reads and updates a study's CtcAnalysisState in Orthanc's metadata. */
#pragma once

#include "Plugin/Store/analysis_state.h"

/**
 * Reads the state of @study_id, which the caller owns. If the plugin has stored nothing for the study, or the study
 * does not exist, the result is that of ctc_analysis_state_new().
 */
[[nodiscard]] CtcAnalysisState *ctc_analysis_state_read(const char *study_id, GError **error);

/** Modifies @state, or fails, which leaves the stored state unchanged. It is called again after each write conflict. */
typedef bool CtcStateEditFunc(CtcAnalysisState *state, void *data, GError **error);

/**
 * Applies @edit with @data to the stored state of @study_id, and writes it if it has changed.
 * Returns the resulting state, which the caller owns.
 */
[[nodiscard]] CtcAnalysisState *ctc_analysis_state_update(const char *study_id, CtcStateEditFunc *edit, void *data,
                                                          GError **error);
