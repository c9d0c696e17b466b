#include "Engine/WallMap/baseline.h"

#include "Engine/Image/kernel.h"

/* The total numbers of diffusion steps. */
constexpr int STEP_COUNTS[CTC_BASELINE_SCALE_COUNT] = {2, 6, 18, 54};
/* Wall that is this convex, per millimeter, has half the weight, so that folds and lesions hardly lift the baseline. */
constexpr float HALF_WEIGHT_CURVATURE = 0.08f;
constexpr float MIN_WEIGHT = 0.02f;
constexpr guint CHUNK_NODES = 2048;

/* The weighted sums of position, normal, their dot product and 1. */
typedef float Moments __attribute__((vector_size(32), aligned(4)));

static void init_moments(Moments *moments, const CtcWallNode *node)
{
    float convexity = ctc_max(node->larger_curvature, 0) / HALF_WEIGHT_CURVATURE;
    CtcVec3 p = node->point_mm, n = node->outward;
    *moments =
        (Moments){p.x, p.y, p.z, n.x, n.y, n.z, ctc_vec3_dot(p, n), 1} * (MIN_WEIGHT + 1 / (1 + convexity * convexity));
}

CTC_VECTORIZED static void diffuse_moments(Moments *restrict next, const Moments *restrict moments,
                                           const CtcGraph *graph, guint first, guint end)
{
    for (guint i = first; i < end; i++) {
        Moments sum = moments[i];
        for (guint k = graph->offsets[i]; k < graph->offsets[i + 1]; k++)
            sum += moments[graph->neighbors[k]];
        next[i] = sum * (1.0f / (float)(1 + graph->offsets[i + 1] - graph->offsets[i]));
    }
}

/* For two points p and q of a sphere or cylinder, with normals n and m, (p - q) . (n + m) is 0. Half of its mean over q
 * is therefore the height of p above a curved baseline. */
static CtcBaselineHeight compute_height(const Moments *sums, const CtcWallNode *node)
{
    Moments mean = *sums / (*sums)[7];
    CtcVec3 centroid = {mean[0], mean[1], mean[2]}, normal = {mean[3], mean[4], mean[5]};
    float above_plane_mm = ctc_vec3_dot(ctc_vec3_subtract(node->point_mm, centroid), node->outward);
    return (CtcBaselineHeight){above_plane_mm, (above_plane_mm + ctc_vec3_dot(node->point_mm, normal) - mean[6]) / 2,
                               ctc_vec3_dot(normal, node->outward)};
}

CtcBaselineHeights *ctc_wall_mesh_compute_heights(const CtcWallMesh *mesh, int scale_count)
{
    guint count = mesh->graph->count;
    CtcBaselineHeights *heights = ctc_allocate_voxels(count, sizeof *heights);
    g_autofree Moments *buffers = ctc_allocate_voxels(2 * (size_t)count + 1, sizeof(Moments));
#pragma omp parallel for
    for (guint i = 0; i < count; i++)
        init_moments(&buffers[i], &mesh->nodes[i]);
#pragma omp parallel
    for (int scale = 0, step = 0; scale < scale_count; scale++) {
        for (; step < STEP_COUNTS[scale]; step++) {
#pragma omp for
            for (guint first = 0; first < count; first += CHUNK_NODES)
                diffuse_moments(buffers + (size_t)(step + 1) % 2 * count, buffers + (size_t)step % 2 * count,
                                mesh->graph, first, MIN(first + CHUNK_NODES, count));
        }
#pragma omp for
        for (guint i = 0; i < count; i++)
            heights[i].scales[scale] = compute_height(&buffers[(size_t)step % 2 * count + i], &mesh->nodes[i]);
    }
    return heights;
}
