#include "Engine/Candidates/seeds.h"

#include "Engine/Candidates/clusters.h"
#include "Engine/Image/kernel.h"

/* These thresholds are in voxels of the pyramid level. They are well below the response of a polyp of 6 by 2 mm, and
 * above most noise. */
constexpr float MIN_CURVATURE = 0.03f;
constexpr float MIN_PROTRUSION = 0.15f;
constexpr int MIN_CLUSTER_POINTS = 3;

/* Returns a value that is positive where @point of @level passes @filter. */
static float compute_response(const CtcPyramidLevel *level, const CtcWallPoint *point, CtcSeedFilter filter)
{
    float voxel_mm = level->volume->grid.spacing_mm.x;
    if (filter == CTC_SEED_FILTER_PROTRUSION)
        return ctc_compute_protrusion_mm(level->erosion, point->point_mm, point->outward) / voxel_mm - MIN_PROTRUSION;
    /* The second term suppresses ridges of any curvature. */
    return (point->smaller_curvature - 0.1f * point->larger_curvature) * voxel_mm - MIN_CURVATURE;
}

static float *compute_responses(const CtcPyramidLevel *level, CtcSeedFilter filter)
{
    float *responses = g_new(float, level->wall->len);
#pragma omp parallel for
    for (guint i = 0; i < level->wall->len; i++)
        responses[i] = compute_response(level, &g_array_index(level->wall, CtcWallPoint, i), filter);
    return responses;
}

/* Returns a new array with a seed for each cluster of @responses. */
static GArray *find_cluster_seeds(const CtcPyramid *pyramid, int level, CtcSeedFilter filter, const float *responses)
{
    g_autoptr(GArray) clusters =
        ctc_find_clusters(pyramid->levels[level].wall, responses, &pyramid->levels[level].volume->grid);
    GArray *seeds = g_array_new(false, false, sizeof(CtcSeed));
    for (guint i = 0; i < clusters->len; i++) {
        const CtcCluster *cluster = &g_array_index(clusters, CtcCluster, i);
        CtcSeed seed = {cluster->center_mm, cluster->outward, level, filter};
        if (cluster->point_count >= MIN_CLUSTER_POINTS)
            g_array_append_val(seeds, seed);
    }
    return seeds;
}

GArray *ctc_find_seeds(const CtcPyramid *pyramid)
{
    constexpr CtcSeedFilter FILTERS[] = {CTC_SEED_FILTER_PROTRUSION, CTC_SEED_FILTER_CURVATURE};
    constexpr int PART_COUNT = 2 * CTC_PYRAMID_LEVEL_COUNT;
    float *responses[PART_COUNT];
    GArray *parts[PART_COUNT];
    for (int i = 0; i < PART_COUNT; i++)
        responses[i] = compute_responses(&pyramid->levels[i / 2], FILTERS[i % 2]);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < PART_COUNT; i++) {
        parts[i] = find_cluster_seeds(pyramid, i / 2, FILTERS[i % 2], responses[i]);
        g_free(responses[i]);
    }
    return ctc_concatenate_arrays(parts, PART_COUNT, sizeof(CtcSeed));
}
