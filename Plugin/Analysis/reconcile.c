#include "Plugin/Analysis/reconcile.h"

#include <malloc.h>
#include <math.h>

#include "Plugin/Analysis/analyze.h"
#include "Plugin/Analysis/arrivals.h"
#include "Plugin/Analysis/backfill.h"
#include "Plugin/Analysis/changes.h"
#include "Plugin/Analysis/lease.h"
#include "Plugin/Analysis/pause.h"
#include "Plugin/Analysis/publish.h"
#include "Plugin/Analysis/queue.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/result_store.h"
#include "Plugin/Store/study_events.h"

/* The delay after an error of Orthanc itself, such as a lost database connection or a full disk. */
constexpr double ARCHIVE_RETRY_DELAY_S = 10;
/* The delay after a conflict with a sender or another node. */
constexpr double CONFLICT_RETRY_DELAY_S = 0.2;
/* The delay before a paused study is checked again. It grows with their number, which bounds the total load. */
constexpr double PAUSE_RETRY_DELAY_S = 2;
constexpr double PAUSE_RETRY_DELAY_PER_STUDY_S = 0.5;

/* Upper bounds for the times at which a study's last instances arrived. */
typedef struct {
    double ct_series, all_series;
} ArrivalTimes;

static double estimate_last_arrival_time(const GPtrArray *series_list)
{
    double last_time = 0;
    for (guint i = 0; i < series_list->len; i++) {
        const CtcOrthancSeries *series = series_list->pdata[i];
        last_time = fmax(last_time, ctc_arrivals_estimate_time(series->last_update, ctc_get_unix_time()));
    }
    return last_time;
}

/* Each patient position may cause one run. Further runs indicate a slow sender, so the interval then doubles with each,
 * up to Orthanc's StableAge. */
static double compute_debounce_s(const CtcAnalysisState *state)
{
    constexpr int EXPECTED_RUN_COUNT = 2;
    const CtcSettings *settings = ctc_get_settings();
    double backoff_s = settings->debounce_s * exp2(MAX(state->run_count + 1 - EXPECTED_RUN_COUNT, 0));
    return fmax(settings->debounce_s, fmin(backoff_s, settings->stable_age_s));
}

/* An analysis starts this long before the debounce interval ends, and only storing its result waits for the end. One
 * wasted early run disables this until the study settles. */
static double compute_early_start_s(const CtcAnalysisState *state)
{
    constexpr double MAX_EARLY_START_S = 1;
    return state->was_early_run_wasted ? 0 : fmin(ctc_get_settings()->debounce_s / 2, MAX_EARLY_START_S);
}

/* Returns when the study's next step is due, as far as that is known without listing its instances. */
static double compute_due_time(const CtcAnalysisState *state, const CtcStudyInputs *inputs, ArrivalTimes arrivals)
{
    double due_time = fmax(ctc_lease_get_expiry_time(state), state->retry_time);
    if (ctc_analysis_state_get_cause(state) == CTC_CAUSE_REQUEST)
        return due_time;
    if (state->is_pending || g_strcmp0(state->stamp, inputs->stamp) != 0)
        return fmax(due_time, arrivals.ct_series + compute_debounce_s(state) - compute_early_start_s(state));
    return fmax(due_time,
                state->is_report_due ? arrivals.all_series + ctc_get_settings()->stable_age_s : state->recovery_time);
}

/* Removes an expired lease, and sets is_pending to whether the engine must run on the CtcStudyInputs in data. */
static bool update_pending_flag(CtcAnalysisState *state, void *data, GError **error)
{
    const CtcStudyInputs *inputs = data;
    if (!ctc_lease_check_available(state, error))
        return false;
    ctc_lease_record_clear(&state->lease);
    if (g_strcmp0(state->fingerprint, inputs->fingerprint) != 0 || ctc_stored_result_is_absent(inputs->study_id)) {
        if (!state->is_pending)
            ctc_analysis_state_set_pending(state, CTC_CAUSE_ARRIVAL);
        return true;
    }
    ctc_replace_string(&state->stamp, inputs->stamp);
    if (ctc_analysis_state_get_cause(state) == CTC_CAUSE_ARRIVAL)
        ctc_analysis_state_clear_pending(state);
    return true;
}

static bool perform_step(const CtcAnalysisState *state, const CtcStudyInputs *inputs, ArrivalTimes arrivals,
                         GError **error)
{
    if (ctc_analysis_state_is_settled(state))
        return ctc_pause_recover_study(inputs, error);
    ctc_capacity_set_backfill_thread(ctc_analysis_state_is_backfill(state));
    if (!ctc_pause_check_archive(state, error))
        return false;
    bool has_succeeded =
        state->is_pending ? ctc_attempt_analysis(inputs, arrivals.ct_series, error) : ctc_publish_result(inputs, error);
    /* Each malloc arena would otherwise retain the memory of the large files that it has just held. */
    malloc_trim(0);
    return has_succeeded;
}

/* Saves listing the instances. An overwritten one, which the stamp may miss, marks the study as pending. */
static bool is_up_to_date(const CtcAnalysisState *state, const CtcStudyInputs *inputs)
{
    return ctc_analysis_state_is_settled(state) && !ctc_analysis_state_awaits_scratch(state) &&
           state->lease.node_name == nullptr && g_strcmp0(state->stamp, inputs->stamp) == 0 &&
           !ctc_stored_result_is_absent(inputs->study_id);
}

/* Performs at most one step. Sets next_time if the study must be reconciled again. */
static bool reconcile_study(const char *study_id, double *next_time, GError **error)
{
    g_autoptr(CtcAnalysisState) initial_state = ctc_analysis_state_read(study_id, error);
    if (initial_state == nullptr || !ctc_analysis_state_is_stored(initial_state))
        return initial_state != nullptr;
    g_autoptr(CtcStudyInputs) inputs = ctc_study_inputs_read(study_id, error);
    if (inputs == nullptr || is_up_to_date(initial_state, inputs))
        return inputs != nullptr;
    ArrivalTimes arrivals = {estimate_last_arrival_time(inputs->ct_series),
                             estimate_last_arrival_time(inputs->all_series)};
    double due_time = compute_due_time(initial_state, inputs, arrivals);
    if (due_time > ctc_get_unix_time()) {
        *next_time = due_time;
        return true;
    }
    /* Unprocessed changes for these same instances would mark the study as pending again after its analysis. */
    ctc_changes_process_new();
    if (!ctc_study_inputs_list_instances(inputs, error))
        return false;
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_update(study_id, update_pending_flag, inputs, error);
    if (state == nullptr || (ctc_analysis_state_is_settled(state) && !ctc_analysis_state_awaits_scratch(state)))
        return state != nullptr;
    *next_time = compute_due_time(state, inputs, arrivals);
    return *next_time > ctc_get_unix_time() || perform_step(state, inputs, arrivals, error);
}

static double compute_retry_delay_s(const char *study_id, const GError *error)
{
    if (ctc_error_has_status(error, CTC_HTTP_CONFLICT) || ctc_error_has_status(error, CTC_HTTP_NOT_FOUND))
        return CONFLICT_RETRY_DELAY_S;
    if (ctc_error_has_status(error, CTC_HTTP_INSUFFICIENT_STORAGE))
        return PAUSE_RETRY_DELAY_S + PAUSE_RETRY_DELAY_PER_STUDY_S * ctc_queue_count_paused(false, nullptr);
    ctc_log_error("Study %s will be tried again: %s", study_id, error->message);
    return ARCHIVE_RETRY_DELAY_S;
}

static void run_jobs(bool is_backfill_only)
{
    for (CtcQueueJob job; ctc_queue_take_job(&job, is_backfill_only);) {
        double next_time = INFINITY;
        g_autoptr(GError) error = nullptr;
        if (!reconcile_study(job.study_id, &next_time, &error) && !ctc_is_shutting_down())
            next_time = ctc_get_unix_time() + compute_retry_delay_s(job.study_id, error);
        bool is_paused = ctc_error_has_status(error, CTC_HTTP_INSUFFICIENT_STORAGE);
        if (ctc_queue_set_pause_reason(&job, is_paused ? error->message : nullptr))
            ctc_log_warning("Study %s is paused: %s", job.study_id, error->message);
        ctc_study_emit_event(job.study_id, CTC_STUDY_EVENT_STATE_CHANGED);
        ctc_capacity_set_backfill_thread(false);
        ctc_queue_finish_job(&job, next_time);
        if (job.cause == CTC_CAUSE_BACKFILL)
            ctc_backfill_wake_scheduler();
    }
}

void ctc_run_worker(void)
{
    run_jobs(false);
}

void ctc_run_backfill_worker(void)
{
    run_jobs(true);
}
