#include "Plugin/Analysis/backfill.h"

#include <string.h>

#include "Plugin/Analysis/changes.h"
#include "Plugin/Analysis/engine_setup.h"
#include "Plugin/Analysis/queue.h"
#include "Plugin/Analysis/scheduling.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Base/wakeup.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Orthanc/storage.h"
#include "Plugin/Store/state_store.h"
#include "Plugin/Store/study_inputs.h"

constexpr double STEP_INTERVAL_S = 0.1;
constexpr double IDLE_INTERVAL_S = 0.5;

/* The maximum number of studies that are visited before the position is saved and a pause takes effect. */
constexpr int MAX_STUDIES_PER_STEP = 200;

/* Guards each read-modify-write of the stored state. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static CtcWakeup wakeup = CTC_WAKEUP_INIT;

static CtcBackfillState *read_stored_state(GError **error)
{
    json_auto_t *json = ctc_property_read_json(CTC_PROPERTY_BACKFILL);
    return ctc_backfill_state_from_json(json, error);
}

CtcBackfillState *ctc_backfill_read_state(GError **error)
{
    CtcBackfillState *backfill = read_stored_state(error);
    if (backfill != nullptr && backfill->phase == CTC_BACKFILL_RUNNING && ctc_queue_count_paused(true, nullptr) > 0)
        backfill->phase = CTC_BACKFILL_PAUSED;
    return backfill;
}

static int compare_ids_descending(const void *a, const void *b)
{
    return strcmp(*(char *const *)b, *(char *const *)a);
}

/* Returns the IDs of the studies that have not been visited, with the next one last, or nullptr after an error. */
static GPtrArray *list_remaining_studies(const CtcBackfillState *backfill)
{
    g_auto(GStrv) all_ids = ctc_orthanc_list_study_ids(nullptr);
    if (all_ids == nullptr)
        return nullptr;
    GPtrArray *remaining_ids = g_ptr_array_new_with_free_func(g_free);
    for (char **id = all_ids; *id != nullptr; id++)
        if (g_strcmp0(*id, backfill->last_study_id) > 0)
            g_ptr_array_add(remaining_ids, g_strdup(*id));
    g_ptr_array_sort(remaining_ids, compare_ids_descending);
    return remaining_ids;
}

/* Removes the studies whose analysis has ended. Returns whether any study still waits for its first attempt. */
static bool prune_active_studies(GPtrArray *active_ids)
{
    bool is_any_waiting = false;
    for (guint i = active_ids->len; i > 0; i--) {
        g_autoptr(CtcAnalysisState) state = ctc_analysis_state_read(active_ids->pdata[i - 1], nullptr);
        if (state == nullptr)
            continue;
        is_any_waiting |= ctc_analysis_state_get_status(state) == CTC_STATUS_QUEUED && state->attempt_count == 0;
        if (!state->is_pending)
            g_ptr_array_remove_index(active_ids, i - 1);
    }
    return is_any_waiting;
}

static bool needs_reanalysis(const CtcBackfillState *backfill, const CtcAnalysisState *state)
{
    return ctc_analysis_state_get_cause(state) == CTC_CAUSE_BACKFILL ||
           (backfill->include_outdated && ctc_analysis_state_is_outdated(state, ctc_engine_setup_get_hash())) ||
           (backfill->store_reports && state->is_report_suppressed &&
            ctc_analysis_state_get_status(state) != CTC_STATUS_SKIPPED);
}

/* Schedules the study, and sets is_queued, if it needs an analysis. */
static bool visit_study(const CtcBackfillState *backfill, const char *study_id, bool *is_queued, GError **error)
{
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_read(study_id, error);
    if (state == nullptr)
        return false;
    if (ctc_analysis_state_is_stored(state)) {
        *is_queued = needs_reanalysis(backfill, state);
    } else {
        g_autoptr(CtcStudyInputs) inputs = ctc_study_inputs_read(study_id, error);
        if (inputs == nullptr)
            return false;
        *is_queued = inputs->ct_series->len > 0;
    }
    return !*is_queued || ctc_schedule_analysis(study_id, CTC_CAUSE_BACKFILL, backfill->store_reports, error);
}

/* Keeps one study waiting, so that no worker is idle and a pause takes effect at once. remaining_ids is nullptr unless
 * the backfill is running. */
static void advance_backfill(CtcBackfillState *backfill, GPtrArray *remaining_ids)
{
    bool is_any_waiting = prune_active_studies(backfill->active_ids);
    if (remaining_ids == nullptr)
        return;
    for (int i = 0; i < MAX_STUDIES_PER_STEP && !is_any_waiting && remaining_ids->len > 0 && !ctc_is_shutting_down();
         i++) {
        g_autofree char *study_id = g_ptr_array_steal_index(remaining_ids, remaining_ids->len - 1);
        g_autoptr(GError) error = nullptr;
        if (!visit_study(backfill, study_id, &is_any_waiting, &error) &&
            !ctc_error_has_status(error, CTC_HTTP_NOT_FOUND))
            ctc_log_error("The backfill skips study %s: %s", study_id, error->message);
        if (is_any_waiting) {
            g_ptr_array_add(backfill->active_ids, g_strdup(study_id));
            backfill->queued_count++;
        }
        backfill->visited_count++;
        ctc_replace_string(&backfill->last_study_id, study_id);
    }
    backfill->total_count = backfill->visited_count + (int)remaining_ids->len;
    if (remaining_ids->len == 0 && backfill->active_ids->len == 0)
        backfill->phase = CTC_BACKFILL_DONE;
}

/* Returns whether a backfill is running. *remaining_ids caches list_remaining_studies() between calls. */
static bool run_step(GPtrArray **remaining_ids)
{
    CTC_LOCK(&mutex);
    g_autoptr(CtcBackfillState) backfill = read_stored_state(nullptr);
    if (backfill == nullptr)
        return false;
    bool is_running = backfill->phase == CTC_BACKFILL_RUNNING;
    if (!is_running || backfill->last_study_id == nullptr)
        g_clear_pointer(remaining_ids, g_ptr_array_unref);
    if (is_running && *remaining_ids == nullptr) {
        *remaining_ids = list_remaining_studies(backfill);
        if (*remaining_ids == nullptr)
            return false;
    }
    json_auto_t *before = ctc_backfill_state_to_json(backfill);
    advance_backfill(backfill, *remaining_ids);
    json_auto_t *after = ctc_backfill_state_to_json(backfill);
    if (!json_equal(before, after) && !ctc_property_write_json(CTC_PROPERTY_BACKFILL, after, nullptr))
        g_clear_pointer(remaining_ids, g_ptr_array_unref);
    return is_running;
}

void ctc_backfill_run_scheduler(void)
{
    g_autoptr(GPtrArray) remaining_ids = nullptr;
    while (!ctc_is_shutting_down())
        ctc_wakeup_wait(&wakeup, run_step(&remaining_ids) ? STEP_INTERVAL_S : IDLE_INTERVAL_S);
}

void ctc_backfill_wake_scheduler(void)
{
    ctc_wakeup_signal(&wakeup);
}

static bool send_status(const CtcRequest *request, const CtcBackfillState *backfill)
{
    json_auto_t *status = ctc_backfill_status_to_json(backfill);
    return ctc_response_send_json(request, status);
}

static bool write_state(const CtcBackfillState *backfill, GError **error)
{
    json_auto_t *json = ctc_backfill_state_to_json(backfill);
    ctc_backfill_wake_scheduler();
    return ctc_property_write_json(CTC_PROPERTY_BACKFILL, json, error);
}

static bool handle_get_status(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcBackfillState) backfill = ctc_backfill_read_state(error);
    return backfill != nullptr && send_status(request, backfill);
}

static bool handle_start(const CtcRequest *request, GError **error)
{
    json_auto_t *options = ctc_request_parse_json(request, error);
    if (options == nullptr || !ctc_settings_check_valid(error))
        return false;
    int store_reports = false;
    int include_outdated = false;
    if (json_unpack(options, "{s?b, s?b !}", "StoreReports", &store_reports, "Outdated", &include_outdated) != 0)
        return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST,
                                  "The options are StoreReports and Outdated, each true or false");
    /* Instances that were stored before this request must not be treated as arrivals after it. */
    ctc_changes_process_new();
    json_auto_t *statistics = ctc_orthanc_get_json(error, "/statistics");
    if (statistics == nullptr)
        return false;
    g_autoptr(CtcBackfillState) backfill = ctc_backfill_state_new();
    backfill->phase = CTC_BACKFILL_RUNNING;
    backfill->store_reports = store_reports;
    backfill->include_outdated = include_outdated;
    backfill->total_count = (int)ctc_json_get_number_or_zero(statistics, "CountStudies");
    CTC_LOCK(&mutex);
    return write_state(backfill, error) && send_status(request, backfill);
}

static bool handle_pause_or_resume(const CtcRequest *request, GError **error)
{
    CTC_LOCK(&mutex);
    g_autoptr(CtcBackfillState) backfill = read_stored_state(error);
    if (backfill == nullptr)
        return false;
    if (backfill->phase != CTC_BACKFILL_RUNNING && backfill->phase != CTC_BACKFILL_PAUSED)
        return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "No backfill is running or paused on this node");
    backfill->phase = g_str_equal(request->groups[0], "pause") ? CTC_BACKFILL_PAUSED : CTC_BACKFILL_RUNNING;
    return write_state(backfill, error) && send_status(request, backfill);
}

const CtcRoute CTC_BACKFILL_ROUTES[] = {
    CTC_GET("/backfill", handle_get_status),
    CTC_POST("/backfill", handle_start),
    CTC_POST("/backfill/(pause|resume)", handle_pause_or_resume),
    CTC_ROUTES_END,
};
