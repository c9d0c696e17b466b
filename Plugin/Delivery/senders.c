#include "Plugin/Delivery/senders.h"

#include <stdatomic.h>

#include "Plugin/Base/threads.h"
#include "Plugin/Delivery/attempt.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Review/study_set.h"

constexpr double POLL_INTERVAL_S = 0.1;

static CtcStudySet added_studies[CTC_MAX_DESTINATION_COUNT] = {
    [0 ... CTC_MAX_DESTINATION_COUNT - 1] = CTC_STUDY_SET_INITIALIZER,
};
static atomic_int started_thread_count;

static double get_monotonic_time_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

/* @due_times has the monotonic time of the next check of each study. */
static void attempt_due_deliveries(GHashTable *due_times, const CtcDestination *destination)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, due_times);
    char *study_id = nullptr;
    double *due_time_s = nullptr;
    while (!ctc_is_shutting_down() && g_hash_table_iter_next(&iterator, (void **)&study_id, (void **)&due_time_s)) {
        if (*due_time_s > get_monotonic_time_s())
            continue;
        double delay_s = ctc_attempt_delivery(study_id, destination);
        *due_time_s = get_monotonic_time_s() + delay_s;
        if (delay_s < 0)
            g_hash_table_iter_remove(&iterator);
    }
}

static void run_sender(void)
{
    int index = atomic_fetch_add(&started_thread_count, 1);
    /* Caching a PDF must not make Orthanc recycle a patient. */
    ctc_capacity_set_backfill_thread(true);
    g_autoptr(GHashTable) due_times = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    while (ctc_sleep_unless_shutdown(POLL_INTERVAL_S)) {
        g_auto(GStrv) study_ids = ctc_study_set_take_ids(&added_studies[index]);
        for (guint i = 0; study_ids[i] != nullptr; i++)
            g_hash_table_replace(due_times, g_strdup(study_ids[i]), g_new0(double, 1));
        attempt_due_deliveries(due_times, ctc_get_destination(index));
    }
}

static int count_senders(void)
{
    return ctc_get_settings()->is_read_only ? 0 : ctc_count_destinations();
}

void ctc_senders_start_threads(void)
{
    for (int i = 0; i < count_senders(); i++) {
        int error_number = ctc_thread_start(run_sender);
        if (error_number != 0)
            ctc_log_error("Could not start a thread that delivers reports: %s", g_strerror(error_number));
    }
}

void ctc_senders_add_study(const char *study_id)
{
    for (int i = 0; i < count_senders(); i++)
        ctc_study_set_add_id(&added_studies[i], study_id);
}

void ctc_senders_clear(void)
{
    for (int i = 0; i < CTC_MAX_DESTINATION_COUNT; i++)
        g_strfreev(ctc_study_set_take_ids(&added_studies[i]));
    started_thread_count = 0;
}
