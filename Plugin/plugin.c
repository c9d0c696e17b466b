/* Orthanc's entry points. They connect the plugin's layers, and start and stop them in order. */
#include "Plugin/Analysis/backfill.h"
#include "Plugin/Analysis/changes.h"
#include "Plugin/Analysis/engine.h"
#include "Plugin/Analysis/engine_setup.h"
#include "Plugin/Analysis/lease.h"
#include "Plugin/Analysis/metrics.h"
#include "Plugin/Analysis/queue.h"
#include "Plugin/Analysis/reconcile.h"
#include "Plugin/Analysis/scheduling.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Delivery/routes.h"
#include "Plugin/Delivery/senders.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/scratch.h"
#include "Plugin/Review/backup.h"
#include "Plugin/Review/migration.h"
#include "Plugin/Review/report_queue.h"
#include "Plugin/Review/routes.h"
#include "Plugin/Review/value_cache.h"
#include "Plugin/Store/backup_store.h"
#include "Plugin/Store/bundle.h"
#include "Plugin/Store/instance_cache.h"
#include "Plugin/Store/review_store.h"
#include "Plugin/Store/study_events.h"
#include "Plugin/Store/volume_cache.h"
#include "Plugin/Viewer/viewer.h"
#include "Plugin/Worklist/audit.h"
#include "Plugin/Worklist/index.h"
#include "Plugin/Worklist/routes.h"

static const CtcRoute *const ROUTE_TABLES[] = {
    CTC_STUDY_ROUTES, CTC_WORKLIST_ROUTES, CTC_BACKFILL_ROUTES, CTC_REVIEW_ROUTES, CTC_DELIVERY_ROUTES,
    CTC_APP_ROUTES,   CTC_VOLUME_ROUTES,   CTC_UNFOLDED_ROUTES, nullptr,
};

static void handle_study_event(const char *study_id, CtcStudyEvent event)
{
    switch (event) {
    case CTC_STUDY_EVENT_STATE_CHANGED:
        /* Opening the review repeats this step, and reports its error. */
        if (ctc_restore_absent_review(study_id, nullptr))
            ctc_back_up_review(study_id, nullptr);
        ctc_schedule_analysis_if_corrected(study_id);
        ctc_index_refresh_study(study_id, CTC_INDEX_NEWEST);
        break;
    case CTC_STUDY_EVENT_RESULT_STALE:
        ctc_queue_add_study(study_id, CTC_CAUSE_ARRIVAL);
        break;
    }
}

static void start_thread(CtcThreadFunc *function)
{
    int error_number = ctc_thread_start(function);
    if (error_number != 0)
        ctc_log_error("Could not start a thread: %s", g_strerror(error_number));
}

/* With an invalid setting, new studies are still marked as pending, and are analyzed once it has been corrected. */
static void start_background_work(void)
{
    const CtcSettings *settings = ctc_get_settings();
    ctc_lease_load_node_name();
    ctc_changes_load_cursor();
    start_thread(ctc_changes_run_poller);
    start_thread(ctc_audit_run_scanner);
    start_thread(ctc_volume_cache_run_eviction);
    if (!settings->is_read_only)
        start_thread(ctc_backup_store_run_expiry);
    start_thread(ctc_report_queue_run_worker);
    ctc_senders_start_threads();
    if (settings->error_message != nullptr || settings->is_read_only)
        return;
    start_thread(ctc_backfill_run_scheduler);
    for (int i = 0; i < settings->worker_count; i++)
        start_thread(ctc_run_worker);
    /* Several nodes would all stage the one waiting study. */
    if (settings->worker_count > 0 && !settings->is_index_shared)
        start_thread(ctc_run_backfill_worker);
    ctc_log_warning("Started with Workers %d, Threads %d, MemoryLimitMb %d", settings->worker_count,
                    settings->thread_count, settings->memory_limit_mb);
}

static void stop_background_work(void)
{
    ctc_begin_shutdown();
    ctc_queue_wake_workers();
    ctc_backfill_wake_scheduler();
    ctc_threads_join();
}

/* Except for OrthancStarted and OrthancStopped, this callback must neither block nor call Orthanc. */
static OrthancPluginErrorCode handle_orthanc_change(OrthancPluginChangeType change, OrthancPluginResourceType level,
                                                    const char *id)
{
    if (change == OrthancPluginChangeType_NewChildInstance && level == OrthancPluginResourceType_Series)
        ctc_volume_cache_record_change(id);
    else if (change == OrthancPluginChangeType_Deleted)
        ctc_volume_cache_record_change(nullptr);

    if (change == OrthancPluginChangeType_OrthancStarted)
        start_background_work();
    else if (change == OrthancPluginChangeType_OrthancStopped)
        stop_background_work();
    else if (change == OrthancPluginChangeType_NewChildInstance && level == OrthancPluginResourceType_Series)
        ctc_changes_record_arrival(id);
    else if (change == OrthancPluginChangeType_NewChildInstance && level == OrthancPluginResourceType_Study)
        ctc_queue_flag_arrival(id);
    else if (change == OrthancPluginChangeType_Deleted && level == OrthancPluginResourceType_Study)
        ctc_index_remove_study(id);
    else if (change == OrthancPluginChangeType_Deleted)
        ctc_audit_record_deletion();
    return OrthancPluginErrorCode_Success;
}

/* Orthanc calls this and OrthancPluginFinalize() while it has no database and no other thread calls the plugin. */
int32_t OrthancPluginInitialize(OrthancPluginContext *context)
{
    ctc_orthanc_set_context(context);
    ctc_reset_shutdown();
    if (!OrthancPluginCheckVersion(context)) {
        ctc_log_error("Orthanc %s is older than the one that this plugin was built for", context->orthancVersion);
        return -1;
    }
    OrthancPluginSetDescription(context, "Finds and measures colon polyps in CT colonography.");
    ctc_settings_load();
    ctc_scratch_remove_abandoned();
    ctc_engine_setup_init();
    ctc_engine_init();
    ctc_index_init();
    ctc_queue_init();
    ctc_changes_init();
    ctc_metrics_init();
    ctc_study_events_set_callback(handle_study_event);
    ctc_router_register_routes(ROUTE_TABLES);
    ctc_viewer_extend_explorer();
    ctc_review_register_instance_callback();
    OrthancPluginRegisterOnChangeCallback(context, handle_orthanc_change);
    return 0;
}

void OrthancPluginFinalize(void)
{
    ctc_router_clear();
    ctc_changes_clear();
    ctc_queue_clear();
    ctc_report_queue_clear();
    ctc_senders_clear();
    ctc_index_clear();
    ctc_bundle_clear_cache();
    ctc_volume_cache_clear();
    ctc_viewer_clear_cache();
    ctc_value_cache_clear();
    ctc_instance_cache_clear();
    ctc_review_store_clear_cache();
    ctc_backup_store_clear_cache();
    ctc_settings_free();
}

const char *OrthancPluginGetName(void)
{
    return "ctc";
}

const char *OrthancPluginGetVersion(void)
{
    return CTC_VERSION;
}
