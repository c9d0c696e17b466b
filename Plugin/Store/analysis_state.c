#include "Plugin/Store/analysis_state.h"

#include "Plugin/Process/scratch.h"

CtcAnalysisState *ctc_analysis_state_new(void)
{
    return g_new0(CtcAnalysisState, 1);
}

void ctc_analysis_state_free(CtcAnalysisState *state)
{
    ctc_lease_record_clear(&state->lease);
    g_free(state->error_message);
    g_free(state->fingerprint);
    g_free(state->stamp);
    g_free(state->setup_hash);
    g_free(state->corrections_hash);
    g_free(state->digest);
    g_free(state->result_id);
    g_clear_pointer(&state->summary, ctc_result_summary_free);
    g_free(state->reported_digest);
    g_free(state);
}

bool ctc_analysis_state_is_stored(const CtcAnalysisState *state)
{
    return state->serial > 0;
}

bool ctc_analysis_state_is_settled(const CtcAnalysisState *state)
{
    return !state->is_pending && !state->is_report_due;
}

bool ctc_analysis_state_is_backfill(const CtcAnalysisState *state)
{
    /* Version 0.1.0 recorded only that a backfill had suppressed the SR. */
    return state->is_pending ? state->cause == CTC_CAUSE_BACKFILL : state->is_backfilled || state->is_report_suppressed;
}

bool ctc_analysis_state_awaits_scratch(const CtcAnalysisState *state)
{
    return ctc_analysis_state_get_status(state) == CTC_STATUS_FAILED && ctc_is_scratch_failure(state->summary->reason);
}

bool ctc_analysis_state_is_outdated(const CtcAnalysisState *state, const char *current_setup_hash)
{
    return state->setup_hash != nullptr && !g_str_equal(state->setup_hash, current_setup_hash);
}

CtcCause ctc_analysis_state_get_cause(const CtcAnalysisState *state)
{
    return state->is_pending ? state->cause : CTC_CAUSE_ARRIVAL;
}

CtcStatus ctc_analysis_state_get_status(const CtcAnalysisState *state)
{
    if (state->is_pending)
        return state->lease.node_name != nullptr ? CTC_STATUS_RUNNING : CTC_STATUS_QUEUED;
    return state->summary != nullptr ? state->summary->status : CTC_STATUS_NOT_ANALYZED;
}

void ctc_analysis_state_set_pending(CtcAnalysisState *state, CtcCause cause)
{
    if (!state->is_pending || cause < state->cause)
        state->cause = cause;
    state->is_pending = true;
}

static void reset_failed_attempts(CtcAnalysisState *state)
{
    state->attempt_count = 0;
    state->retry_time = 0;
    state->refused_bytes = 0;
    g_clear_pointer(&state->error_message, g_free);
}

void ctc_analysis_state_clear_pending(CtcAnalysisState *state)
{
    state->is_pending = false;
    reset_failed_attempts(state);
}

void ctc_analysis_state_request_analysis(CtcAnalysisState *state, CtcCause cause, bool with_report)
{
    if (with_report)
        state->is_report_suppressed = false;
    else if (ctc_analysis_state_is_settled(state))
        state->is_report_suppressed = true;
    ctc_analysis_state_set_pending(state, cause);
    if (cause == CTC_CAUSE_REQUEST) {
        state->request_count++;
        reset_failed_attempts(state);
    }
}

void ctc_lease_record_clear(CtcLeaseRecord *record)
{
    g_free(record->node_name);
    *record = (CtcLeaseRecord){};
}
