#include "Plugin/Analysis/pause.h"

#include <math.h>

#include "Plugin/Analysis/queue.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/scratch.h"
#include "Plugin/Store/volume_cache.h"

/* The scratch disk holds the instances and the engine's output, which is less than this fraction of them. */
constexpr double MAX_OUTPUT_FRACTION = 0.25;

/* If a recovered study fails again, the delay before its next recovery doubles each time. */
constexpr double MIN_RECOVERY_DELAY_S = 10;
constexpr double MAX_RECOVERY_DELAY_S = 3600;

/* Orthanc also refuses a file if all other patients are protected. Only another attempt shows when that has ended. */
constexpr double UNPREDICTED_REFUSAL_DELAY_S = 300;

typedef struct {
    int64_t size_bytes;
    const char *message;
    double retry_time;
} Refusal;

static bool record_refusal(CtcAnalysisState *state, void *data, GError **)
{
    const Refusal *refusal = data;
    state->refused_bytes = refusal->size_bytes;
    state->recovery_time = refusal->retry_time;
    if (state->is_pending)
        ctc_replace_string(&state->error_message, refusal->message);
    return true;
}

void ctc_pause_release_lease(CtcLease *lease, int64_t size_bytes, const GError *cause)
{
    Refusal refusal = {.size_bytes = size_bytes, .message = cause->message};
    if (ctc_capacity_check(size_bytes, nullptr))
        refusal.retry_time = ctc_get_unix_time() + UNPREDICTED_REFUSAL_DELAY_S;
    ctc_lease_release(lease, record_refusal, &refusal, nullptr);
}

bool ctc_pause_check_archive(const CtcAnalysisState *state, GError **error)
{
    /* Publishing may write nothing, so only an analysis is refused before its size is known. */
    if (state->refused_bytes == 0)
        return !state->is_pending || ctc_capacity_check(0, error);
    return ctc_capacity_check(state->refused_bytes, error) &&
           (state->recovery_time <= ctc_get_unix_time() || ctc_capacity_set_refusal_error(error));
}

static bool check_scratch_space(const CtcStudyInputs *inputs, GError **error)
{
    double input_bytes = 0;
    for (guint i = 0; i < inputs->ct_series->len; i++) {
        const CtcOrthancSeries *series = inputs->ct_series->pdata[i];
        json_auto_t *statistics = ctc_orthanc_get_json(error, "/series/%s/statistics", series->id);
        if (statistics == nullptr)
            return false;
        input_bytes += g_ascii_strtod(ctc_json_get_string(statistics, "DicomUncompressedSize"), nullptr);
    }
    int64_t required_bytes = (int64_t)(input_bytes * (1 + MAX_OUTPUT_FRACTION));
    if (!ctc_scratch_check_space(required_bytes, nullptr))
        ctc_volume_cache_clear();
    g_autoptr(GError) cause = nullptr;
    return ctc_scratch_check_space(required_bytes, &cause) ||
           ctc_set_http_error(error, CTC_HTTP_INSUFFICIENT_STORAGE, "%s (Ctc.ScratchDirectory).", cause->message);
}

static bool request_recovery(CtcAnalysisState *state, void *, GError **)
{
    if (!ctc_analysis_state_awaits_scratch(state))
        return true;
    /* Without a fingerprint, the failed result matches no images. */
    g_clear_pointer(&state->fingerprint, g_free);
    ctc_analysis_state_set_pending(state,
                                   ctc_analysis_state_is_backfill(state) ? CTC_CAUSE_BACKFILL : CTC_CAUSE_ARRIVAL);
    state->recovery_time =
        ctc_get_unix_time() + fmin(MIN_RECOVERY_DELAY_S * exp2(state->recovery_count), MAX_RECOVERY_DELAY_S);
    state->recovery_count++;
    return true;
}

bool ctc_pause_recover_study(const CtcStudyInputs *inputs, GError **error)
{
    if (!check_scratch_space(inputs, error))
        return false;
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_update(inputs->study_id, request_recovery, nullptr, error);
    return state != nullptr;
}

char *ctc_pause_format_reason(void)
{
    g_autoptr(GError) error = nullptr;
    if (!ctc_settings_check_writable(&error))
        return g_strdup(error->message);
    if (!ctc_capacity_check(0, &error) && ctc_error_has_status(error, CTC_HTTP_INSUFFICIENT_STORAGE))
        return g_strconcat("Analysis and signing are paused. ", error->message, nullptr);
    g_autofree char *cause = nullptr;
    int paused_count = ctc_queue_count_paused(false, &cause);
    if (paused_count == 0)
        return nullptr;
    return g_strdup_printf("Work on %d %s is paused and will resume automatically. %s", paused_count,
                           paused_count == 1 ? "study" : "studies", cause);
}
