/* The statements of a report about the conditions of the exam. The caller frees each result. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

/** Returns a line each for preparation, tagging and distension in @grades, or "" if none of them is set. */
[[nodiscard]] char *ctc_format_exam_quality(const CtcSegmentGrades *grades);

/** Returns the segments with diverticulosis in @grades by severity, or a sentence that says there is none. */
[[nodiscard]] char *ctc_format_diverticulosis(const CtcSegmentGrades *grades);

/** Returns the sentences for @dose, or "" if the study states none. */
[[nodiscard]] char *ctc_format_dose(const CtcDose *dose);

/** Returns how much of the wall of each position of @context was displayed, or "" if no position was analyzed. */
[[nodiscard]] char *ctc_format_coverage(const CtcReviewContext *context);

G_END_DECLS
