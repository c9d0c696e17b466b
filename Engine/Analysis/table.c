#include "Engine/Analysis/table.h"

static const char HEADINGS[] =
    "Segment     From anus  Morphology    Diameter  Height   Width  Score  Centre (LPS, mm)\n";
constexpr double MM_PER_CM = 10;

static void append_warnings(GString *text, const GArray *warnings, const char *indent)
{
    for (guint i = 0; i < warnings->len; i++)
        g_string_append_printf(text, "%sWarning: %s\n", indent, ctc_warnings_get_element(warnings, i)->message);
}

static void append_series(GString *text, const CtcSeriesResult *series, guint index)
{
    g_string_append_printf(text, "  S%u  series %" G_GINT64_FORMAT ", %s\n      %s: ", index + 1, series->series_number,
                           series->series_uid, ctc_status_get_name(series->status));
    if (series->colon != nullptr)
        g_string_append_printf(text, "%s, %d slices, %.0f ml of gas, %.0f cm of colon\n",
                               ctc_position_get_name(series->position), series->slice_count,
                               round(series->colon->gas_ml), round(series->colon->length_mm) / MM_PER_CM);
    else
        g_string_append_printf(text, "%s\n", series->reason != nullptr ? series->reason : "");
    append_warnings(text, series->warnings, "      ");
}

static void append_candidate(GString *text, const CtcCandidate *candidate)
{
    CtcCandidate rounded = ctc_candidate_round_values(candidate);
    g_autofree char *distance = isfinite(rounded.distance_from_anus_mm)
                                    ? g_strdup_printf("%.0f cm", rounded.distance_from_anus_mm / MM_PER_CM)
                                    : g_strdup("-");
    g_string_append_printf(text, "%-10s  %9s  %-12s  %5.1f mm %4.1f mm %4.1f mm  %.2f%c  %.1f, %.1f, %.1f%s\n",
                           ctc_segment_get_name(rounded.segment), distance, ctc_morphology_get_name(rounded.morphology),
                           rounded.diameter_mm, rounded.height_mm, rounded.width_mm, rounded.score,
                           rounded.marked ? ' ' : '*', rounded.center_mm.x, rounded.center_mm.y, rounded.center_mm.z,
                           rounded.cut_off ? "  (cut off: may be larger)" : "");
}

/* Appends a row for each CtcCandidateRef of `lesion`. Returns whether all of them are marked. */
static bool append_lesion(GString *text, const GArray *lesion)
{
    bool all_marked = true;
    for (guint i = 0; i < lesion->len; i++) {
        CtcCandidateRef ref = g_array_index(lesion, CtcCandidateRef, i);
        g_autofree char *number = g_strdup_printf("%d", ref.candidate->lesion_number);
        g_string_append_printf(text, "  %-6s  %-6s %-14s  ", i == 0 ? number : "", ref.candidate->id,
                               ctc_position_get_name(ref.series->position));
        append_candidate(text, ref.candidate);
        all_marked &= ref.candidate->marked;
    }
    return all_marked;
}

static void append_lesions(GString *text, const CtcStudyResult *result)
{
    g_autoptr(GPtrArray) lesions = ctc_study_result_list_marked_lesions(result);
    if (lesions->len == 0) {
        g_string_append(text, "\n  No marks in the colon that was seen.\n");
        return;
    }
    g_string_append_printf(text, "\n  %u marked lesion%s, not reviewed by a person:\n  Lesion  %-21s  %s", lesions->len,
                           lesions->len == 1 ? "" : "s", "Seen in", HEADINGS);
    bool all_marked = true;
    for (guint i = 0; i < lesions->len; i++)
        all_marked &= append_lesion(text, lesions->pdata[i]);
    if (!all_marked)
        g_string_append(text, "  * below the threshold in this series\n");
}

char *ctc_format_result_table(const CtcStudyResult *result)
{
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "Study %s\n", result->study_uid);
    for (guint i = 0; i < result->series->len; i++)
        append_series(text, ctc_study_result_get_series(result, i), i);
    append_warnings(text, result->warnings, "  ");
    if (ctc_study_result_count_series(result, CTC_STATUS_ANALYZED) > 0)
        append_lesions(text, result);
    return g_string_free(text, false);
}

char *ctc_format_candidate_table(const CtcCandidate *candidate)
{
    GString *text = g_string_new(HEADINGS);
    append_candidate(text, candidate);
    if (!candidate->marked)
        g_string_append(text, "* below the threshold for a mark\n");
    return g_string_free(text, false);
}
