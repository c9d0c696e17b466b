/* The valid ranges of the values that a request or a label can give. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Engine/Review/observation.h"

G_BEGIN_DECLS

/** Fails with CTC_REVIEW_ERROR_INVALID unless @diameter_mm is from 1 to 300. */
[[nodiscard]] bool ctc_check_diameter_range(double diameter_mm, GError **error);

/** Fails with CTC_REVIEW_ERROR_INVALID, naming the member @name, unless each coordinate of @point_mm is within 100 m.
 */
[[nodiscard]] bool ctc_check_point_range(CtcPatientPoint point_mm, const char *name, GError **error);

/** Fails with CTC_REVIEW_ERROR_INVALID, giving the bounds, if @series was analyzed and @point_mm is outside it. */
[[nodiscard]] bool ctc_check_point_in_series(CtcPatientPoint point_mm, const CtcSeriesResult *series, GError **error);

/** Fails with CTC_REVIEW_ERROR_INVALID unless @series_index is the index of a series of @result. */
[[nodiscard]] bool ctc_check_series_index(int64_t series_index, const CtcStudyResult *result, GError **error);

/**
 * Fails with CTC_REVIEW_ERROR_INVALID, naming the member @name, if @text has more than @max_length characters, or a
 * control character that is not white space.
 */
[[nodiscard]] bool ctc_check_text(const char *text, const char *name, long max_length, GError **error);

G_END_DECLS
