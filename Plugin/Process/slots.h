/* A counting semaphore that admits its waiters in order of arrival and lets them cancel. */
#pragma once

#include "Plugin/Process/child.h"

typedef struct {
    int capacity;
    GQueue slots; /* the first `capacity` are held, and the others wait */
} CtcSlotPool;

typedef struct {
    CtcSlotPool *pool; /* nullptr unless the slot is held or awaited */
} CtcSlot;

/** Queues @slot in @pool, unless it is queued, and returns whether it is held. Clear @slot afterwards. */
bool ctc_slot_request(CtcSlot *slot, CtcSlotPool *pool);

/**
 * Requests @slot and waits until it is held. Meanwhile it calls @monitor, unless that is nullptr, with @data, and fails
 * if that does. Fails with CTC_HTTP_UNAVAILABLE at shutdown. Clear @slot afterwards, also if this fails.
 */
[[nodiscard]] bool ctc_slot_acquire(CtcSlot *slot, CtcSlotPool *pool, CtcChildMonitorFunc *monitor, void *data,
                                    GError **error);
void ctc_slot_clear(CtcSlot *slot);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcSlot, ctc_slot_clear)
