/* The output formats of an evaluation: JSON, text tables and plots. */
#pragma once

#include "Engine/Evaluation/evaluation.h"

G_BEGIN_DECLS

/** Returns a new JSON object with the members of evaluation.json that come from @metrics. */
[[nodiscard]] json_t *ctc_metrics_to_json(const CtcMetrics *metrics);

/** Returns a new JSON object for @evaluation: the content of evaluation.json. */
[[nodiscard]] json_t *ctc_evaluation_to_json(const CtcEvaluation *evaluation);

/** Formats @evaluation as text tables. The caller frees the result. */
[[nodiscard]] char *ctc_evaluation_format_text(const CtcEvaluation *evaluation);

/**
 * Writes the FROC and Bland-Altman plots of @evaluation as PNG files into the existing @directory.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_evaluation_write_plots(const CtcEvaluation *evaluation, const char *directory, GError **error);

G_END_DECLS
