#include "Engine/HeightMap/map_features.h"

#include "Engine/HeightMap/slopes.h"
#include "Engine/Image/statistics.h"

constexpr float TIP_RADIUS_FRACTION = 0.15f;
constexpr float TIP_RISE_FRACTION = 0.06f;
/* Pixels within this height of the maximum form a plateau, whose centroid is the tip. */
constexpr float PLATEAU_MM = 0.2f;

CtcVec3 ctc_height_map_find_tip(const CtcHeightMap *map, float diameter_mm)
{
    const int center = CTC_MAP_SIDE_PIXELS / 2;
    float pixel_mm = map->side_mm / CTC_MAP_SIDE_PIXELS, max_height_mm = -INFINITY, count = 0;
    /* Pixels above ceiling_mm belong to a wall beside the proposal. */
    float ceiling_mm = map->height_mm[center][center] + TIP_RISE_FRACTION * diameter_mm;
    int radius = (int)ceilf(TIP_RADIUS_FRACTION * diameter_mm / pixel_mm);
    for (int v = center - radius; v < center + radius; v++)
        for (int u = center - radius; u < center + radius; u++)
            if (map->height_mm[v][u] <= ceiling_mm)
                max_height_mm = ctc_max(max_height_mm, map->height_mm[v][u]);
    CtcVec3 sum = {};
    for (int v = center - radius; v < center + radius; v++)
        for (int u = center - radius; u < center + radius; u++)
            if (map->height_mm[v][u] >= max_height_mm - PLATEAU_MM && map->height_mm[v][u] <= max_height_mm) {
                sum = ctc_vec3_add(sum, ctc_make_vec3((u - center + 0.5f) * pixel_mm, (v - center + 0.5f) * pixel_mm,
                                                      map->height_mm[v][u]));
                count++;
            }
    return ctc_vec3_scale(sum, 1 / count);
}

/* Describes the drops as a closed contour in polar coordinates: a circle for a polyp, a figure eight for a fold. */
static void append_slope_contour_features(CtcFeatureList *features, const CtcSlopes *slopes)
{
    CtcVec3 points[CTC_DIRECTION_COUNT], mean = {};
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        float angle = d * 2 * (float)G_PI / CTC_DIRECTION_COUNT;
        points[d] = ctc_vec3_scale(ctc_make_vec3(cosf(angle), sinf(angle), 0), slopes->drop_mm[d]);
        mean = ctc_vec3_add_scaled(mean, points[d], 1.0f / CTC_DIRECTION_COUNT);
    }
    float xx = 0, xy = 0, yy = 0, area = 0, perimeter = 0;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        CtcVec3 point = ctc_vec3_subtract(points[d], mean), next = points[(d + 1) % CTC_DIRECTION_COUNT];
        xx += point.x * point.x / CTC_DIRECTION_COUNT;
        xy += point.x * point.y / CTC_DIRECTION_COUNT;
        yy += point.y * point.y / CTC_DIRECTION_COUNT;
        area += ctc_vec3_cross(points[d], next).z / 2;
        perimeter += ctc_vec3_get_distance(points[d], next);
    }
    float half_difference = hypotf((xx - yy) / 2, xy);
    float principal = sqrtf((xx + yy) / 2 + half_difference),
          secondary = sqrtf(ctc_max((xx + yy) / 2 - half_difference, 0));
    ctc_append_feature(features, "PrincipalAxis", principal);
    ctc_append_feature(features, "SecondaryAxis", secondary);
    ctc_append_feature(features, "AspectRatio", principal / (secondary + 0.01f));
    ctc_append_feature(features, "Compactness", 4 * (float)G_PI * area / (perimeter * perimeter));
}

void ctc_append_topographic_features(CtcFeatureList *features, const CtcMapView *view, CtcVec3 tip)
{
    CtcSlopes slopes = ctc_compute_slopes(view, tip.x, tip.y, CTC_MAP_SIDE_PIXELS / 2);
    CtcMoments drops = ctc_compute_moments(slopes.drop_mm, CTC_DIRECTION_COUNT);
    ctc_append_feature(features, "MeanSlope", drops.mean);
    ctc_append_feature(features, "SlopeDeviation", drops.deviation);
    ctc_append_feature(features, "LeastSlope", ctc_compute_quantile(slopes.drop_mm, CTC_DIRECTION_COUNT, 0));
    ctc_append_feature(features, "ConcentricIndex", ctc_compute_concentric_index(&slopes));
    append_slope_contour_features(features, &slopes);

    float span_mm[CTC_DIRECTION_PAIR_COUNT];
    for (int d = 0; d < CTC_DIRECTION_PAIR_COUNT; d++)
        span_mm[d] = slopes.radius_mm[d] + slopes.radius_mm[d + CTC_DIRECTION_PAIR_COUNT];
    CtcWidths widths = ctc_compute_widths(span_mm);
    ctc_append_feature(features, "MapHeight", ctc_slopes_compute_height_mm(&slopes));
    ctc_append_feature(features, "MapWidth", widths.mean_mm);
    ctc_append_feature(features, "MapLeastWidth", widths.min_mm);
    ctc_append_feature(features, "MapGreatestWidth", widths.max_mm);
}
