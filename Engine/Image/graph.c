#include "Engine/Image/graph.h"

#include <string.h>

constexpr guint UNASSIGNED = G_MAXUINT;

CtcGraph *ctc_graph_new(guint count, size_t max_neighbor_count)
{
    CtcGraph *graph = g_new(CtcGraph, 1);
    *graph = (CtcGraph){count, g_new0(guint, count + 1), g_new(guint, max_neighbor_count)};
    return graph;
}

void ctc_graph_free(CtcGraph *graph)
{
    g_free(graph->offsets);
    g_free(graph->neighbors);
    g_free(graph);
}

static guint *create_unassigned(guint count)
{
    return memset(g_new(guint, count + 1), 0xff, (count + 1) * sizeof(guint));
}

/* Greedy aggregation: each node that is still free takes its free neighbors. @members lists the nodes by aggregate. */
static guint aggregate_nodes(const CtcGraph *graph, guint *parents, guint *members)
{
    guint aggregate_count = 0, member_count = 0;
    for (guint i = 0; i < graph->count; i++)
        parents[i] = UNASSIGNED;
    for (guint i = 0; i < graph->count && member_count < graph->count; i++) {
        if (parents[i] != UNASSIGNED)
            continue;
        parents[members[member_count++] = i] = aggregate_count;
        for (guint k = graph->offsets[i]; k < graph->offsets[i + 1] && member_count < graph->count; k++)
            if (parents[graph->neighbors[k]] == UNASSIGNED)
                parents[members[member_count++] = graph->neighbors[k]] = aggregate_count;
        aggregate_count++;
    }
    return aggregate_count;
}

CtcGraph *ctc_graph_coarsen(const CtcGraph *graph, guint *parents)
{
    g_autofree guint *members = g_new0(guint, graph->count);
    CtcGraph *coarse = ctc_graph_new(aggregate_nodes(graph, parents, members), graph->offsets[graph->count]);
    g_autofree guint *last_linked = create_unassigned(coarse->count);
    guint neighbor_count = 0;
    for (guint m = 0; m < graph->count; m++) {
        guint node = members[m], parent = parents[node];
        last_linked[parent] = parent;
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++) {
            guint other = parents[graph->neighbors[k]];
            if (last_linked[other] != parent)
                last_linked[coarse->neighbors[neighbor_count++] = other] = parent;
        }
        coarse->offsets[parent + 1] = neighbor_count;
    }
    coarse->neighbors = g_renew(guint, coarse->neighbors, neighbor_count);
    return coarse;
}

constexpr guint DEGREE_CLASS_COUNT = 16;
/* Nodes with consecutive indices are often adjacent, so those of one degree are interleaved with this stride. */
constexpr guint INTERLEAVE_STRIDE = 4;

static guint compute_order_key(const CtcGraph *graph, guint node)
{
    guint degree = graph->offsets[node + 1] - graph->offsets[node];
    return MIN(degree, DEGREE_CLASS_COUNT - 1) * INTERLEAVE_STRIDE + node % INTERLEAVE_STRIDE;
}

guint *ctc_graph_order_by_degree(const CtcGraph *graph)
{
    guint *order = g_new(guint, graph->count);
    for (guint first = 0; first < graph->count; first += CTC_GRAPH_CHUNK_NODES) {
        guint end = MIN(first + CTC_GRAPH_CHUNK_NODES, graph->count);
        guint offsets[DEGREE_CLASS_COUNT * INTERLEAVE_STRIDE + 1] = {first};
        for (guint node = first; node < end; node++)
            offsets[compute_order_key(graph, node) + 1]++;
        for (size_t key = 1; key < G_N_ELEMENTS(offsets); key++)
            offsets[key] += offsets[key - 1];
        for (guint node = first; node < end; node++)
            order[offsets[compute_order_key(graph, node)]++] = node;
    }
    return order;
}

/* Breadth-first search that sets @visited to 0 for @count nodes. Returns the sum of their degrees. */
static size_t visit_nearest_nodes(const CtcGraph *graph, guint start, guint count, guint *visited, guint *queue)
{
    size_t degree_sum = 0;
    for (guint next = 0, length = 0; next < count; next++) {
        if (next == length) {
            while (visited[start] == 0)
                start = (start + 1) % graph->count;
            visited[queue[length++] = start] = 0;
        }
        guint node = queue[next];
        degree_sum += graph->offsets[node + 1] - graph->offsets[node];
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1] && length < count; k++)
            if (visited[graph->neighbors[k]] != 0)
                visited[queue[length++] = graph->neighbors[k]] = 0;
    }
    return degree_sum;
}

CtcGraph *ctc_graph_crop(const CtcGraph *graph, guint start, guint max_count, guint *indices)
{
    guint count = MIN(max_count, graph->count), neighbor_count = 0;
    g_autofree guint *cropped_indices = create_unassigned(graph->count);
    CtcGraph *cropped = ctc_graph_new(count, visit_nearest_nodes(graph, start, count, cropped_indices, indices));
    for (guint node = 0, i = 0; node < graph->count; node++)
        if (cropped_indices[node] != UNASSIGNED)
            indices[cropped_indices[node] = i++] = node;
    for (guint i = 0; i < count; i++) {
        for (guint k = graph->offsets[indices[i]]; k < graph->offsets[indices[i] + 1]; k++)
            if (cropped_indices[graph->neighbors[k]] != UNASSIGNED)
                cropped->neighbors[neighbor_count++] = cropped_indices[graph->neighbors[k]];
        cropped->offsets[i + 1] = neighbor_count;
    }
    return cropped;
}
