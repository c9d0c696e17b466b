#include "Plugin/Viewer/shared_task.h"

#include <stdatomic.h>

#include "Plugin/Base/lock.h"
#include "Plugin/Http/client_watch.h"

constexpr gulong POLL_INTERVAL_US = 10000;

/* Reference-counted: each participant holds a reference. */
typedef struct {
    char *key;
    int client_count;        /* of the participants whose client is connected; guarded by the mutex */
    atomic_bool is_finished; /* set after result and error */
    GBytes *result;
    GError *error;
} Task;

typedef struct {
    Task *task;
    CtcClientWatch watch;
    bool has_left;
} Participant;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static GQueue joinable_tasks;

static void clear_task(void *data)
{
    Task *task = data;
    g_free(task->key);
    g_clear_pointer(&task->result, g_bytes_unref);
    g_clear_error(&task->error);
}

static int compare_task_key(const void *task, const void *key)
{
    return g_strcmp0(((const Task *)task)->key, key);
}

/* Returns whether the task is new, in which case the caller must compute it. */
static bool join_task(Participant *participant, const char *key)
{
    CTC_LOCK(&mutex);
    const GList *link = g_queue_find_custom(&joinable_tasks, key, compare_task_key);
    Task *task = link != nullptr ? g_atomic_rc_box_acquire(link->data) : g_atomic_rc_box_new0(Task);
    if (link == nullptr) {
        task->key = g_strdup(key);
        g_queue_push_tail(&joinable_tasks, task);
    }
    task->client_count++;
    participant->task = task;
    return link == nullptr;
}

/* Updates has_left, and returns whether the task still has a client. No request can join a task without one. */
static bool poll_clients(Participant *participant)
{
    bool is_leaving = !participant->has_left && ctc_client_watch_poll_disconnected(&participant->watch);
    participant->has_left |= is_leaving;
    CTC_LOCK(&mutex);
    Task *task = participant->task;
    task->client_count -= is_leaving;
    if (task->client_count == 0)
        g_queue_remove(&joinable_tasks, task);
    return task->client_count > 0;
}

static bool set_disconnected_error(GError **error)
{
    return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "The client has disconnected");
}

static bool monitor_task(const char *, void *participant, GError **error)
{
    return poll_clients(participant) || set_disconnected_error(error);
}

static void finish_task(Task *task)
{
    CTC_LOCK(&mutex);
    g_queue_remove(&joinable_tasks, task);
    task->is_finished = true;
}

GBytes *ctc_shared_task_run(const CtcRequest *request, const char *key, CtcSharedTaskFunc *compute, const void *data,
                            GError **error)
{
    Participant participant = {};
    ctc_client_watch_init(&participant.watch, request);
    bool is_new = join_task(&participant, key);
    Task *task = participant.task;
    if (is_new) {
        task->result = compute(data, monitor_task, &participant, &task->error);
        finish_task(task);
    }
    while (!task->is_finished && poll_clients(&participant) && !participant.has_left)
        g_usleep(POLL_INTERVAL_US);
    GBytes *result = nullptr;
    if (participant.has_left)
        set_disconnected_error(error);
    else if (task->result != nullptr)
        result = g_bytes_ref(task->result);
    else
        g_propagate_error(error, g_error_copy(task->error));
    ctc_client_watch_clear(&participant.watch);
    g_atomic_rc_box_release_full(task, clear_task);
    return result;
}
