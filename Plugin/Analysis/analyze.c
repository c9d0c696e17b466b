#include "Plugin/Analysis/analyze.h"

#include "Plugin/Analysis/engine.h"
#include "Plugin/Analysis/engine_setup.h"
#include "Plugin/Analysis/metrics.h"
#include "Plugin/Analysis/pause.h"
#include "Plugin/Analysis/plain_metadata.h"
#include "Plugin/Analysis/queue.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/json.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/placeholder_result.h"
#include "Plugin/Store/result_store.h"
#include "Plugin/Store/stored_corrections.h"
#include "Plugin/Store/volume_cache.h"

/* Two retries cover a transient shortage of memory or disk space. A defect in the engine would fail indefinitely. */
constexpr int MAX_ATTEMPT_COUNT = 3;

typedef struct {
    const CtcStudyInputs *inputs;
    const GArray *corrections; /* may be nullptr */
    double last_arrival_time;
    int request_count;      /* of the state when the attempt began */
    double debounce_end;    /* before this time, inputs may be only a part of the study */
    double idle_duration_s; /* spent waiting for debounce_end */
    const CtcStudyResult *result;
    int64_t output_bytes;
} Attempt;

static bool begin_attempt(CtcAnalysisState *state, void *data, GError **error)
{
    Attempt *attempt = data;
    if (!state->is_pending)
        return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Another node has already analyzed the study");
    attempt->request_count = state->request_count;
    attempt->debounce_end =
        state->cause == CTC_CAUSE_REQUEST ? 0 : attempt->last_arrival_time + ctc_get_settings()->debounce_s;
    state->run_count++;
    return true;
}

/* A run that started within the debounce interval does not indicate a slow sender, so it does not count toward
 * run_count, which drives the debounce backoff. */
static bool record_wasted_early_run(CtcAnalysisState *state, void *, GError **)
{
    state->was_early_run_wasted = true;
    state->run_count--;
    return true;
}

/* Fails, which discards an early result, if another study becomes due before the debounce interval ends. */
static bool wait_for_debounce_end(Attempt *attempt, GError **error)
{
    attempt->idle_duration_s = MAX(attempt->debounce_end - ctc_get_unix_time(), 0);
    return ctc_queue_wait_while_idle(attempt->debounce_end) ||
           ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Another study is waiting");
}

static bool record_failure(CtcAnalysisState *state, void *error_message, GError **)
{
    state->attempt_count++;
    double delay_s =
        state->attempt_count < MAX_ATTEMPT_COUNT ? ctc_get_settings()->debounce_s * state->attempt_count : 0;
    state->retry_time = ctc_get_unix_time() + delay_s;
    ctc_replace_string(&state->error_message, error_message);
    return true;
}

static json_t *instance_ids_to_json(const CtcStudyInputs *inputs)
{
    json_t *all_ids = json_array();
    for (guint i = 0; i < inputs->instances->len; i++) {
        const GPtrArray *instances = inputs->instances->pdata[i];
        json_t *ids = json_array();
        for (guint j = 0; j < instances->len; j++)
            json_array_append_new(ids, json_string(((const CtcOrthancInstance *)instances->pdata[j])->id));
        json_array_append_new(all_ids, ids);
    }
    return all_ids;
}

/* Hashes the encoded result, without its timings, and the instance IDs. Stored digests are compared with new ones, so
 * the hashed text must stay the same between versions. */
static char *compute_digest(const CtcStudyResult *result, const CtcStudyInputs *inputs)
{
    json_auto_t *json = ctc_study_result_to_json(result);
    size_t i;
    json_t *series;
    json_array_foreach (json_object_get(json, "Series"), i, series)
        json_object_del(series, "Seconds");
    json_object_set_new(json, "Instances", instance_ids_to_json(inputs));
    g_autoptr(GBytes) text = ctc_json_to_bytes(json);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, text);
}

/* Clears the fingerprint, so that the attachments match no images until record_result() has run. */
static bool invalidate_result(CtcAnalysisState *state, void *data, GError **)
{
    const Attempt *attempt = data;
    if (state->fingerprint != nullptr && !g_str_equal(state->fingerprint, attempt->inputs->fingerprint))
        state->have_images_changed = true;
    g_clear_pointer(&state->fingerprint, g_free);
    return true;
}

static bool record_result(CtcAnalysisState *state, void *data, GError **)
{
    const Attempt *attempt = data;
    if (ctc_analysis_state_get_cause(state) == CTC_CAUSE_REQUEST)
        state->was_report_requested = true;
    state->is_backfilled = ctc_analysis_state_is_backfill(state);
    if (state->request_count == attempt->request_count)
        ctc_analysis_state_clear_pending(state);
    g_autofree char *digest = compute_digest(attempt->result, attempt->inputs);
    g_autofree char *result_id = g_uuid_string_random();
    ctc_replace_string(&state->fingerprint, attempt->inputs->fingerprint);
    ctc_replace_string(&state->stamp, attempt->inputs->stamp);
    ctc_replace_string(&state->setup_hash, ctc_engine_setup_get_hash());
    g_free(state->corrections_hash);
    state->corrections_hash = ctc_hash_centerline_corrections(attempt->corrections);
    ctc_replace_string(&state->digest, digest);
    ctc_replace_string(&state->result_id, result_id);
    g_clear_pointer(&state->summary, ctc_result_summary_free);
    state->summary = ctc_summarize_result(attempt->result, nullptr);
    state->is_report_due = true;
    if (!ctc_analysis_state_awaits_scratch(state)) {
        state->recovery_count = 0;
        state->recovery_time = 0;
    }
    return true;
}

/* The state is written last: after a kill at any earlier point, the study is still pending and is analyzed again. */
static bool store_output(Attempt *attempt, CtcLease *lease, const CtcEngineOutput *output, GError **error)
{
    attempt->result = output->result;
    attempt->output_bytes = ctc_stored_result_compute_size(output->result, output->bundle);
    return ctc_study_inputs_check_current(attempt->inputs, error) && ctc_capacity_check(attempt->output_bytes, error) &&
           ctc_lease_renew(lease, invalidate_result, attempt, error) &&
           ctc_stored_result_write(lease->study_id, output->result, output->bundle, error) &&
           ctc_lease_release(lease, record_result, attempt, error);
}

static void report_stored_result(const Attempt *attempt, const CtcLease *lease)
{
    g_autoptr(CtcResultSummary) summary = ctc_summarize_result(attempt->result, nullptr);
    bool has_failed = summary->status == CTC_STATUS_FAILED;
    if (has_failed)
        ctc_log_warning("Study %s failed: %s", lease->study_id, summary->reason != nullptr ? summary->reason : "");
    ctc_metrics_count_analysis(ctc_get_unix_time() - lease->start_time - attempt->idle_duration_s, has_failed);
}

static bool schedule_retry(const CtcStudyInputs *inputs, CtcLease *lease, const GError *cause, GError **error)
{
    /* A failure caused by the deletion of an instance during the analysis does not count as an attempt. */
    if (!ctc_study_inputs_check_current(inputs, error))
        return false;
    g_autofree char *message = g_utf8_make_valid(cause->message, -1);
    ctc_log_warning("An attempt to analyse study %s failed: %s", inputs->study_id, message);
    ctc_metrics_count_failed_attempt();
    if (ctc_is_scratch_failure(message))
        ctc_volume_cache_clear();
    return ctc_lease_release(lease, record_failure, message, error);
}

bool ctc_attempt_analysis(const CtcStudyInputs *inputs, double last_arrival_time, GError **error)
{
    Attempt attempt = {.inputs = inputs, .last_arrival_time = last_arrival_time};
    g_auto(CtcEngineReservation) reservation = {};
    g_auto(CtcLease) lease = {};
    if (!ctc_engine_reserve(inputs, &reservation, error) ||
        !ctc_lease_acquire(&lease, inputs->study_id, begin_attempt, &attempt, error))
        return false;
    /* An unreadable review does not hold up the analysis, which is repeated once its corrections can be read. */
    g_autoptr(GArray) corrections = ctc_read_centerline_corrections(inputs->study_id, nullptr);
    attempt.corrections = corrections;
    g_auto(CtcEngineOutput) output = {};
    g_autoptr(GError) cause = nullptr;
    bool are_attempts_exhausted = lease.state->attempt_count >= MAX_ATTEMPT_COUNT;
    if (are_attempts_exhausted)
        output.result = ctc_placeholder_result_new(inputs, CTC_STATUS_FAILED, lease.state->error_message);
    if ((are_attempts_exhausted ||
         ctc_engine_analyze_study(inputs, corrections, &lease, &reservation, &output, &cause)) &&
        wait_for_debounce_end(&attempt, &cause) && store_output(&attempt, &lease, &output, &cause)) {
        report_stored_result(&attempt, &lease);
        return ctc_write_plain_metadata(inputs, error);
    }
    if (ctc_error_has_status(cause, CTC_HTTP_INSUFFICIENT_STORAGE)) {
        ctc_pause_release_lease(&lease, attempt.output_bytes, cause);
        return ctc_forward_error(error, &cause);
    }
    bool is_canceled = ctc_error_has_status(cause, CTC_HTTP_CONFLICT) || ctc_is_shutting_down();
    if (!are_attempts_exhausted && !is_canceled)
        return schedule_retry(inputs, &lease, cause, error);
    if (lease.start_time < attempt.debounce_end)
        ctc_lease_release(&lease, record_wasted_early_run, nullptr, nullptr);
    return ctc_forward_error(error, &cause);
}
