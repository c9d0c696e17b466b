#include "Plugin/Analysis/changes.h"
#include "Plugin/Analysis/scheduling.h"
#include "Plugin/Http/byte_ranges.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/bundle.h"
#include "Plugin/Store/placeholder_result.h"
#include "Plugin/Store/snapshot.h"
#include "Plugin/Store/state_store.h"
#include "Plugin/Store/study_events.h"
#include "Plugin/Worklist/routes.h"
#include "Plugin/Worklist/sync.h"

/* Reads the snapshot, and queues any work that the study needs. */
static CtcStudySnapshot *load_current_snapshot(const char *study_id, GError **error)
{
    CtcStudySnapshot *snapshot = ctc_study_snapshot_read(study_id, error);
    if (snapshot != nullptr && !ctc_analysis_state_is_stored(snapshot->state)) {
        /* A study that has just arrived must show as Queued, not as NotAnalyzed. */
        ctc_study_snapshot_free(snapshot);
        ctc_changes_process_new();
        snapshot = ctc_study_snapshot_read(study_id, error);
    }
    if (snapshot != nullptr && snapshot->is_stale)
        ctc_study_emit_event(study_id, CTC_STUDY_EVENT_RESULT_STALE);
    return snapshot;
}

static bool handle_get_study(const CtcRequest *request, GError **error)
{
    const char *study_id = request->groups[0];
    g_autoptr(CtcStudySnapshot) snapshot = load_current_snapshot(study_id, error);
    g_autoptr(CtcWorklistRow) row =
        snapshot != nullptr ? ctc_worklist_sync_study(study_id, snapshot->state, error) : nullptr;
    if (row == nullptr)
        return false;
    json_auto_t *json = ctc_study_snapshot_to_json(snapshot);
    json_object_set_new(json, "Study", ctc_worklist_row_to_json(row));
    return ctc_response_send_json(request, json);
}

static bool handle_get_series(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcOrthancSeries) series = ctc_orthanc_read_series(request->groups[0], error);
    g_autoptr(CtcStudySnapshot) snapshot = series != nullptr ? load_current_snapshot(series->study_id, error) : nullptr;
    if (snapshot == nullptr)
        return false;
    const CtcSeriesResult *listed = ctc_study_result_find_series(snapshot->result, series->uid);
    g_autoptr(CtcSeriesResult) skipped = listed == nullptr ? ctc_skipped_series_result_new(series) : nullptr;
    json_auto_t *json = ctc_series_result_to_json(listed != nullptr ? listed : skipped);
    json_object_set_new(json, "ParentStudy", json_string(series->study_id));
    return ctc_response_send_json(request, json);
}

static bool handle_post_analyze(const CtcRequest *request, GError **error)
{
    const char *study_id = request->groups[0];
    if (!ctc_settings_check_valid(error) || !ctc_schedule_analysis(study_id, CTC_CAUSE_REQUEST, true, error))
        return false;
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_read(study_id, error);
    g_autoptr(CtcWorklistRow) row = state != nullptr ? ctc_worklist_sync_study(study_id, state, error) : nullptr;
    json_auto_t *json = row != nullptr ? ctc_worklist_row_to_json(row) : nullptr;
    return ctc_response_send_json(request, json);
}

static bool handle_get_file(const CtcRequest *request, GError **error)
{
    const char *name = request->groups[1];
    g_autofree char *etag = nullptr;
    g_autoptr(GBytes) file = ctc_bundle_read_file(request->groups[0], name, &etag, error);
    const char *mime_type = g_str_has_suffix(name, ".png")    ? "image/png"
                            : g_str_has_suffix(name, ".json") ? "application/json"
                                                              : "application/octet-stream";
    const char *ranges = ctc_request_get_parameter(request, "ranges");
    if (file == nullptr || ranges == nullptr)
        return ctc_response_send_cacheable(request, file, mime_type, etag);
    g_autoptr(GBytes) selection = ctc_select_byte_ranges(file, ranges, error);
    return ctc_response_send_cacheable(request, selection, "application/octet-stream", etag);
}

const CtcRoute CTC_STUDY_ROUTES[] = {
    CTC_GET("/studies/" CTC_ID_PATTERN, handle_get_study),
    CTC_POST("/studies/" CTC_ID_PATTERN "/analyze", handle_post_analyze),
    CTC_GET("/studies/" CTC_ID_PATTERN "/files/([0-9]+/[^/]+)", handle_get_file),
    CTC_GET("/series/" CTC_ID_PATTERN, handle_get_series),
    CTC_ROUTES_END,
};
