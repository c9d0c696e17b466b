#include "Engine/Unfolding/baselines.h"

#include "Engine/WallMap/baseline.h"

/* Of the baseline with a sigma of 5 mm. */
constexpr int HEIGHT_SCALE_INDEX = 2;
constexpr int NORMAL_DIFFUSION_STEP_COUNT = 24;
constexpr int INTERPOLATION_STEP_COUNT = 3;

static CtcBaseline make_baseline(CtcVec3 vector, float scalar)
{
    return (CtcBaseline){vector.x, vector.y, vector.z, scalar};
}

/* Frees @values, one per node of @level, and returns their new means after @step_count steps of diffusion. */
static CtcBaseline *diffuse_values(CtcBaseline *values, const CtcGraphHierarchy *level, int step_count)
{
    const guint count = level->graph->count, *offsets = level->rows->offsets, *neighbors = level->rows->neighbors;
    const guint *order = level->order;
    g_autofree CtcBaseline *next = g_new(CtcBaseline, count);
    for (int step = 0; step < step_count; step++) {
        CTC_TASK_LOOP(count)
        for (guint i = 0; i < count; i++) {
            guint node = order[i], first = offsets[i], end = offsets[i + 1];
            CtcBaseline sum = values[node];
            for (size_t k = first; k < end; k++)
                sum += values[neighbors[k]];
            next[node] = sum / (float)(1 + end - first);
        }
        CtcBaseline *previous = values;
        values = next;
        next = previous;
    }
    return values;
}

static void estimate_curvatures(CtcWallNode *nodes, const CtcGraph *graph)
{
    constexpr float min_squared_length_mm2 = 1;
    for (guint node = 0; node < graph->count; node++)
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++) {
            const CtcWallNode *neighbor = &nodes[graph->neighbors[k]];
            CtcVec3 chord = ctc_vec3_subtract(neighbor->point_mm, nodes[node].point_mm);
            float curvature = ctc_vec3_dot(ctc_vec3_subtract(neighbor->outward, nodes[node].outward), chord) /
                              ctc_max(ctc_vec3_dot(chord, chord), min_squared_length_mm2);
            nodes[node].larger_curvature = ctc_max(nodes[node].larger_curvature, curvature);
        }
}

/* Returns a new array with the aggregates of the vertices of @mesh, which are about 2 mm apart. */
static CtcWallNode *aggregate_vertices(const CtcHalfEdgeMesh *mesh, const CtcGraphHierarchy *hierarchy)
{
    const CtcGraph *coarse = hierarchy->coarser->graph;
    const guint *parents = hierarchy->parents;
    CtcWallNode *nodes = g_new0(CtcWallNode, coarse->count);
    g_autofree guint *counts = g_new0(guint, coarse->count);
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++) {
        CtcWallNode *node = &nodes[parents[vertex]];
        node->point_mm = ctc_vec3_add(node->point_mm, mesh->vertices[vertex].point_mm);
        node->outward = ctc_vec3_add(node->outward, mesh->vertices[vertex].normal);
        counts[parents[vertex]]++;
    }
    for (guint i = 0; i < coarse->count; i++) {
        nodes[i].point_mm = ctc_vec3_scale(nodes[i].point_mm, 1.0f / counts[i]);
        nodes[i].outward = ctc_vec3_normalize(nodes[i].outward);
    }
    estimate_curvatures(nodes, coarse);
    return nodes;
}

CtcBaseline *ctc_compute_baselines(const CtcHalfEdgeMesh *mesh, const CtcGraphHierarchy *hierarchy)
{
    const CtcGraphHierarchy *fine = hierarchy, *coarse = fine->coarser;
    g_autofree CtcWallNode *nodes = aggregate_vertices(mesh, hierarchy);
    g_autofree CtcBaselineHeights *heights =
        ctc_wall_mesh_compute_heights(&(CtcWallMesh){.graph = coarse->graph, .nodes = nodes}, HEIGHT_SCALE_INDEX + 1);
    g_autofree CtcBaseline *normals = g_new(CtcBaseline, coarse->graph->count);
    for (guint i = 0; i < coarse->graph->count; i++)
        normals[i] = make_baseline(nodes[i].outward, 0);
    normals = diffuse_values(normals, coarse, NORMAL_DIFFUSION_STEP_COUNT);
    CtcBaseline *baselines = g_new(CtcBaseline, fine->graph->count);
    for (guint vertex = 0; vertex < fine->graph->count; vertex++) {
        baselines[vertex] = normals[fine->parents[vertex]];
        baselines[vertex][3] = heights[fine->parents[vertex]].scales[HEIGHT_SCALE_INDEX].above_curved_mm;
    }
    return diffuse_values(baselines, fine, INTERPOLATION_STEP_COUNT);
}
