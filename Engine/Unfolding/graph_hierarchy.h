/* A graph and its ever coarser aggregates, each with an order in which threads can update its nodes in place. */
#pragma once

#include "Engine/Image/graph.h"
#include "Engine/Unfolding/tasks.h"

G_BEGIN_DECLS

/* Results depend on this number, and not on that of the threads. */
constexpr int CTC_MAX_PARTITION_COUNT = 8;

typedef struct CtcGraphHierarchy {
    CtcGraph *graph;
    /* All nodes, grouped as by ctc_graph_order_by_degree(). Partition p has those from index partition_offsets[p] up
     * to the next offset, and no edge joins two partitions. The nodes that separate them come last. */
    guint *order;
    CtcGraph *rows; /* row i has the neighbors of node order[i], so that a pass reads them sequentially */
    int partition_count;
    guint partition_offsets[CTC_MAX_PARTITION_COUNT + 1];
    guint *parents;                    /* per node, its node in `coarser` */
    struct CtcGraphHierarchy *coarser; /* nullptr on the coarsest level, which is never the first */
} CtcGraphHierarchy;

/** Returns the new hierarchy of @graph, which it takes ownership of. */
[[nodiscard]] CtcGraphHierarchy *ctc_graph_hierarchy_new(CtcGraph *graph);
void ctc_graph_hierarchy_free(CtcGraphHierarchy *hierarchy);

G_END_DECLS
