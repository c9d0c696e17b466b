/* The statements of a report about the technique and the limitations of the exam. */
#pragma once

#include "Engine/Review/segment_grades.h"

G_BEGIN_DECLS

/**
 * Returns a new array that owns one sentence for each reason why @result, with the grades that the reader has set in
 * @reader_grades, cannot default to a normal category.
 */
[[nodiscard]] GPtrArray *ctc_list_limitations(const CtcStudyResult *result, const CtcSegmentGrades *reader_grades);

/** Returns the default text of the report's Technique section for @result. The caller frees it. */
[[nodiscard]] char *ctc_format_technique(const CtcStudyResult *result);

/**
 * Returns a line for each superseded series of @result and each warning about its source images, such as lossy
 * compression, or "" if there is none. The caller frees it.
 */
[[nodiscard]] char *ctc_format_image_data_notes(const CtcStudyResult *result);

G_END_DECLS
