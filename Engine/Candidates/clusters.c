#include "Engine/Candidates/clusters.h"

#include <limits.h>

/* Two peaks stay separate if the response between them falls below this fraction of the lower peak. */
constexpr float VALLEY_FRACTION = 0.6f;
constexpr guint UNVISITED = UINT_MAX;

static int compare_responses_descending(const void *a, const void *b, void *response)
{
    float first = ((float *)response)[*(const guint *)a], second = ((float *)response)[*(const guint *)b];
    return (first < second) - (first > second);
}

static guint find_peak(guint *parent, guint point)
{
    while (parent[point] != point)
        point = parent[point] = parent[parent[point]];
    return point;
}

/* Watershed in order of descending @response. Returns a new union-find parent array whose roots are the peaks. */
static guint *run_watershed(const CtcGraph *graph, float *response)
{
    g_autofree guint *order = g_new(guint, graph->count);
    guint *parent = g_new(guint, graph->count);
    for (guint i = 0; i < graph->count; i++) {
        order[i] = i;
        parent[i] = UNVISITED;
    }
    g_qsort_with_data(order, (int)graph->count, sizeof(guint), compare_responses_descending, response);
    for (guint n = 0; n < graph->count; n++) {
        guint point = parent[order[n]] = order[n];
        for (guint k = graph->offsets[point]; k < graph->offsets[point + 1]; k++) {
            if (parent[graph->neighbors[k]] == UNVISITED)
                continue;
            guint point_peak = find_peak(parent, point), neighbor_peak = find_peak(parent, graph->neighbors[k]);
            guint lower = response[point_peak] <= response[neighbor_peak] ? point_peak : neighbor_peak;
            if (response[point] >= VALLEY_FRACTION * response[lower])
                parent[lower] = lower == point_peak ? neighbor_peak : point_peak;
        }
    }
    return parent;
}

static GArray *summarize_clusters(const GArray *wall, const float *response, guint *parent)
{
    g_autofree CtcCluster *sums = g_new0(CtcCluster, wall->len);
    g_autofree float *weights = g_new0(float, wall->len);
    for (guint i = 0; i < wall->len; i++) {
        const CtcWallPoint *point = &g_array_index(wall, CtcWallPoint, i);
        guint peak = find_peak(parent, i);
        float weight = ctc_max(response[i] - VALLEY_FRACTION * response[peak], 0);
        sums[peak] =
            (CtcCluster){ctc_vec3_add_scaled(sums[peak].center_mm, point->point_mm, weight),
                         ctc_vec3_add_scaled(sums[peak].outward, point->outward, weight), sums[peak].point_count + 1};
        weights[peak] += weight;
    }
    GArray *clusters = g_array_new(false, false, sizeof(CtcCluster));
    for (guint i = 0; i < wall->len; i++)
        if (weights[i] > 0) {
            sums[i].center_mm = ctc_vec3_scale(sums[i].center_mm, 1 / weights[i]);
            sums[i].outward = ctc_vec3_normalize(sums[i].outward);
            g_array_append_val(clusters, sums[i]);
        }
    return clusters;
}

GArray *ctc_find_clusters(const GArray *wall, const float *response, const CtcGrid *grid)
{
    g_autoptr(GArray) passed = g_array_new(false, false, sizeof(CtcWallPoint));
    g_autofree float *passed_response = g_new(float, wall->len);
    for (guint i = 0; i < wall->len; i++)
        if (response[i] > 0) {
            passed_response[passed->len] = response[i];
            g_array_append_val(passed, g_array_index(wall, CtcWallPoint, i));
        }
    g_autoptr(CtcGraph) graph = ctc_wall_graph_new(passed, grid);
    g_autofree guint *parent = run_watershed(graph, passed_response);
    return summarize_clusters(passed, passed_response, parent);
}
