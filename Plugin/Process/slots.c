#include "Plugin/Process/slots.h"

#include "Plugin/Base/lock.h"
#include "Plugin/Base/threads.h"

constexpr gulong POLL_INTERVAL_US = 20000;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

bool ctc_slot_request(CtcSlot *slot, CtcSlotPool *pool)
{
    CTC_LOCK(&mutex);
    if (slot->pool == nullptr)
        g_queue_push_tail(&pool->slots, slot);
    slot->pool = pool;
    return g_queue_index(&pool->slots, slot) < pool->capacity;
}

bool ctc_slot_acquire(CtcSlot *slot, CtcSlotPool *pool, CtcChildMonitorFunc *monitor, void *data, GError **error)
{
    for (; !ctc_slot_request(slot, pool); g_usleep(POLL_INTERVAL_US)) {
        if (ctc_is_shutting_down())
            return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Orthanc is shutting down");
        if (monitor != nullptr && !monitor(nullptr, data, error))
            return false;
    }
    return true;
}

void ctc_slot_clear(CtcSlot *slot)
{
    CTC_LOCK(&mutex);
    if (slot->pool != nullptr)
        g_queue_remove(&slot->pool->slots, slot);
    slot->pool = nullptr;
}
