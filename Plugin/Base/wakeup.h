/* Lets other threads end the sleep of one polling thread. A signal that comes before the sleep is not lost. */
#pragma once

#include <pthread.h>

typedef struct {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
    bool is_signaled;
} CtcWakeup;

#define CTC_WAKEUP_INIT {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, false}

/** Ends the current or the next ctc_wakeup_wait() on @wakeup. */
void ctc_wakeup_signal(CtcWakeup *wakeup);

/** Sleeps until @wakeup is signaled, or for at most @timeout_s seconds, and resets it. */
void ctc_wakeup_wait(CtcWakeup *wakeup, double timeout_s);
