#include "Plugin/Worklist/audit.h"

#include <stdatomic.h>

#include "Plugin/Analysis/queue.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Store/state_store.h"
#include "Plugin/Store/study_inputs.h"
#include "Plugin/Worklist/index.h"

/* A scan proceeds in batches. A deletion most likely concerns a recent study, so one batch of those is checked first.
 */
constexpr guint BATCH_SIZE = 50;
/* Each batch is followed by a pause of this multiple of its duration, which limits the load on the database. */
constexpr double PAUSE_FACTOR = 9;
constexpr double MIN_PAUSE_S = 0.3;
constexpr double MAX_PAUSE_S = 5;
/* Periodic scans find deletions through a node that exited before its own scan. */
constexpr double SCAN_INTERVAL_S = 3600;

static atomic_bool has_deletion;

void ctc_audit_record_deletion(void)
{
    has_deletion = true;
}

static bool load_worklist(void)
{
    g_auto(GStrv) study_ids = ctc_orthanc_list_study_ids_by_age(nullptr);
    if (study_ids == nullptr)
        return false;
    for (guint i = g_strv_length(study_ids); i > 0 && !ctc_is_shutting_down(); i--) {
        g_autoptr(CtcAnalysisState) state = ctc_index_load_study(study_ids[i - 1], CTC_INDEX_OLDEST);
        if (state != nullptr)
            ctc_queue_add_if_unsettled(study_ids[i - 1], state);
    }
    return true;
}

static void audit_study(const char *study_id)
{
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_read(study_id, nullptr);
    g_autoptr(CtcStudyInputs) inputs = ctc_study_inputs_read(study_id, nullptr);
    if (inputs == nullptr)
        ctc_index_refresh_study(study_id, CTC_INDEX_OLDEST);
    else if (state == nullptr)
        ctc_queue_add_study(study_id, CTC_CAUSE_ARRIVAL);
    else if (g_strcmp0(state->stamp, inputs->stamp) != 0 || !ctc_analysis_state_is_settled(state))
        ctc_queue_add_study(study_id, ctc_analysis_state_get_cause(state));
}

/* Audits the batch of study_ids that starts at the index begin. Returns the start of the next batch. */
static guint audit_batch(const GPtrArray *study_ids, guint begin)
{
    guint end = MIN(begin + BATCH_SIZE, study_ids->len);
    for (guint i = begin; i < end && !ctc_is_shutting_down(); i++)
        audit_study(study_ids->pdata[i]);
    return end;
}

void ctc_audit_run_scanner(void)
{
    while (!load_worklist() && ctc_sleep_unless_shutdown(MAX_PAUSE_S))
        ;
    ctc_index_set_loaded();
    g_autoptr(GPtrArray) scan_ids = g_ptr_array_new();
    guint next_index = 0;
    double next_scan_time = 0;
    for (double pause_s = 0; ctc_sleep_unless_shutdown(CLAMP(pause_s, MIN_PAUSE_S, MAX_PAUSE_S));) {
        double start_time = ctc_get_unix_time();
        if (atomic_exchange(&has_deletion, false)) {
            g_autoptr(GPtrArray) recent_ids = ctc_index_list_recent_ids(BATCH_SIZE);
            audit_batch(recent_ids, 0);
            next_scan_time = 0;
        }
        if (next_index == scan_ids->len && start_time >= next_scan_time) {
            g_ptr_array_unref(scan_ids);
            scan_ids = ctc_index_list_recent_ids(SIZE_MAX);
            next_index = 0;
            next_scan_time = start_time + SCAN_INTERVAL_S;
        }
        next_index = audit_batch(scan_ids, next_index);
        pause_s = (ctc_get_unix_time() - start_time) * PAUSE_FACTOR;
    }
}
