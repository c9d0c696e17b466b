#include "Engine/WallMap/wall_features.h"

#include <gsl/gsl_sort_float.h>

#include "Engine/Image/statistics.h"

constexpr guint MIN_CONFIDENT_NODES = 6;
constexpr float CORE_CONFIDENCE_FRACTION = 0.45f;
constexpr float RING_OFFSET_MM = 2.5f;
constexpr int CAP_POINT_COUNT = 2 * CTC_DIRECTION_COUNT;
/* A proposal lies in the region that has the most points of its cap, and at least this many. */
constexpr int MIN_REGION_POINT_COUNT = CAP_POINT_COUNT / 3;
/* The estimate for a point without a node, which is off the searched wall. */
constexpr CtcWallEstimate OFF_WALL = {
    {[CTC_WALL_OUTPUT_LESION] = -8, [CTC_WALL_OUTPUT_STALK] = -8, [CTC_WALL_OUTPUT_DECOY] = -8}};

const char *ctc_wall_feature_get_name(CtcWallFeature feature)
{
    static const char *const NAMES[] = {
        "RegionConfidence",  "RegionPeakLogOdds",  "RegionEdgeSharpness",    "RegionLogArea",   "RegionLogDiameter",
        "RegionLogFullness", "RegionLogCoreRatio", "RegionLogApparentRatio", "RegionLogHeight", "RegionLogNodeHeight",
        "RegionTallness",    "RegionDecoyLogOdds", "RegionStalkLogOdds",     "CapLogOdds",      "CapLowLogOdds",
        "CapRingLogOdds",    "CapRingHighLogOdds", "CapDecoyLogOdds",        "CapStalkLogOdds", "CapRingStalkLogOdds",
        "CapRegionOffset",   "CapLogRegionRatio",  "CapLogApparentRatio",    "CapHeightExcess", "CapNodeHeightExcess"};
    static_assert(G_N_ELEMENTS(NAMES) == CTC_WALL_FEATURE_COUNT);
    return NAMES[feature];
}

static float compute_edge_sharpness(const CtcWallRegion *region, const CtcWallMap *map)
{
    const CtcGraph *graph = map->mesh->graph;
    float sum = 0, count = 1e-3f;
    for (guint i = 0; i < region->nodes->len; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++) {
            float outside = map->estimates[graph->neighbors[k]].values[CTC_WALL_OUTPUT_LESION];
            if (outside <= CTC_REGION_MIN_LOG_ODDS) {
                sum += map->estimates[node].values[CTC_WALL_OUTPUT_LESION] - outside;
                count++;
            }
        }
    }
    return sum / count;
}

void ctc_wall_region_compute_features(const CtcWallRegion *region, const CtcWallMap *map, float *features)
{
    guint count = region->nodes->len, confident_count = MIN(MAX(count / 2, MIN_CONFIDENT_NODES), count);
    g_autofree float *log_odds = g_new(float, count);
    float area_mm2 = 0, diameter_mm = region->extent.diameter.mm;
    for (guint i = 0; i < count; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        log_odds[i] = map->estimates[node].values[CTC_WALL_OUTPUT_LESION];
        area_mm2 += map->mesh->nodes[node].area_mm2;
    }
    gsl_sort_float(log_odds, 1, count);
    float confidence = features[CTC_REGION_CONFIDENCE] =
        ctc_compute_moments(log_odds + count - confident_count, (int)confident_count).mean;
    features[CTC_REGION_PEAK_LOG_ODDS] = log_odds[count - 1];
    features[CTC_REGION_EDGE_SHARPNESS] = compute_edge_sharpness(region, map);
    features[CTC_REGION_LOG_AREA] = logf(area_mm2);
    features[CTC_REGION_LOG_DIAMETER] = logf(diameter_mm);
    features[CTC_REGION_LOG_FULLNESS] = logf(area_mm2 / ((float)G_PI / 4 * diameter_mm * diameter_mm));
    features[CTC_REGION_LOG_CORE_RATIO] =
        logf(ctc_wall_region_measure_diameter(region, map, CORE_CONFIDENCE_FRACTION * confidence).mm / diameter_mm);
    features[CTC_REGION_LOG_APPARENT_RATIO] = logf(ctc_wall_region_get_estimated_diameter_mm(region) / diameter_mm);
    features[CTC_REGION_LOG_HEIGHT] = log1pf(region->extent.height_mm);
    features[CTC_REGION_LOG_NODE_HEIGHT] = log1pf(region->max_node_height_mm);
    features[CTC_REGION_TALLNESS] = region->extent.height_mm / diameter_mm;
    features[CTC_REGION_DECOY_LOG_ODDS] = region->means.values[CTC_WALL_OUTPUT_DECOY];
    features[CTC_REGION_STALK_LOG_ODDS] = region->means.values[CTC_WALL_OUTPUT_HAS_STALK];
}

/* The estimates at some points of a lesion surface. */
typedef struct {
    int count, nodes[CAP_POINT_COUNT];
    float values[CTC_WALL_OUTPUT_COUNT][CAP_POINT_COUNT];
} Probes;

static void add_probe_ring(Probes *probes, const CtcLesionSurface *surface, const CtcWallMap *map, float neck_fraction,
                           float offset_mm)
{
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++, probes->count++) {
        float step = neck_fraction * surface->necks[d].step + offset_mm / surface->step_mm;
        int node = probes->nodes[probes->count] = ctc_wall_map_find_node(
            map, ctc_lesion_surface_get_point(surface, d, step), ctc_lesion_surface_get_normal(surface, d, step));
        CtcWallEstimate estimate = node == CTC_NO_NODE ? OFF_WALL : map->estimates[node];
        for (int output = 0; output < CTC_WALL_OUTPUT_COUNT; output++)
            probes->values[output][probes->count] = estimate.values[output];
    }
}

static float compute_mean(const Probes *probes, CtcWallOutput output)
{
    return ctc_compute_moments(probes->values[output], probes->count).mean;
}

static float compute_quantile(const Probes *probes, CtcWallOutput output, float fraction)
{
    return ctc_compute_quantile(probes->values[output], probes->count, fraction);
}

static int find_majority_region(const Probes *cap, const int *region_ids)
{
    int ids[CAP_POINT_COUNT], best_id = 0, best_count = MIN_REGION_POINT_COUNT - 1;
    for (int i = 0; i < cap->count; i++) {
        ids[i] = cap->nodes[i] == CTC_NO_NODE ? 0 : region_ids[cap->nodes[i]];
        int count = 0;
        for (int k = 0; k <= i && ids[i] != 0; k++)
            count += ids[k] == ids[i];
        best_id = count > best_count ? ids[i] : best_id;
        best_count = MAX(best_count, count);
    }
    return best_id;
}

int ctc_proposal_compute_cap_features(const CtcProposal *proposal, const CtcWallMap *map, const GPtrArray *regions,
                                      const int *region_ids, float *features)
{
    Probes cap = {}, ring = {};
    add_probe_ring(&cap, &proposal->surface, map, 0.25f, 0);
    add_probe_ring(&cap, &proposal->surface, map, 0.6f, 0);
    add_probe_ring(&ring, &proposal->surface, map, 1, RING_OFFSET_MM);
    int region_id = find_majority_region(&cap, region_ids);
    const CtcExtent *extent = &proposal->extent,
                    *region_extent =
                        region_id == 0 ? extent : &((const CtcWallRegion *)regions->pdata[region_id - 1])->extent;
    float diameter_mm = extent->diameter.mm;
    features[CTC_CAP_LOG_ODDS] = compute_mean(&cap, CTC_WALL_OUTPUT_LESION);
    features[CTC_CAP_LOW_LOG_ODDS] = compute_quantile(&cap, CTC_WALL_OUTPUT_LESION, 0.15f);
    features[CTC_CAP_RING_LOG_ODDS] = compute_mean(&ring, CTC_WALL_OUTPUT_LESION);
    features[CTC_CAP_RING_HIGH_LOG_ODDS] = compute_quantile(&ring, CTC_WALL_OUTPUT_LESION, 0.9f);
    features[CTC_CAP_DECOY_LOG_ODDS] = compute_mean(&cap, CTC_WALL_OUTPUT_DECOY);
    features[CTC_CAP_STALK_LOG_ODDS] = compute_mean(&cap, CTC_WALL_OUTPUT_HAS_STALK);
    features[CTC_CAP_RING_STALK_LOG_ODDS] = compute_quantile(&ring, CTC_WALL_OUTPUT_STALK, 0.9f);
    features[CTC_CAP_REGION_OFFSET] = ctc_vec3_get_distance(region_extent->center_mm, extent->center_mm) / diameter_mm;
    features[CTC_CAP_LOG_REGION_RATIO] = logf(region_extent->diameter.mm / diameter_mm);
    features[CTC_CAP_LOG_APPARENT_RATIO] =
        compute_mean(&cap, CTC_WALL_OUTPUT_DIAMETER) + logf(CTC_WALL_UNIT_DIAMETER_MM / diameter_mm);
    features[CTC_CAP_HEIGHT_EXCESS] =
        (expm1f(compute_mean(&cap, CTC_WALL_OUTPUT_PEAK_HEIGHT)) - extent->height_mm) / diameter_mm;
    features[CTC_CAP_NODE_HEIGHT_EXCESS] =
        (expm1f(compute_quantile(&cap, CTC_WALL_OUTPUT_HEIGHT, 0.9f)) - extent->height_mm) / diameter_mm;
    return region_id;
}
