/* Formats results as text for a terminal. */
#pragma once

#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/**
 * Formats the series of @result with their warnings, and then each marked lesion with one row for each series that
 * contains it. The caller frees the text.
 */
[[nodiscard]] char *ctc_format_result_table(const CtcStudyResult *result);

/** Formats @candidate as one row under the column headings. The caller frees the text. */
[[nodiscard]] char *ctc_format_candidate_table(const CtcCandidate *candidate);

G_END_DECLS
