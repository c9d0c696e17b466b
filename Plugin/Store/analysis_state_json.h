/* The codec of CtcAnalysisState. A member with its default value (0, false or nullptr) is absent in JSON. */
#pragma once

#include "Plugin/Store/analysis_state.h"

G_BEGIN_DECLS

/** Returns a new JSON object for @state. */
[[nodiscard]] json_t *ctc_analysis_state_to_json(const CtcAnalysisState *state);

/** Decodes @json. Returns a state that the caller owns, or nullptr with an @error that names the invalid member. */
[[nodiscard]] CtcAnalysisState *ctc_analysis_state_from_json(const json_t *json, GError **error);

/** Returns a new JSON object {Fraction, Stage} for @progress, or JSON null if none has been reported. */
[[nodiscard]] json_t *ctc_study_progress_to_json(const CtcStudyProgress *progress);

G_END_DECLS
