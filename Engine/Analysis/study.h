/* The analysis of one study. */
#pragma once

#include "Engine/Analysis/series.h"

G_BEGIN_DECLS

/**
 * Analyzes each series of @study with @context, and matches the candidates across series.
 * Returns a new result, or nullptr with @error set if a file of a series cannot be written.
 */
[[nodiscard]] CtcStudyResult *ctc_analyze_study(const CtcStudy *study, const CtcAnalysisContext *context,
                                                GError **error);

G_END_DECLS
