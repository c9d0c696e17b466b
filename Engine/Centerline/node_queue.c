#include "Engine/Centerline/node_queue.h"

/* The bits of a cost sort in the same order as the cost. They form a high digit, a low digit, and a remainder that only
 * the heap sorts. */
constexpr int DIGIT_BITS = 10;
constexpr int REMAINDER_BITS = 11;
constexpr uint32_t DIGIT_COUNT = 1 << DIGIT_BITS;
constexpr uint32_t INITIAL_CAPACITY = 8;

typedef struct {
    CtcQueueEntry *entries;
    uint32_t count, capacity;
} Bucket;

struct CtcNodeQueue {
    const CtcNodeCost *costs;
    uint32_t digits; /* both digits of the entries in `heap` */
    size_t count;    /* of the entries in `near` and `far` */
    Bucket heap;
    Bucket near[DIGIT_COUNT]; /* by the low digit, for the current high digit */
    Bucket far[DIGIT_COUNT];  /* by the high digit */
};

static uint32_t get_cost_bits(CtcQueueEntry entry)
{
    union {
        float value;
        uint32_t bits;
    } cost = {entry.cost};
    return cost.bits;
}

static uint64_t get_key(CtcQueueEntry entry)
{
    return (uint64_t)get_cost_bits(entry) << 32 | entry.node;
}

static inline void append_entry(Bucket *bucket, CtcQueueEntry entry)
{
    if (bucket->count == bucket->capacity) {
        bucket->capacity = MAX(2 * bucket->capacity, INITIAL_CAPACITY);
        bucket->entries = g_renew(CtcQueueEntry, bucket->entries, bucket->capacity);
    }
    bucket->entries[bucket->count++] = entry;
}

/* Stores `entry` in the unused element `index` of `heap`, or in an ancestor, whose entry then moves down. */
static inline void sift_up(Bucket *heap, uint32_t index, CtcQueueEntry entry)
{
    for (; index > 0 && get_key(heap->entries[(index - 1) / 2]) > get_key(entry); index = (index - 1) / 2)
        heap->entries[index] = heap->entries[(index - 1) / 2];
    heap->entries[index] = entry;
}

/* The gap moves down to a leaf without unpredictable branches, and the last entry seldom rises far from there. */
static CtcQueueEntry pop_heap(Bucket *heap)
{
    CtcQueueEntry *entries = heap->entries, top = entries[0];
    uint32_t index = 0, count = --heap->count;
    for (uint32_t child = 1; child < count; index = child, child = 2 * child + 1) {
        child += get_key(entries[child + 1]) < get_key(entries[child]);
        entries[index] = entries[child];
    }
    sift_up(heap, index, entries[count]);
    return top;
}

CtcNodeQueue *ctc_node_queue_new(const CtcNodeCost *costs)
{
    CtcNodeQueue *queue = g_new0(CtcNodeQueue, 1);
    queue->costs = costs;
    return queue;
}

void ctc_node_queue_free(CtcNodeQueue *queue)
{
    if (queue == nullptr)
        return;
    g_free(queue->heap.entries);
    for (uint32_t digit = 0; digit < DIGIT_COUNT; digit++) {
        g_free(queue->near[digit].entries);
        g_free(queue->far[digit].entries);
    }
    g_free(queue);
}

void ctc_node_queue_push(CtcNodeQueue *queue, CtcQueueEntry entry)
{
    uint32_t digits = get_cost_bits(entry) >> REMAINDER_BITS;
    if (digits == queue->digits) {
        append_entry(&queue->heap, entry);
        sift_up(&queue->heap, queue->heap.count - 1, entry);
        return;
    }
    bool is_near = digits / DIGIT_COUNT == queue->digits / DIGIT_COUNT;
    append_entry(is_near ? &queue->near[digits % DIGIT_COUNT] : &queue->far[digits / DIGIT_COUNT], entry);
    queue->count++;
}

static bool is_current(const CtcNodeQueue *queue, CtcQueueEntry entry)
{
    return queue->costs[entry.node].cost == entry.cost;
}

/* Advances `digits` to the next bucket that has entries, and distributes those that are not superseded. */
static void open_next_bucket(CtcNodeQueue *queue)
{
    Bucket *bucket;
    do
        queue->digits++;
    while (queue->digits % DIGIT_COUNT != 0 && queue->near[queue->digits % DIGIT_COUNT].count == 0);
    if (queue->digits % DIGIT_COUNT != 0)
        bucket = &queue->near[queue->digits % DIGIT_COUNT];
    else
        for (bucket = &queue->far[queue->digits / DIGIT_COUNT]; bucket->count == 0; bucket++)
            queue->digits += DIGIT_COUNT;
    uint32_t current_count = 0;
    for (uint32_t i = 0; i < bucket->count; i++) {
        CtcQueueEntry entry = bucket->entries[current_count] = bucket->entries[i];
        current_count += is_current(queue, entry);
    }
    queue->count -= bucket->count;
    bucket->count = 0;
    for (uint32_t i = 0; i < current_count; i++)
        ctc_node_queue_push(queue, bucket->entries[i]);
}

bool ctc_node_queue_pop(CtcNodeQueue *queue, CtcQueueEntry *entry)
{
    while (queue->heap.count > 0 || queue->count > 0) {
        if (queue->heap.count == 0) {
            open_next_bucket(queue);
            continue;
        }
        *entry = pop_heap(&queue->heap);
        if (is_current(queue, *entry))
            return true;
    }
    return false;
}

const CtcQueueEntry *ctc_node_queue_peek(const CtcNodeQueue *queue, uint32_t position)
{
    return position < queue->heap.count ? &queue->heap.entries[position] : nullptr;
}
