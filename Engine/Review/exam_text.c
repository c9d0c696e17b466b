#include "Engine/Review/exam_text.h"

#include "Engine/Review/coverage.h"
#include "Engine/Review/report_terms.h"
#include "Engine/Review/translation.h"

static const char *const GRADE_TERMS[] = {
    [CTC_GRADE_UNSET] = CTC_MESSAGE("not assessed"), [CTC_GRADE_ADEQUATE] = CTC_MESSAGE("adequate"),
    [CTC_GRADE_LIMITED] = CTC_MESSAGE("limited"),    [CTC_GRADE_INADEQUATE] = CTC_MESSAGE("inadequate"),
    [CTC_GRADE_NONE] = CTC_MESSAGE("none"),          [CTC_GRADE_MILD] = CTC_MESSAGE("mild"),
    [CTC_GRADE_MODERATE] = CTC_MESSAGE("moderate"),  [CTC_GRADE_SEVERE] = CTC_MESSAGE("severe"),
};

/* Appends @grade with the segments that have it for @aspect, if there is any. */
static void append_grade_group(GString *text, const CtcSegmentGrades *grades, CtcSegmentAspect aspect, CtcGrade grade)
{
    g_autoptr(GString) segments = g_string_new(nullptr);
    int segment_count = 0;
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++)
        if (grades->values[segment][aspect] == grade) {
            g_string_append(ctc_append_separator(segments, ", "), ctc_get_segment_term(segment));
            segment_count++;
        }
    if (segment_count > 0)
        g_string_append_printf(ctc_append_separator(text, "; "), "%s (%s)", ctc_translate(GRADE_TERMS[grade]),
                               segment_count == CTC_SEGMENT_COUNT ? ctc_translate("all segments") : segments->str);
}

char *ctc_format_exam_quality(const CtcSegmentGrades *grades)
{
    static const char *const MESSAGES[] = {
        [CTC_ASPECT_PREPARATION] = CTC_MESSAGE("Preparation: {grades}."),
        [CTC_ASPECT_TAGGING] = CTC_MESSAGE("Tagging: {grades}."),
        [CTC_ASPECT_DISTENSION] = CTC_MESSAGE("Distension: {grades}."),
    };
    GString *text = g_string_new(nullptr);
    for (size_t aspect = 0; aspect < G_N_ELEMENTS(MESSAGES); aspect++) {
        g_autoptr(GString) groups = g_string_new(nullptr);
        for (int grade = CTC_GRADE_NONE; grade >= CTC_GRADE_ADEQUATE; grade--)
            append_grade_group(groups, grades, aspect, grade);
        if (groups->len == 0)
            continue;
        append_grade_group(groups, grades, aspect, CTC_GRADE_UNSET);
        ctc_append_message(ctc_append_separator(text, "\n"), MESSAGES[aspect], "grades", groups->str, nullptr);
    }
    return g_string_free(text, false);
}

char *ctc_format_diverticulosis(const CtcSegmentGrades *grades)
{
    g_autoptr(GString) groups = g_string_new(nullptr);
    for (int grade = CTC_GRADE_SEVERE; grade >= CTC_GRADE_MILD; grade--)
        append_grade_group(groups, grades, CTC_ASPECT_DIVERTICULOSIS, grade);
    if (groups->len == 0)
        return ctc_format_message("None is recorded.", nullptr);
    return ctc_format_message("Present: {grades}.", "grades", groups->str, nullptr);
}

char *ctc_format_dose(const CtcDose *dose)
{
    g_autoptr(GString) values = g_string_new(nullptr);
    for (int i = 0; i < dose->scan_count; i++)
        g_string_append(ctc_append_separator(values, "; "), ctc_format_number("%.1f", dose->ctdi_vol_mgy[i]).text);
    GString *text = g_string_new(nullptr);
    if (values->len > 0)
        ctc_append_message(text, "CTDIvol per scan: {values} mGy.", "values", values->str, nullptr);
    if (dose->total_dlp_mgy_cm > 0)
        ctc_append_message(ctc_append_separator(text, " "), "Total DLP: {value} mGy·cm.", "value",
                           ctc_format_number("%.0f", dose->total_dlp_mgy_cm).text, nullptr);
    return g_string_free(text, false);
}

static void append_position_coverage(GString *text, CtcPosition position, const GArray *coverages)
{
    const char *name = ctc_get_position_term(position);
    for (guint i = 0; i < coverages->len; i++) {
        const CtcPositionCoverage *coverage = &g_array_index(coverages, CtcPositionCoverage, i);
        if (coverage->position == position) {
            ctc_append_message(text, "{position} {percent}%", "position", name, "percent",
                               ctc_format_number("%.0f", floor(coverage->percent)).text, nullptr);
            return;
        }
    }
    ctc_append_message(text, "{position} not tracked", "position", name, nullptr);
}

char *ctc_format_coverage(const CtcReviewContext *context)
{
    unsigned position_mask = 0;
    for (guint i = 0; i < context->result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(context->result, i);
        position_mask |= (unsigned)(series->status == CTC_STATUS_ANALYZED) << series->position;
    }
    if (position_mask == 0)
        return g_strdup("");
    g_autoptr(GArray) coverages = ctc_summarize_coverage(context);
    g_autoptr(GString) values = g_string_new(nullptr);
    for (int position = 0; position < CTC_POSITION_NAMES.count; position++)
        if ((position_mask >> position & 1) != 0)
            append_position_coverage(ctc_append_separator(values, ", "), position, coverages);
    return ctc_format_message("Wall displayed in 3D or unfolded: {positions}. Reading in 2D is not counted.",
                              "positions", values->str, nullptr);
}
