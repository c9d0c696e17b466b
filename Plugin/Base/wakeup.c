#include "Plugin/Base/wakeup.h"

#include <glib.h>

#include "Plugin/Base/lock.h"

void ctc_wakeup_signal(CtcWakeup *wakeup)
{
    CTC_LOCK(&wakeup->mutex);
    wakeup->is_signaled = true;
    pthread_cond_signal(&wakeup->condition);
}

void ctc_wakeup_wait(CtcWakeup *wakeup, double timeout_s)
{
    constexpr long NS_PER_US = 1000;
    gint64 deadline_us = g_get_monotonic_time() + (gint64)(timeout_s * G_USEC_PER_SEC);
    const struct timespec deadline = {deadline_us / G_USEC_PER_SEC, deadline_us % G_USEC_PER_SEC * NS_PER_US};
    CTC_LOCK(&wakeup->mutex);
    while (!wakeup->is_signaled &&
           pthread_cond_clockwait(&wakeup->condition, &wakeup->mutex, CLOCK_MONOTONIC, &deadline) == 0)
        ;
    wakeup->is_signaled = false;
}
