#include "Plugin/Analysis/queue.h"

#include <math.h>

#include "Plugin/Base/clock.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Base/threads.h"

typedef struct {
    CtcQueueJob job;
    guint64 sequence_number;
    double due_time;
    bool is_taken;
    bool has_arrival;
    char *pause_reason; /* nullptr unless the last job found the archive or the scratch disk full */
} QueueItem;

static GHashTable *items; /* by study ID */
static guint64 next_sequence_number;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t items_changed = PTHREAD_COND_INITIALIZER;

static void free_item(void *data)
{
    QueueItem *item = data;
    g_free(item->pause_reason);
    g_free(item);
}

void ctc_queue_init(void)
{
    items = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_item);
}

void ctc_queue_clear(void)
{
    g_clear_pointer(&items, g_hash_table_unref);
}

void ctc_queue_add_study(const char *study_id, CtcCause cause)
{
    CTC_LOCK(&mutex);
    QueueItem *item = g_hash_table_lookup(items, study_id);
    if (item == nullptr) {
        item = g_new0(QueueItem, 1);
        g_strlcpy(item->job.study_id, study_id, sizeof item->job.study_id);
        item->sequence_number = next_sequence_number++;
        g_hash_table_insert(items, item->job.study_id, item);
    }
    item->job.cause = cause;
    item->due_time = 0;
    pthread_cond_broadcast(&items_changed);
}

void ctc_queue_add_if_unsettled(const char *study_id, const CtcAnalysisState *state)
{
    if (!ctc_analysis_state_is_settled(state) || ctc_analysis_state_awaits_scratch(state))
        ctc_queue_add_study(study_id, ctc_analysis_state_is_backfill(state) ? CTC_CAUSE_BACKFILL
                                                                            : ctc_analysis_state_get_cause(state));
}

static bool has_higher_priority(const QueueItem *a, const QueueItem *b)
{
    return a->job.cause != b->job.cause ? a->job.cause < b->job.cause : a->sequence_number < b->sequence_number;
}

/* Returns the due item of highest priority, or nullptr. Lowers wake_time to the earliest future due time. */
static QueueItem *find_next_item(bool includes_paused, double *wake_time)
{
    double now = ctc_get_unix_time();
    QueueItem *best = nullptr;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, items);
    for (QueueItem *item; g_hash_table_iter_next(&iterator, nullptr, (void **)&item);) {
        if (item->is_taken || (!includes_paused && item->pause_reason != nullptr))
            continue;
        if (item->due_time > now)
            *wake_time = fmin(*wake_time, item->due_time);
        else if (best == nullptr || has_higher_priority(item, best))
            best = item;
    }
    return best;
}

static gboolean is_taken_outside_backfill(void *, void *value, void *)
{
    const QueueItem *item = value;
    return item->is_taken && item->job.cause != CTC_CAUSE_BACKFILL;
}

/* Otherwise the backfill could get the engine before a study of higher priority that a worker has just taken. */
static bool is_backfill_next(const QueueItem *next)
{
    return next->job.cause == CTC_CAUSE_BACKFILL &&
           g_hash_table_find(items, is_taken_outside_backfill, nullptr) == nullptr;
}

static void wait_for_change(double deadline)
{
    pthread_cond_timedwait(&items_changed, &mutex,
                           &(struct timespec){(time_t)deadline, (long)(fmod(deadline, 1) * 1e9)});
}

bool ctc_queue_take_job(CtcQueueJob *job, bool is_backfill_only)
{
    constexpr double MAX_WAIT_S = 3600;
    CTC_LOCK(&mutex);
    while (!ctc_is_shutting_down()) {
        double wake_time = ctc_get_unix_time() + MAX_WAIT_S;
        QueueItem *item = find_next_item(true, &wake_time);
        if (item != nullptr && (!is_backfill_only || is_backfill_next(item))) {
            item->is_taken = true;
            item->has_arrival = false;
            item->due_time = INFINITY;
            *job = item->job;
            /* The other workers must recompute their deadlines, which may not cover the items that this one awaited. */
            pthread_cond_broadcast(&items_changed);
            return true;
        }
        wait_for_change(wake_time);
    }
    return false;
}

bool ctc_queue_is_preempted(const char *study_id)
{
    CTC_LOCK(&mutex);
    const QueueItem *item = g_hash_table_lookup(items, study_id);
    const QueueItem *next = find_next_item(false, &(double){INFINITY});
    return next != nullptr && next->job.cause < item->job.cause;
}

void ctc_queue_finish_job(const CtcQueueJob *job, double next_time)
{
    CTC_LOCK(&mutex);
    QueueItem *item = g_hash_table_lookup(items, job->study_id);
    item->is_taken = false;
    item->due_time = fmin(item->due_time, next_time);
    if (isinf(item->due_time))
        g_hash_table_remove(items, job->study_id);
    pthread_cond_broadcast(&items_changed);
}

bool ctc_queue_set_pause_reason(const CtcQueueJob *job, const char *reason)
{
    CTC_LOCK(&mutex);
    QueueItem *item = g_hash_table_lookup(items, job->study_id);
    bool is_new = item->pause_reason == nullptr && reason != nullptr;
    ctc_replace_string(&item->pause_reason, reason);
    return is_new;
}

int ctc_queue_count_paused(bool is_backfill_only, char **reason)
{
    CTC_LOCK(&mutex);
    int count = 0;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, items);
    for (QueueItem *item; g_hash_table_iter_next(&iterator, nullptr, (void **)&item);) {
        if (item->pause_reason == nullptr || (is_backfill_only && item->job.cause != CTC_CAUSE_BACKFILL))
            continue;
        if (count++ == 0 && reason != nullptr)
            *reason = g_strdup(item->pause_reason);
    }
    return count;
}

void ctc_queue_wake_workers(void)
{
    CTC_LOCK(&mutex);
    pthread_cond_broadcast(&items_changed);
}

bool ctc_queue_wait_while_idle(double deadline)
{
    CTC_LOCK(&mutex);
    while (ctc_get_unix_time() < deadline) {
        double wake_time = deadline;
        if (ctc_is_shutting_down() || find_next_item(false, &wake_time) != nullptr)
            return false;
        wait_for_change(wake_time);
    }
    return true;
}

void ctc_queue_flag_arrival(const char *study_id)
{
    CTC_LOCK(&mutex);
    QueueItem *item = g_hash_table_lookup(items, study_id);
    if (item != nullptr)
        item->has_arrival = true;
}

bool ctc_queue_take_arrival_flag(const char *study_id)
{
    CTC_LOCK(&mutex);
    QueueItem *item = g_hash_table_lookup(items, study_id);
    bool had_arrival = item->has_arrival;
    item->has_arrival = false;
    return had_arrival;
}
