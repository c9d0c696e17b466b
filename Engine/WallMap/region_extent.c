/* Measures a wall region. */
#include "Engine/Image/directions.h"
#include "Engine/WallMap/wall_region.h"

/* The longest chord joins two points that are extreme along one of this many directions, to within 1%. */
constexpr int SUPPORT_DIRECTION_COUNT = 128;
constexpr float MIN_DIAMETER_MM = 1;
/* The frame's origin has at least this fraction of the greatest height of a node. */
constexpr float SUMMIT_FRACTION = 0.8f;
constexpr float NORMAL_RADIUS_FRACTION = 0.2f;
constexpr float MIN_NORMAL_RADIUS_MM = 3;

static float get_log_odds(const CtcWallMap *map, guint node)
{
    return map->estimates[node].values[CTC_WALL_OUTPUT_LESION];
}

/* Returns the nodes of @region above @level, and the points on their edges at which the log odds fall to it. */
static GArray *collect_points(const CtcWallRegion *region, const CtcWallMap *map, float level)
{
    const CtcGraph *graph = map->mesh->graph;
    GArray *points = g_array_new(false, false, sizeof(CtcVec3));
    for (guint i = 0; i < region->nodes->len; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        float inside = get_log_odds(map, node) - level;
        if (inside <= 0)
            continue;
        CtcVec3 point_mm = map->mesh->nodes[node].point_mm;
        g_array_append_val(points, point_mm);
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++) {
            float outside = get_log_odds(map, graph->neighbors[k]) - level;
            if (outside > 0)
                continue;
            CtcVec3 edge = ctc_vec3_subtract(map->mesh->nodes[graph->neighbors[k]].point_mm, point_mm);
            CtcVec3 crossing = ctc_vec3_add_scaled(point_mm, edge, inside / (inside - outside));
            g_array_append_val(points, crossing);
        }
    }
    return points;
}

/* Returns the element of @points that is farthest along @direction. */
static CtcVec3 find_support_point(const GArray *points, CtcVec3 direction)
{
    const CtcVec3 *first = (const CtcVec3 *)points->data, *best = first;
    for (const CtcVec3 *point = first; point < first + points->len; point++)
        best = ctc_vec3_dot(*point, direction) > ctc_vec3_dot(*best, direction) ? point : best;
    return *best;
}

CtcCaliper ctc_wall_region_measure_diameter(const CtcWallRegion *region, const CtcWallMap *map, float min_log_odds)
{
    g_autoptr(GArray) points = collect_points(region, map, min_log_odds);
    CtcCaliper longest = {MIN_DIAMETER_MM, region->extent.center_mm, region->extent.center_mm};
    CtcVec3 supports[SUPPORT_DIRECTION_COUNT];
    for (int a = 0; a < SUPPORT_DIRECTION_COUNT && points->len > 0; a++) {
        supports[a] = find_support_point(points, ctc_get_fibonacci_direction(a, SUPPORT_DIRECTION_COUNT));
        for (int b = 0; b < a; b++)
            if (ctc_vec3_get_distance(supports[a], supports[b]) > longest.mm)
                longest = (CtcCaliper){ctc_vec3_get_distance(supports[a], supports[b]), supports[a], supports[b]};
    }
    return longest;
}

/* The centroid treats each node as a column of tissue that reaches down by its height. */
static void measure_means_and_centroid(CtcWallRegion *region, const CtcWallMap *map)
{
    CtcWallEstimate sums = {};
    CtcVec3 moment = {};
    float area_mm2 = 0, volume_mm3 = 0;
    for (guint i = 0; i < region->nodes->len; i++) {
        guint index = g_array_index(region->nodes, guint, i);
        const CtcWallNode *node = &map->mesh->nodes[index];
        float height_mm = ctc_wall_map_get_height_mm(map, index) + 0.1f;
        for (int output = 0; output < CTC_WALL_OUTPUT_COUNT; output++)
            sums.values[output] += node->area_mm2 * map->estimates[index].values[output];
        moment = ctc_vec3_add_scaled(moment, ctc_vec3_add_scaled(node->point_mm, node->outward, -height_mm / 2),
                                     node->area_mm2 * sqrtf(height_mm));
        area_mm2 += node->area_mm2;
        volume_mm3 += node->area_mm2 * sqrtf(height_mm);
    }
    for (int output = 0; output < CTC_WALL_OUTPUT_COUNT; output++)
        region->means.values[output] = sums.values[output] / area_mm2;
    region->extent.center_mm = ctc_vec3_scale(moment, 1 / volume_mm3);
}

static guint find_summit(const CtcWallRegion *region, const CtcWallMap *map)
{
    const guint *nodes = (const guint *)region->nodes->data;
    float min_distance_mm = INFINITY;
    guint summit = nodes[0];
    for (guint i = 0; i < region->nodes->len; i++) {
        float distance_mm = ctc_vec3_get_distance(map->mesh->nodes[nodes[i]].point_mm, region->extent.center_mm);
        if (ctc_wall_map_get_height_mm(map, nodes[i]) >= SUMMIT_FRACTION * region->max_node_height_mm &&
            distance_mm < min_distance_mm) {
            min_distance_mm = distance_mm;
            summit = nodes[i];
        }
    }
    return summit;
}

static CtcFrame compute_frame(const CtcWallRegion *region, const CtcWallMap *map)
{
    const CtcWallNode *summit = &map->mesh->nodes[find_summit(region, map)];
    float radius_mm = ctc_max(NORMAL_RADIUS_FRACTION * region->extent.diameter.mm, MIN_NORMAL_RADIUS_MM);
    CtcVec3 normal = {};
    for (guint i = 0; i < region->nodes->len; i++) {
        const CtcWallNode *node = &map->mesh->nodes[g_array_index(region->nodes, guint, i)];
        if (ctc_vec3_get_distance(node->point_mm, summit->point_mm) < radius_mm &&
            ctc_vec3_dot(node->outward, summit->outward) > 0)
            normal = ctc_vec3_add(normal, node->outward);
    }
    return ctc_make_frame(summit->point_mm, ctc_vec3_normalize(normal));
}

void ctc_wall_region_measure(CtcWallRegion *region, const CtcWallMap *map)
{
    measure_means_and_centroid(region, map);
    CtcExtent *extent = &region->extent;
    extent->diameter = ctc_wall_region_measure_diameter(region, map, CTC_REGION_MIN_LOG_ODDS);
    extent->height_mm = ctc_clamp(expm1f(region->means.values[CTC_WALL_OUTPUT_PEAK_HEIGHT]), 0.3f, extent->diameter.mm);
    region->max_node_height_mm = 0;
    for (guint i = 0; i < region->nodes->len; i++)
        region->max_node_height_mm = ctc_max(region->max_node_height_mm,
                                             ctc_wall_map_get_height_mm(map, g_array_index(region->nodes, guint, i)));
    region->frame = compute_frame(region, map);
    g_autoptr(GArray) points = collect_points(region, map, CTC_REGION_MIN_LOG_ODDS);
    for (int pair = 0; pair < CTC_DIRECTION_PAIR_COUNT; pair++) {
        CtcVec3 direction = ctc_get_radial_direction(&region->frame, pair);
        CtcVec3 chord = ctc_vec3_subtract(find_support_point(points, direction),
                                          find_support_point(points, ctc_vec3_scale(direction, -1)));
        extent->span_mm[pair] = ctc_vec3_dot(chord, direction);
    }
}
