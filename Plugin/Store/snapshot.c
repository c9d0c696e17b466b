#include "Plugin/Store/snapshot.h"

#include "Plugin/Base/owned_string.h"
#include "Plugin/Base/strv.h"
#include "Plugin/Orthanc/derived_objects.h"
#include "Plugin/Store/placeholder_result.h"
#include "Plugin/Store/result_store.h"
#include "Plugin/Store/state_store.h"

static bool is_image_series(const CtcOrthancSeries *series)
{
    return !g_strv_contains(CTC_STRV("SR", "DOC", "PR", "KO"), series->modality) && !ctc_series_is_derived(series);
}

/* Sets the Orthanc ID and description of each series result, and appends one for each image series without any. */
static void complete_series_results(CtcStudyResult *result, const CtcStudyInputs *inputs)
{
    for (guint i = 0; i < result->series->len; i++) {
        CtcSeriesResult *series_result = ctc_study_result_get_series(result, i);
        const CtcOrthancSeries *series = ctc_study_inputs_find_series(inputs, series_result->series_uid);
        ctc_replace_string(&series_result->archive_id, series != nullptr ? series->id : nullptr);
        ctc_replace_string(&series_result->description, series != nullptr ? series->description : "");
    }
    for (guint i = 0; i < inputs->all_series->len; i++) {
        const CtcOrthancSeries *series = inputs->all_series->pdata[i];
        if (ctc_study_result_find_series(result, series->uid) == nullptr && is_image_series(series))
            g_ptr_array_add(result->series, ctc_skipped_series_result_new(series));
    }
}

CtcStudySnapshot *ctc_study_snapshot_read(const char *study_id, GError **error)
{
    g_autoptr(CtcStudySnapshot) snapshot = g_new0(CtcStudySnapshot, 1);
    CtcAnalysisState *state = snapshot->state = ctc_analysis_state_read(study_id, error);
    CtcStudyInputs *inputs = snapshot->inputs = state != nullptr ? ctc_study_inputs_read(study_id, error) : nullptr;
    if (inputs == nullptr)
        return nullptr;
    bool is_stored = ctc_analysis_state_is_stored(state);
    snapshot->is_stale = is_stored && !state->is_pending &&
                         (g_strcmp0(state->stamp, inputs->stamp) != 0 || ctc_stored_result_is_absent(study_id));
    if (snapshot->is_stale)
        ctc_analysis_state_set_pending(state, CTC_CAUSE_ARRIVAL);
    snapshot->result = is_stored && !state->is_pending
                           ? ctc_stored_result_read(study_id, error)
                           : ctc_placeholder_result_new(inputs, ctc_analysis_state_get_status(state), nullptr);
    if (snapshot->result == nullptr)
        return nullptr;
    /* A study without CT series is never queued, so it is Skipped instead of NotAnalyzed. */
    if (!is_stored && inputs->ct_series->len == 0)
        state->summary = ctc_summarize_result(snapshot->result, nullptr);
    complete_series_results(snapshot->result, inputs);
    snapshot->status = ctc_analysis_state_get_status(state);
    return g_steal_pointer(&snapshot);
}

void ctc_study_snapshot_free(CtcStudySnapshot *snapshot)
{
    g_clear_pointer(&snapshot->inputs, ctc_study_inputs_free);
    g_clear_pointer(&snapshot->result, ctc_study_result_free);
    g_clear_pointer(&snapshot->state, ctc_analysis_state_free);
    g_free(snapshot);
}

json_t *ctc_study_snapshot_to_json(const CtcStudySnapshot *snapshot)
{
    json_t *json = ctc_study_result_to_json(snapshot->result);
    json_object_update_new(json, json_pack("{s:s, s:b, s:s?}", "Status", ctc_status_get_name(snapshot->status),
                                           "Settled", ctc_analysis_state_is_settled(snapshot->state), "ResultId",
                                           snapshot->state->result_id));
    return json;
}

/* Returns how many of the series of @result before @end_index have the UID of the series @series_index. */
static int count_scans_before(const CtcStudyResult *result, int series_index, int end_index)
{
    const char *series_uid = ctc_study_result_get_series(result, series_index)->series_uid;
    int scan_count = 0;
    for (int i = 0; i < end_index; i++)
        scan_count += g_str_equal(ctc_study_result_get_series(result, i)->series_uid, series_uid);
    return scan_count;
}

int ctc_get_scan_number(const CtcStudyResult *result, int series_index)
{
    return count_scans_before(result, series_index, series_index + 1);
}

int ctc_count_scans(const CtcStudyResult *result, int series_index)
{
    return count_scans_before(result, series_index, (int)result->series->len);
}
