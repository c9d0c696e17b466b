#include "Plugin/Analysis/scheduling.h"

#include "Plugin/Analysis/queue.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/state_store.h"
#include "Plugin/Store/stored_corrections.h"
#include "Plugin/Store/study_events.h"

typedef struct {
    CtcCause cause;
    bool with_report;
} AnalysisRequest;

void ctc_handle_state_change(const char *study_id)
{
    ctc_study_emit_event(study_id, CTC_STUDY_EVENT_STATE_CHANGED);
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_read(study_id, nullptr);
    if (state != nullptr)
        ctc_queue_add_if_unsettled(study_id, state);
}

static bool apply_request(CtcAnalysisState *state, void *data, GError **)
{
    const AnalysisRequest *request = data;
    ctc_analysis_state_request_analysis(state, request->cause, request->with_report);
    return true;
}

bool ctc_schedule_analysis(const char *study_id, CtcCause cause, bool with_report, GError **error)
{
    g_autoptr(CtcAnalysisState) state =
        ctc_analysis_state_update(study_id, apply_request, &(AnalysisRequest){cause, with_report}, error);
    if (state != nullptr)
        ctc_handle_state_change(study_id);
    return state != nullptr;
}

/* A pending analysis reads the corrections itself, and storing its result causes another comparison. */
static bool has_final_result(const CtcAnalysisState *state)
{
    return state->summary != nullptr && !state->is_pending;
}

static bool set_pending_if_corrected(CtcAnalysisState *state, void *corrections_hash, GError **)
{
    if (has_final_result(state) && g_strcmp0(state->corrections_hash, corrections_hash) != 0)
        ctc_analysis_state_set_pending(state, CTC_CAUSE_REQUEST);
    return true;
}

void ctc_schedule_analysis_if_corrected(const char *study_id)
{
    g_autoptr(CtcAnalysisState) state =
        ctc_get_settings()->is_read_only ? nullptr : ctc_analysis_state_read(study_id, nullptr);
    if (state == nullptr || !has_final_result(state))
        return;
    g_autoptr(GArray) corrections = ctc_read_centerline_corrections(study_id, nullptr);
    g_autofree char *hash = ctc_hash_centerline_corrections(corrections);
    if (corrections == nullptr || g_strcmp0(state->corrections_hash, hash) == 0)
        return;
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcAnalysisState) updated = ctc_analysis_state_update(study_id, set_pending_if_corrected, hash, &error);
    if (updated != nullptr)
        ctc_queue_add_if_unsettled(study_id, updated);
    else
        ctc_log_warning("Could not schedule study %s for its centreline corrections: %s", study_id, error->message);
}
