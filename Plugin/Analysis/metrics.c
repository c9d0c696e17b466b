#include "Plugin/Analysis/metrics.h"

#include "Plugin/Base/lock.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/settings.h"

typedef struct {
    double analysis_count;
    double failure_count;
    double failed_attempt_count;
    double total_duration_s;
    double last_duration_s;
} Counters;

static Counters counters;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static Counters copy_counters(void)
{
    CTC_LOCK(&mutex);
    return counters;
}

/* Durations are in milliseconds, like Orthanc's own, because newer versions round a metric to an integer. */
static void publish_metrics(void)
{
    const CtcSettings *settings = ctc_get_settings();
    Counters current = copy_counters();
    ctc_orthanc_set_metric("orthanc_ctc_analyses_total", current.analysis_count);
    ctc_orthanc_set_metric("orthanc_ctc_failures_total", current.failure_count);
    ctc_orthanc_set_metric("orthanc_ctc_failed_attempts_total", current.failed_attempt_count);
    ctc_orthanc_set_metric("orthanc_ctc_duration_ms_total", current.total_duration_s * 1000);
    ctc_orthanc_set_metric("orthanc_ctc_last_duration_ms", current.last_duration_s * 1000);
    ctc_orthanc_set_metric("orthanc_ctc_workers", settings->error_message == nullptr ? settings->worker_count : 0);
    ctc_orthanc_set_metric("orthanc_ctc_threads", settings->thread_count);
}

void ctc_metrics_init(void)
{
    counters = (Counters){};
    OrthancPluginRegisterRefreshMetricsCallback(ctc_orthanc_get_context(), publish_metrics);
}

void ctc_metrics_count_analysis(double duration_s, bool has_failed)
{
    CTC_LOCK(&mutex);
    counters.analysis_count++;
    counters.failure_count += has_failed;
    counters.total_duration_s += duration_s;
    counters.last_duration_s = duration_s;
}

void ctc_metrics_count_failed_attempt(void)
{
    CTC_LOCK(&mutex);
    counters.failed_attempt_count++;
}
