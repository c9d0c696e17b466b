/* The priority queue of Dijkstra's algorithm: a radix heap (Ahuja et al. 1990) above a small binary heap. A single heap
 * of a colon's size would miss the cache at most levels, and would have to sort the superseded entries too. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

/** A path to `node`. The queue orders entries by `cost`, and then by `node`. */
typedef struct {
    uint32_t node;
    float cost;                  /* finite and not negative */
    uint32_t voxel, predecessor; /* for the caller */
} CtcQueueEntry;

/** The state of a node during the search. */
typedef struct {
    float weight;
    float cost; /* of the best path so far; an entry with another cost is superseded */
} CtcNodeCost;

typedef struct CtcNodeQueue CtcNodeQueue;

/** Returns a new, empty queue. @costs has an element for each node, and must outlive the queue. */
[[nodiscard]] CtcNodeQueue *ctc_node_queue_new(const CtcNodeCost *costs);
void ctc_node_queue_free(CtcNodeQueue *queue);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcNodeQueue, ctc_node_queue_free)

/** Adds @entry to @queue. Its cost must be at least that of the last entry that was removed. */
void ctc_node_queue_push(CtcNodeQueue *queue, CtcQueueEntry entry);

/** Moves the first entry of @queue that is not superseded to @entry. Returns false if there is none. */
[[nodiscard]] bool ctc_node_queue_pop(CtcNodeQueue *queue, CtcQueueEntry *entry);

/**
 * Returns an entry that will soon be removed from @queue, for prefetching: the next for a @position of 0, and one of
 * the following for 1 and 2. Returns nullptr if it is not known yet. The entry is valid until @queue changes.
 */
const CtcQueueEntry *ctc_node_queue_peek(const CtcNodeQueue *queue, uint32_t position);

G_END_DECLS
