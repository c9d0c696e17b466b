#include "Engine/WallMap/wall_region.h"

constexpr guint MIN_NODE_COUNT = 4;
/* Only parts of lesions that appear at least this wide are joined across a gap. */
constexpr float MIN_JOINED_DIAMETER_MM = 18;
/* A fold or a fluid level can interrupt a carpet for this distance. */
constexpr float MAX_GAP_MM = 6;
/* A mass that closes the lumen shows two shoulders, at least this high, with unbroken soft tissue between them. */
constexpr float MIN_SHOULDER_HEIGHT_MM = 4.5f;
constexpr float MAX_OBSTRUCTION_MM = 70;
constexpr float MIN_UNBROKEN_FRACTION = 0.1f;
constexpr int MIN_SOFT_TISSUE_HU = -60;
constexpr float SURFACE_BLUR_MM = 3;
constexpr guint GAP_SAMPLE_COUNT = 128;
constexpr guint CHORD_SAMPLE_COUNT = 12;

static void wall_region_free(void *region)
{
    g_array_unref(((CtcWallRegion *)region)->nodes);
    g_free(region);
}

static bool is_on_lesion(const CtcWallMap *map, guint node)
{
    return map->estimates[node].values[CTC_WALL_OUTPUT_LESION] > CTC_REGION_MIN_LOG_ODDS;
}

static CtcWallRegion *extract_component(const CtcWallMap *map, guint start, bool *is_visited)
{
    const CtcGraph *graph = map->mesh->graph;
    CtcWallRegion *region = g_new0(CtcWallRegion, 1);
    region->nodes = g_array_append_val(g_array_new(false, false, sizeof(guint)), start);
    is_visited[start] = true;
    for (guint i = 0; i < region->nodes->len; i++) {
        guint node = g_array_index(region->nodes, guint, i);
        for (guint k = graph->offsets[node]; k < graph->offsets[node + 1]; k++)
            if (!is_visited[graph->neighbors[k]] && is_on_lesion(map, graph->neighbors[k])) {
                is_visited[graph->neighbors[k]] = true;
                g_array_append_val(region->nodes, graph->neighbors[k]);
            }
    }
    return region;
}

/* Returns the point @depth_mm below node @index of @count that are spread evenly over @region. */
static CtcVec3 get_sample_point(const CtcWallRegion *region, const CtcWallMap *map, guint index, guint count,
                                float depth_mm)
{
    const CtcWallNode *node =
        &map->mesh->nodes[g_array_index(region->nodes, guint, (size_t)index * region->nodes->len / count)];
    return ctc_vec3_add_scaled(node->point_mm, node->outward, -depth_mm);
}

static float estimate_gap_mm(const CtcWallRegion *a, const CtcWallRegion *b, const CtcWallMap *map)
{
    float gap_mm = INFINITY;
    for (guint i = 0; i < GAP_SAMPLE_COUNT; i++)
        for (guint k = 0; k < GAP_SAMPLE_COUNT; k++)
            gap_mm = ctc_min(gap_mm, ctc_vec3_get_distance(get_sample_point(a, map, i, GAP_SAMPLE_COUNT, 0),
                                                           get_sample_point(b, map, k, GAP_SAMPLE_COUNT, 0)));
    return gap_mm;
}

/* Returns whether the segment from @from_mm to @to_mm crosses neither gas nor fat in @smooth. */
static bool is_soft_tissue_between(CtcInterpolator smooth, CtcVec3 from_mm, CtcVec3 to_mm)
{
    CtcVec3 direction = ctc_vec3_normalize(ctc_vec3_subtract(to_mm, from_mm));
    for (int step = 0; step < (int)ctc_vec3_get_distance(from_mm, to_mm); step++)
        if (ctc_interpolator_sample(smooth, ctc_vec3_add_scaled(from_mm, direction, step)) < MIN_SOFT_TISSUE_HU)
            return false;
    return true;
}

static bool are_shoulders_of_one_mass(const CtcWallRegion *a, const CtcWallRegion *b, const CtcWallMap *map,
                                      CtcInterpolator smooth)
{
    if (ctc_min(a->extent.height_mm, b->extent.height_mm) < MIN_SHOULDER_HEIGHT_MM)
        return false;
    float unbroken_count = 0;
    for (guint i = 0; i < CHORD_SAMPLE_COUNT; i++)
        for (guint k = 0; k < CHORD_SAMPLE_COUNT; k++)
            unbroken_count +=
                is_soft_tissue_between(smooth, get_sample_point(a, map, i, CHORD_SAMPLE_COUNT, SURFACE_BLUR_MM),
                                       get_sample_point(b, map, k, CHORD_SAMPLE_COUNT, SURFACE_BLUR_MM));
    return unbroken_count >= MIN_UNBROKEN_FRACTION * CHORD_SAMPLE_COUNT * CHORD_SAMPLE_COUNT;
}

static bool are_parts_of_one_lesion(const CtcWallRegion *a, const CtcWallRegion *b, const CtcWallMap *map,
                                    CtcInterpolator smooth)
{
    if (ctc_min(ctc_wall_region_get_estimated_diameter_mm(a), ctc_wall_region_get_estimated_diameter_mm(b)) <
            MIN_JOINED_DIAMETER_MM ||
        ctc_vec3_get_distance(a->extent.center_mm, b->extent.center_mm) > MAX_OBSTRUCTION_MM)
        return false;
    return estimate_gap_mm(a, b, map) < MAX_GAP_MM || are_shoulders_of_one_mass(a, b, map, smooth);
}

static void join_parts(GPtrArray *regions, const CtcWallMap *map, CtcInterpolator smooth)
{
    for (guint i = 0; i < regions->len; i++)
        for (guint k = regions->len - 1; k > i; k--) {
            CtcWallRegion *region = regions->pdata[i], *other = regions->pdata[k];
            if (!are_parts_of_one_lesion(region, other, map, smooth))
                continue;
            g_array_append_vals(region->nodes, other->nodes->data, other->nodes->len);
            ctc_wall_region_measure(region, map);
            g_ptr_array_remove_index(regions, k);
            k = regions->len;
        }
}

GPtrArray *ctc_wall_map_find_regions(const CtcWallMap *map, const CtcPyramid *pyramid, int *region_ids)
{
    GPtrArray *regions = g_ptr_array_new_with_free_func(wall_region_free);
    g_autofree bool *is_visited = g_new0(bool, map->mesh->graph->count);
    for (guint node = 0; node < map->mesh->graph->count; node++) {
        region_ids[node] = 0;
        if (is_visited[node] || !is_on_lesion(map, node))
            continue;
        CtcWallRegion *region = extract_component(map, node, is_visited);
        g_ptr_array_add(regions, region);
        if (region->nodes->len >= MIN_NODE_COUNT)
            ctc_wall_region_measure(region, map);
        else
            g_ptr_array_remove_index(regions, regions->len - 1);
    }
    join_parts(regions, map, ctc_pyramid_get_interpolator(pyramid, 0));
    for (guint i = 0; i < regions->len; i++) {
        const GArray *nodes = ((const CtcWallRegion *)regions->pdata[i])->nodes;
        for (guint k = 0; k < nodes->len; k++)
            region_ids[g_array_index(nodes, guint, k)] = (int)i + 1;
    }
    return regions;
}
