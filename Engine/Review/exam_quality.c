#include "Engine/Review/exam_quality.h"

#include <string.h>

#include "Engine/Model/series_selection.h"
#include "Engine/Review/report_terms.h"
#include "Engine/Review/translation.h"

/* A result's messages are English sentences with values, so a catalog translates one general sentence for each code. */
static const char *const GENERAL_WARNING_MESSAGES[CTC_WARNING_UNKNOWN + 1] = {
    [CTC_WARNING_MISSING_SLICES] = CTC_MESSAGE("Slices are missing."),
    [CTC_WARNING_COLLAPSED_SEGMENT] = CTC_MESSAGE("Part of the colon is collapsed."),
    [CTC_WARNING_POOR_DISTENSION] = CTC_MESSAGE("Part of the colon is poorly distended."),
    [CTC_WARNING_UNTAGGED_FLUID] = CTC_MESSAGE("Untagged fluid covers part of the wall."),
    [CTC_WARNING_COLON_CUT_OFF] = CTC_MESSAGE("The scan leaves out part of the colon."),
    [CTC_WARNING_INCOMPLETE_COLON] = CTC_MESSAGE("Part of the colon could not be followed."),
    [CTC_WARNING_WRONG_POSITION] = CTC_MESSAGE("The patient's position was probably entered wrongly at the scanner."),
    [CTC_WARNING_THICK_SLICES] = CTC_MESSAGE("The slices are thicker than recommended."),
    [CTC_WARNING_SINGLE_POSITION] = CTC_MESSAGE("Only one position was analysed."),
    [CTC_WARNING_COLLAPSED_IN_ALL_POSITIONS] =
        CTC_MESSAGE("Part of the colon is collapsed in every position. A lesion there cannot be excluded."),
    [CTC_WARNING_UNSEEN_IN_ALL_POSITIONS] =
        CTC_MESSAGE("Part of the colon is seen in no position. A lesion there cannot be excluded."),
    [CTC_WARNING_LOSSY_COMPRESSION] = CTC_MESSAGE("The images were compressed with loss."),
    [CTC_WARNING_OMITTED_IMAGES] = CTC_MESSAGE("Some images of the series were not used."),
    [CTC_WARNING_CORRECTION_NOT_APPLIED] = CTC_MESSAGE("A correction of the centreline could not be applied."),
    [CTC_WARNING_UNSPECIFIED_UNITS] = CTC_MESSAGE("The images do not state their units."),
};

static const char *translate_warning(const CtcWarning *warning)
{
    const char *general = GENERAL_WARNING_MESSAGES[warning->code];
    return general != nullptr && !g_str_equal(ctc_translate(general), general) ? ctc_translate(general)
                                                                               : warning->message;
}

static void append_series_limitations(GPtrArray *limitations, const CtcSeriesResult *series)
{
    if (series->status == CTC_STATUS_FAILED)
        g_ptr_array_add(limitations, ctc_format_message("The computer analysis of a series failed.", nullptr));
    const char *position = ctc_get_position_heading(series->position);
    for (guint i = 0; i < series->warnings->len; i++) {
        const CtcWarning *warning = ctc_warnings_get_element(series->warnings, i);
        if (ctc_warning_code_get_effect(warning->code) == CTC_WARNING_EFFECT_LIMITING)
            g_ptr_array_add(limitations, g_strdup_printf("%s: %s", position, translate_warning(warning)));
    }
}

/* Returns whether @segment is poorly distended in one of @selected (CtcSeriesResult), and adequately in none. If it is
 * open in none, the study has a warning instead. */
static bool is_at_best_poorly_distended(const GPtrArray *selected, CtcSegment segment)
{
    bool is_poor = false;
    for (guint i = 0; i < selected->len; i++) {
        const CtcSeriesResult *series = selected->pdata[i];
        if (series->colon == nullptr)
            continue;
        if (series->colon->segments[segment].distension == CTC_DISTENSION_ADEQUATE)
            return false;
        is_poor |= series->colon->segments[segment].distension == CTC_DISTENSION_POOR;
    }
    return is_poor;
}

/* The reader's grade of distension takes the place of the measured one. */
static void append_segment_limitations(GPtrArray *limitations, const GPtrArray *selected,
                                       const CtcSegmentGrades *reader_grades)
{
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++) {
        const CtcGrade *grades = reader_grades->values[segment];
        CtcGrade distension = grades[CTC_ASPECT_DISTENSION];
        if (distension == CTC_GRADE_UNSET ? is_at_best_poorly_distended(selected, segment)
                                          : distension != CTC_GRADE_ADEQUATE)
            g_ptr_array_add(
                limitations,
                ctc_format_message("No position distends the {segment} adequately. A lesion there cannot be excluded.",
                                   "segment", ctc_get_segment_term(segment), nullptr));
        if (grades[CTC_ASPECT_PREPARATION] == CTC_GRADE_INADEQUATE)
            g_ptr_array_add(limitations,
                            ctc_format_message("Preparation is inadequate {site}. A lesion there cannot be excluded.",
                                               "site", ctc_get_segment_site_term(segment), nullptr));
    }
}

GPtrArray *ctc_list_limitations(const CtcStudyResult *result, const CtcSegmentGrades *reader_grades)
{
    GPtrArray *limitations = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    for (guint i = 0; i < result->series->len; i++) {
        CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (ctc_is_series_superseded(result, series))
            continue;
        append_series_limitations(limitations, series);
        if (series->status == CTC_STATUS_ANALYZED)
            g_ptr_array_add(selected, series);
    }
    for (guint i = 0; i < result->warnings->len; i++)
        g_ptr_array_add(limitations, g_strdup(translate_warning(ctc_warnings_get_element(result->warnings, i))));
    append_segment_limitations(limitations, selected, reader_grades);
    if (selected->len < 2 && limitations->len == 0)
        g_ptr_array_add(limitations,
                        ctc_format_message(selected->len == 0 ? CTC_MESSAGE("No series was analysed.")
                                                              : CTC_MESSAGE("Only one series was analysed."),
                                           nullptr));
    return limitations;
}

/* Appends the position, the slice thickness and the first sentence of each regional warning. */
static void append_series_technique(GString *text, const CtcSeriesResult *series)
{
    g_string_append_printf(text, " %s", ctc_get_position_heading(series->position));
    if (series->geometry != nullptr && series->geometry->slice_thickness_mm > 0)
        ctc_append_message(g_string_append(text, ", "), "{thickness} mm slices", "thickness",
                           ctc_format_number("%.3g", series->geometry->slice_thickness_mm).text, nullptr);
    g_string_append_c(text, '.');
    for (guint i = 0; i < series->warnings->len; i++) {
        const CtcWarning *warning = ctc_warnings_get_element(series->warnings, i);
        const char *message = translate_warning(warning);
        if (ctc_warning_code_get_effect(warning->code) != CTC_WARNING_EFFECT_REGIONAL)
            continue;
        if (message == warning->message)
            g_string_append_printf(text, " %.*s.", (int)strcspn(message, "."), message);
        else
            g_string_append_printf(text, " %s", message);
    }
}

char *ctc_format_technique(const CtcStudyResult *result)
{
    GString *text = g_string_new(ctc_translate("CT colonography."));
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (series->status == CTC_STATUS_ANALYZED && !ctc_is_series_superseded(result, series))
            append_series_technique(text, series);
    }
    bool is_analyzed = ctc_study_result_count_series(result, CTC_STATUS_ANALYZED) > 0;
    ctc_append_message(g_string_append_c(text, ' '),
                       is_analyzed ? CTC_MESSAGE("Read with computer-aided detection.")
                                   : CTC_MESSAGE("Read without computer-aided detection."),
                       nullptr);
    return g_string_free(text, false);
}

char *ctc_format_image_data_notes(const CtcStudyResult *result)
{
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        const char *position = ctc_get_position_heading(series->position);
        if (ctc_is_series_superseded(result, series)) {
            g_string_append_printf(
                text, "%s: %s\n", position,
                ctc_translate(
                    series->status == CTC_STATUS_FAILED
                        ? CTC_MESSAGE("A further series could not be analysed. The exam is judged without it.")
                        : CTC_MESSAGE("A further series is of lower quality. The exam is judged without it.")));
            continue;
        }
        for (guint j = 0; j < series->warnings->len; j++) {
            const CtcWarning *warning = ctc_warnings_get_element(series->warnings, j);
            if (ctc_warning_code_get_effect(warning->code) == CTC_WARNING_EFFECT_IMAGE_DATA)
                g_string_append_printf(text, "%s: %s\n", position, translate_warning(warning));
        }
    }
    return g_string_free(text, false);
}
