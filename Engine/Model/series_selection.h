/* Selects the series by which an exam is judged: the best ones of each position. */
#pragma once

#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/** What a warning of a series means for the exam. */
typedef enum : uint8_t {
    CTC_WARNING_EFFECT_REGIONAL,   /* hides nothing, or only a region that another position may show */
    CTC_WARNING_EFFECT_IMAGE_DATA, /* describes the source images, and hides nothing */
    CTC_WARNING_EFFECT_LIMITING,   /* a lesion of 10 mm could be missed in this series */
} CtcWarningEffect;

/** Returns the effect of a series warning with @code. A code from a later engine version is limiting. */
CtcWarningEffect ctc_warning_code_get_effect(CtcWarningCode code);

/**
 * Returns whether @series, an element of @result, does not count for the quality of the exam: it failed or has a
 * limiting warning, and its position has an analyzed series without such a warning. A failed series of unknown position
 * is superseded if two positions have such a series.
 */
bool ctc_is_series_superseded(const CtcStudyResult *result, const CtcSeriesResult *series);

G_END_DECLS
