#include "Engine/Unfolding/graph_hierarchy.h"

#include <string.h>

/* Returns whether @node has a neighbor at or after @end. */
static bool has_neighbor_after(const CtcGraph *graph, guint node, guint end)
{
    bool has_neighbor = false;
    for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++)
        has_neighbor |= graph->neighbors[k] >= end;
    return has_neighbor;
}

/* The wall's vertices are numbered along z, so a range of indices is a slab with a short boundary. */
static void partition_nodes(CtcGraphHierarchy *level)
{
    guint count = level->graph->count, inner_count = 0, separator_count = 0;
    guint *order = level->order = ctc_graph_order_by_degree(level->graph);
    g_autofree guint *separators = g_new(guint, count);
    level->partition_count = CLAMP((int)(count / CTC_MIN_PARALLEL_COUNT), 1, CTC_MAX_PARTITION_COUNT);
    guint size = (count / level->partition_count / CTC_GRAPH_CHUNK_NODES + 1) * CTC_GRAPH_CHUNK_NODES;
    for (int partition = 0; partition < level->partition_count; partition++) {
        guint end = MIN((partition + 1) * size, count);
        for (guint i = partition * size; i < end; i++)
            if (has_neighbor_after(level->graph, order[i], end))
                separators[separator_count++] = order[i];
            else
                order[inner_count++] = order[i];
        level->partition_offsets[partition + 1] = inner_count;
    }
    memcpy(order + inner_count, separators, separator_count * sizeof(guint));
}

static CtcGraph *copy_rows(const CtcGraph *graph, const guint *order)
{
    CtcGraph *rows = ctc_graph_new(graph->count, graph->offsets[graph->count]);
    for (guint i = 0, count = 0; i < graph->count; i++) {
        for (guint k = graph->offsets[order[i]], end = graph->offsets[order[i] + 1]; k < end; k++)
            rows->neighbors[count++] = graph->neighbors[k];
        rows->offsets[i + 1] = count;
    }
    return rows;
}

/* Returns a new level, whose order and rows a child task sets. */
static CtcGraphHierarchy *create_level(CtcGraph *graph)
{
    CtcGraphHierarchy *level = g_new0(CtcGraphHierarchy, 1);
    level->graph = graph;
#pragma omp task if (graph->count >= CTC_MIN_PARALLEL_COUNT)
    {
        partition_nodes(level);
        level->rows = copy_rows(graph, level->order);
    }
    return level;
}

CtcGraphHierarchy *ctc_graph_hierarchy_new(CtcGraph *graph)
{
    CtcGraphHierarchy *finest = create_level(graph), *level = finest;
    do {
        level->parents = g_new(guint, level->graph->count);
        level->coarser = create_level(ctc_graph_coarsen(level->graph, level->parents));
        level = level->coarser;
    } while (level->graph->offsets[level->graph->count] > 0);
#pragma omp taskwait
    return finest;
}

void ctc_graph_hierarchy_free(CtcGraphHierarchy *hierarchy)
{
    g_clear_pointer(&hierarchy->coarser, ctc_graph_hierarchy_free);
    ctc_graph_free(hierarchy->graph);
    ctc_graph_free(hierarchy->rows);
    g_free(hierarchy->order);
    g_free(hierarchy->parents);
    g_free(hierarchy);
}
