#include "Plugin/Review/report_queue.h"

#include "Plugin/Base/clock.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Review/move_jobs.h"
#include "Plugin/Review/report_objects.h"
#include "Plugin/Review/study_set.h"

constexpr double POLL_INTERVAL_S = 0.2;
constexpr double MAX_RETRY_DELAY_S = 60;

static CtcStudySet queued_studies = CTC_STUDY_SET_INITIALIZER;

void ctc_report_queue_add_study(const char *study_id)
{
    if (!ctc_get_settings()->is_read_only)
        ctc_study_set_add_id(&queued_studies, study_id);
}

void ctc_report_queue_clear(void)
{
    g_strfreev(ctc_study_set_take_ids(&queued_studies));
    ctc_clear_unfinished_moves();
}

/* Returns false if a study failed and has been queued again. */
static bool reconcile_queued_studies(void)
{
    g_auto(GStrv) study_ids = ctc_study_set_take_ids(&queued_studies);
    bool has_succeeded = true;
    for (guint i = 0; study_ids[i] != nullptr && !ctc_is_shutting_down(); i++) {
        const char *study_id = study_ids[i];
        g_autoptr(GError) error = nullptr;
        if (ctc_reconcile_report_objects(study_id, &error) || ctc_error_has_status(error, CTC_HTTP_NOT_FOUND))
            continue;
        ctc_log_warning("The report objects of study %s will be stored later: %s", study_id, error->message);
        ctc_report_queue_add_study(study_id);
        has_succeeded = false;
    }
    return has_succeeded;
}

void ctc_report_queue_run_worker(void)
{
    /* Nobody waits for these writes, so like a backfill they must not make Orthanc recycle a patient. */
    ctc_capacity_set_backfill_thread(true);
    double delay_s = POLL_INTERVAL_S, due_time = 0;
    while (ctc_sleep_unless_shutdown(POLL_INTERVAL_S)) {
        ctc_poll_unfinished_moves();
        if (ctc_get_unix_time() < due_time)
            continue;
        delay_s = reconcile_queued_studies() ? POLL_INTERVAL_S : MIN(2 * delay_s, MAX_RETRY_DELAY_S);
        due_time = ctc_get_unix_time() + delay_s - POLL_INTERVAL_S;
    }
}
