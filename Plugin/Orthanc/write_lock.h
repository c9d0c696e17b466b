/* Makes a conditional write atomic. In PostgreSQL's ReadCommitted mode, Orthanc compares the revision and then writes
 * without a row lock, so two writers with the same revision could both succeed. */
#pragma once

#include <pthread.h>

#include "Plugin/Base/error.h"

typedef struct {
    pthread_mutex_t *mutex; /* excludes this node's other threads; nullptr unless it is held */
    char *label_uri;        /* of the label that excludes other nodes; nullptr unless it is set */
} CtcWriteLock;

/**
 * Acquires @lock on the resource @id of @level, such as "studies". Does nothing if the database makes conditional
 * writes atomic. Clear @lock after the write, also if this fails.
 */
[[nodiscard]] bool ctc_write_lock_acquire(CtcWriteLock *lock, const char *level, const char *id, GError **error);
void ctc_write_lock_clear(CtcWriteLock *lock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcWriteLock, ctc_write_lock_clear)
