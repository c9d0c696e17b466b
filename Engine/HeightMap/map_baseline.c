#include "Engine/HeightMap/map_baseline.h"

#include "Engine/Image/kernel.h"
#include "Engine/Image/trilinear.h"

constexpr float NECK_TOLERANCE_MM = 0.3f;
/* Heights are limited to the lesion's within this multiple of the necks' distance from the tip. */
constexpr float MAX_LIMITED_RADIUS = 1.1f;
/* A neck moves only if each millimeter brings it this much nearer to height 0, so it stays on a wall that slopes
 * gently. */
constexpr float MIN_GAIN_PER_MM = 0.3f;
/* In pixels. The side of an overhang falls by its whole height within one. */
constexpr float SEARCH_STEP = 0.02f;

typedef struct {
    CtcVec3 tip, necks[CTC_DIRECTION_COUNT];
    float bulge_mm; /* how far the baseline at the tip lies above the surface that the necks span */
} Baseline;

static float measure_planar_distance_mm(CtcVec3 a, CtcVec3 b)
{
    return ctc_vec3_get_length(ctc_make_vec3(a.x - b.x, a.y - b.y, 0));
}

/* The baseline at equally spaced points along x. */
typedef struct {
    float height_mm[CTC_MAP_SIDE_PIXELS];
    float relative_radius[CTC_MAP_SIDE_PIXELS]; /* 0 at the tip, and 1 at the necks */
} BaselineRow;

/* Shepard's interpolation, which within a circle of necks is the harmonic one, plus a paraboloid within the necks. */
CTC_VECTORIZED static void sample_baseline(BaselineRow *restrict row, const Baseline *baseline, CtcVec3 start,
                                           float step_mm)
{
    float weight_sum[CTC_MAP_SIDE_PIXELS] = {}, height_sum[CTC_MAP_SIDE_PIXELS] = {},
          radius_sum[CTC_MAP_SIDE_PIXELS] = {};
    for (const CtcVec3 *neck = baseline->necks; neck < baseline->necks + CTC_DIRECTION_COUNT; neck++) {
        float radius_mm = measure_planar_distance_mm(*neck, baseline->tip), dy = start.y - neck->y;
        for (int u = 0; u < CTC_MAP_SIDE_PIXELS; u++) {
            float dx = start.x + u * step_mm - neck->x, weight = 1 / (dx * dx + dy * dy + 0.05f);
            weight_sum[u] += weight;
            height_sum[u] += weight * neck->z;
            radius_sum[u] += weight * radius_mm;
        }
    }
    for (int u = 0; u < CTC_MAP_SIDE_PIXELS; u++) {
        float radius = measure_planar_distance_mm(ctc_make_vec3(start.x + u * step_mm, start.y, 0), baseline->tip) /
                       (radius_sum[u] / weight_sum[u] + 1e-3f);
        row->height_mm[u] = height_sum[u] / weight_sum[u] + baseline->bulge_mm * ctc_max(1 - radius * radius, 0);
        row->relative_radius[u] = radius;
    }
}

static float sample_height_mm(const CtcHeightMap *map, CtcVec3 point)
{
    CtcGrid grid = ctc_height_map_get_grid(map);
    CtcCell cell = ctc_grid_get_cell(&grid, ctc_grid_locate_point(&grid, point));
    return CTC_INTERPOLATE_PLANE((const float *)map->height_mm, cell, 0);
}

/* Returns the point of @map on the ray from the tip through @neck that is at height 0 and nearest to @neck, or else the
 * one whose height is nearest to 0. */
static CtcVec3 move_neck_to_contour(const CtcHeightMap *map, CtcVec3 neck, float max_radius_mm)
{
    CtcVec3 tip = {map->tip.x, map->tip.y, 0},
            direction = ctc_vec3_normalize(ctc_make_vec3(neck.x - tip.x, neck.y - tip.y, 0));
    float radius_mm = measure_planar_distance_mm(neck, tip), step_mm = SEARCH_STEP * map->side_mm / CTC_MAP_SIDE_PIXELS;
    CtcVec3 best = {neck.x, neck.y, sample_height_mm(map, neck)};
    for (int step = 1; step * step_mm < max_radius_mm && fabsf(best.z) >= NECK_TOLERANCE_MM; step++)
        for (int sign = 1; sign >= -1; sign -= 2) {
            float candidate_mm = radius_mm + sign * step * step_mm;
            CtcVec3 point = ctc_vec3_add_scaled(tip, direction, candidate_mm);
            point.z = sample_height_mm(map, point);
            float gain_mm = fabsf(best.z) - fabsf(point.z);
            if (candidate_mm > radius_mm / 2 && candidate_mm < max_radius_mm &&
                gain_mm > MIN_GAIN_PER_MM * measure_planar_distance_mm(point, best))
                best = point;
        }
    return best;
}

/* No point of the lesion is more than @height_mm above the wall, so the baseline also rises with any fold under it. */
static void subtract_baseline(CtcHeightMap *map, float height_mm)
{
    Baseline baseline = {.tip = map->tip};
    memcpy(baseline.necks, map->necks, sizeof baseline.necks);
    BaselineRow row;
    sample_baseline(&row, &baseline, map->tip, 0);
    baseline.bulge_mm = sample_height_mm(map, map->tip) - height_mm - row.height_mm[0];
    CtcGrid grid = ctc_height_map_get_grid(map);
    for (int v = 0; v < CTC_MAP_SIDE_PIXELS; v++) {
        sample_baseline(&row, &baseline, ctc_grid_get_point(&grid, 0, v, 0), grid.spacing_mm.x);
        for (int u = 0; u < CTC_MAP_SIDE_PIXELS; u++) {
            float max_height_mm = row.relative_radius[u] < MAX_LIMITED_RADIUS ? height_mm : INFINITY;
            map->height_mm[v][u] = ctc_min(map->height_mm[v][u] - row.height_mm[u], max_height_mm);
        }
    }
    map->tip.z = height_mm;
}

/* The first baseline locates the lesion's outline on the map, and the second passes through it. */
void ctc_height_map_subtract_baseline(CtcHeightMap *map, float height_mm, float diameter_mm)
{
    subtract_baseline(map, height_mm);
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        map->necks[d] = move_neck_to_contour(map, map->necks[d], ctc_min(diameter_mm, map->side_mm / 2));
    subtract_baseline(map, height_mm);
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        map->necks[d].z = 0;
}
