/* Scoped locking. The plugin uses POSIX mutexes because race detectors do not recognize GLib's. */
#pragma once

#include <pthread.h>

// NOLINTBEGIN(bugprone-macro-parentheses): the macro expands to a declaration.
/** Locks @mutex until the end of the enclosing block. */
#define CTC_LOCK(mutex)                                                                                                \
    [[maybe_unused, gnu::cleanup(ctc_mutex_release)]] pthread_mutex_t *lock_guard = ctc_mutex_acquire(mutex)
// NOLINTEND(bugprone-macro-parentheses)

static inline pthread_mutex_t *ctc_mutex_acquire(pthread_mutex_t *mutex)
{
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void ctc_mutex_release(pthread_mutex_t **mutex)
{
    pthread_mutex_unlock(*mutex);
}
