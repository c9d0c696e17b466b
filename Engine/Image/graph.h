/* An undirected graph in compressed sparse row form, for values on a surface. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Node i has neighbors[k] for offsets[i] <= k < offsets[i + 1]. */
typedef struct {
    guint count;
    guint *offsets, *neighbors;
} CtcGraph;

/** Returns a new graph of @count nodes with room for @max_neighbor_count neighbors in all. Its offsets are 0. */
[[nodiscard]] CtcGraph *ctc_graph_new(guint count, size_t max_neighbor_count);
void ctc_graph_free(CtcGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcGraph, ctc_graph_free)

/**
 * Returns a new graph whose nodes are aggregates of adjacent nodes of @graph; on a surface, about four each. Writes
 * each node's aggregate to @parents.
 */
[[nodiscard]] CtcGraph *ctc_graph_coarsen(const CtcGraph *graph, guint *parents);

constexpr guint CTC_GRAPH_CHUNK_NODES = 512;

/**
 * Returns a new array with the nodes of @graph, sorted by degree within each chunk of CTC_GRAPH_CHUNK_NODES. In this
 * order, the CPU predicts the length of the loop over a node's neighbors, and successive nodes are rarely adjacent.
 */
[[nodiscard]] guint *ctc_graph_order_by_degree(const CtcGraph *graph);

/**
 * Returns the new subgraph of the @max_count nodes of @graph that are nearest to node @start, continued in other
 * components if necessary. Writes their indices in @graph, which ascend, to @indices.
 */
[[nodiscard]] CtcGraph *ctc_graph_crop(const CtcGraph *graph, guint start, guint max_count, guint *indices);

G_END_DECLS
