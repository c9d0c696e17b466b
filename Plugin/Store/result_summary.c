#include "Plugin/Store/result_summary.h"

#include "Engine/Model/series_selection.h"
#include <math.h>

CtcResultSummary *ctc_result_summary_new(CtcStatus status, const char *reason)
{
    CtcResultSummary *summary = g_new(CtcResultSummary, 1);
    *summary = (CtcResultSummary){
        .status = status,
        .reason = g_strdup(reason),
        .mark_count = CTC_MARK_COUNT_UNKNOWN,
        .largest_diameter_mm = NAN,
        .warnings = ctc_warnings_new(),
    };
    return summary;
}

void ctc_result_summary_free(CtcResultSummary *summary)
{
    g_free(summary->reason);
    g_array_unref(summary->warnings);
    g_free(summary);
}

/* The summary of a whole study, whose @series_uid is nullptr, leaves out a failed series that another one supersedes.
 */
static bool is_selected_series(const CtcStudyResult *result, const CtcSeriesResult *series, const char *series_uid)
{
    if (series_uid != nullptr)
        return g_str_equal(series->series_uid, series_uid);
    return series->status != CTC_STATUS_FAILED || !ctc_is_series_superseded(result, series);
}

static int get_status_priority(CtcStatus status)
{
    return status == CTC_STATUS_FAILED ? 2 : status == CTC_STATUS_ANALYZED ? 1 : 0;
}

/* Returns the first selected series with the highest status priority, or nullptr if none is selected. */
static const CtcSeriesResult *find_decisive_series(const CtcStudyResult *result, const char *series_uid)
{
    const CtcSeriesResult *decisive = nullptr;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (is_selected_series(result, series, series_uid) &&
            (decisive == nullptr || get_status_priority(series->status) > get_status_priority(decisive->status)))
            decisive = series;
    }
    return decisive;
}

static void add_marks(CtcResultSummary *summary, GHashTable *lesion_numbers, const CtcSeriesResult *series)
{
    for (guint i = 0; i < series->candidates->len; i++) {
        const CtcCandidate *candidate = ctc_series_result_get_candidate(series, i);
        if (!candidate->marked)
            continue;
        g_hash_table_add(lesion_numbers, GINT_TO_POINTER(candidate->lesion_number));
        summary->largest_diameter_mm = fmax(summary->largest_diameter_mm, candidate->diameter_mm);
    }
}

CtcResultSummary *ctc_summarize_result(const CtcStudyResult *result, const char *series_uid)
{
    const CtcSeriesResult *decisive = find_decisive_series(result, series_uid);
    CtcResultSummary *summary = decisive != nullptr
                                    ? ctc_result_summary_new(decisive->status, decisive->reason)
                                    : ctc_result_summary_new(CTC_STATUS_SKIPPED, "The study holds no CT images.");
    ctc_warnings_append_unique(summary->warnings, result->warnings);
    g_autoptr(GHashTable) lesion_numbers = g_hash_table_new(nullptr, nullptr);
    bool is_any_analyzed = false;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (!is_selected_series(result, series, series_uid))
            continue;
        is_any_analyzed |= series->status == CTC_STATUS_ANALYZED;
        add_marks(summary, lesion_numbers, series);
        ctc_warnings_append_unique(summary->warnings, series->warnings);
    }
    if (is_any_analyzed)
        summary->mark_count = (int)g_hash_table_size(lesion_numbers);
    return summary;
}

json_t *ctc_result_summary_to_json(const CtcResultSummary *summary)
{
    return json_pack("{s:s, s:o, s:o, s:o, s:o}", "Status", ctc_status_get_name(summary->status), "Reason",
                     ctc_json_encode_string(summary->reason), "Marks",
                     summary->mark_count != CTC_MARK_COUNT_UNKNOWN ? json_integer(summary->mark_count) : json_null(),
                     "LargestDiameterMm", ctc_json_encode_rounded(summary->largest_diameter_mm, CTC_SIZE_DECIMALS),
                     "Warnings", ctc_warnings_to_json(summary->warnings));
}

CtcResultSummary *ctc_result_summary_read_json(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader object = ctc_json_read_object(reader, key);
    CtcStatus status = ctc_json_read_enum(&object, "Status", &CTC_STATUS_NAMES);
    CtcResultSummary *summary = ctc_result_summary_new(status, ctc_json_read_nullable_string(&object, "Reason"));
    if (!ctc_json_read_is_null(&object, "Marks"))
        summary->mark_count = ctc_json_read_int(&object, "Marks");
    summary->largest_diameter_mm = ctc_json_read_nullable_number(&object, "LargestDiameterMm");
    ctc_warnings_read_json(summary->warnings, &object, "Warnings");
    return summary;
}
