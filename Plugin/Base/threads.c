#include "Plugin/Base/threads.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    pthread_t id;
    CtcThreadFunc *function;
} Thread;

static GQueue threads;
static atomic_bool is_shutting_down;

static void *run_thread(void *data)
{
    const Thread *thread = data;
    thread->function();
    return nullptr;
}

int ctc_thread_start(CtcThreadFunc *function)
{
    g_autofree Thread *thread = g_new(Thread, 1);
    thread->function = function;
    int error_number = pthread_create(&thread->id, nullptr, run_thread, thread);
    if (error_number == 0)
        g_queue_push_tail(&threads, g_steal_pointer(&thread));
    return error_number;
}

void ctc_threads_join(void)
{
    while (!g_queue_is_empty(&threads)) {
        g_autofree Thread *thread = g_queue_pop_head(&threads);
        pthread_join(thread->id, nullptr);
    }
}

void ctc_reset_shutdown(void)
{
    is_shutting_down = false;
}

void ctc_begin_shutdown(void)
{
    is_shutting_down = true;
}

bool ctc_is_shutting_down(void)
{
    return is_shutting_down;
}

bool ctc_sleep_unless_shutdown(double duration_s)
{
    constexpr double POLL_INTERVAL_S = 0.1;
    for (int poll_count = 0; poll_count * POLL_INTERVAL_S < duration_s && !is_shutting_down; poll_count++)
        g_usleep((gulong)(POLL_INTERVAL_S * G_USEC_PER_SEC));
    return !is_shutting_down;
}
