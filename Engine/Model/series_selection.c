#include "Engine/Model/series_selection.h"

CtcWarningEffect ctc_warning_code_get_effect(CtcWarningCode code)
{
    switch (code) {
    case CTC_WARNING_COLLAPSED_SEGMENT:
    case CTC_WARNING_POOR_DISTENSION:
    case CTC_WARNING_UNTAGGED_FLUID:
    case CTC_WARNING_COLON_CUT_OFF:
    case CTC_WARNING_INCOMPLETE_COLON:
    case CTC_WARNING_WRONG_POSITION:
        return CTC_WARNING_EFFECT_REGIONAL;
    case CTC_WARNING_LOSSY_COMPRESSION:
    case CTC_WARNING_OMITTED_IMAGES:
    case CTC_WARNING_UNSPECIFIED_UNITS:
    case CTC_WARNING_CORRECTION_NOT_APPLIED:
        return CTC_WARNING_EFFECT_IMAGE_DATA;
    default:
        return CTC_WARNING_EFFECT_LIMITING;
    }
}

static bool is_adequate(const CtcSeriesResult *series)
{
    for (guint i = 0; i < series->warnings->len; i++)
        if (ctc_warning_code_get_effect(ctc_warnings_get_element(series->warnings, i)->code) ==
            CTC_WARNING_EFFECT_LIMITING)
            return false;
    return series->status == CTC_STATUS_ANALYZED;
}

/* Returns a bit mask of the known positions that have an adequate series. */
static unsigned find_adequate_positions(const CtcStudyResult *result)
{
    unsigned position_mask = 0;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (series->position != CTC_POSITION_UNKNOWN && is_adequate(series))
            position_mask |= 1U << series->position;
    }
    return position_mask;
}

bool ctc_is_series_superseded(const CtcStudyResult *result, const CtcSeriesResult *series)
{
    bool has_failed = series->status == CTC_STATUS_FAILED;
    if (!has_failed && (series->status != CTC_STATUS_ANALYZED || is_adequate(series)))
        return false;
    unsigned position_mask = find_adequate_positions(result);
    if (series->position == CTC_POSITION_UNKNOWN)
        return has_failed && __builtin_popcount(position_mask) >= 2;
    return (position_mask & 1U << series->position) != 0;
}
