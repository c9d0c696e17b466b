#include "Engine/HeightMap/view_search.h"

#include "Engine/HeightMap/slopes.h"

constexpr int SPIRAL_POINT_COUNT = 53;
constexpr int SEARCH_SAMPLE_COUNT = 12;
/* The cosine of 60 degrees. In a more oblique view, any protrusion has a large depth discontinuity against the lumen
 * behind it. */
constexpr float MIN_VIEW_COSINE = 0.5f;

typedef struct {
    const CtcLocation *location;
    CtcVec3 center_mm, lumen_direction;
    float diameter_mm;
    CtcMapView best;
    float best_concentric_index;
} Search;

static void evaluate_direction(Search *search, CtcVec3 direction)
{
    CtcMapView view;
    if (ctc_vec3_dot(direction, search->lumen_direction) < MIN_VIEW_COSINE ||
        !ctc_map_view_init(&view, search->best.clean, search->location, search->center_mm, search->diameter_mm,
                           direction))
        return;
    CtcSlopes slopes = ctc_compute_slopes(&view, 0, 0, SEARCH_SAMPLE_COUNT);
    float concentric_index = ctc_compute_concentric_index(&slopes);
    if (concentric_index > search->best_concentric_index) {
        search->best = view;
        search->best_concentric_index = concentric_index;
    }
}

/* Evaluates the spiral of eq. 8, with its pole at lumen_direction. */
static void evaluate_spiral(Search *search)
{
    CtcFrame frame = ctc_make_frame(ctc_make_vec3(0, 0, 0), search->lumen_direction);
    float azimuth = 0;
    for (int k = 0; k < SPIRAL_POINT_COUNT - 1; k++) {
        float cosine = 1 - 2.0f * k / (SPIRAL_POINT_COUNT - 1), sine = sqrtf(1 - cosine * cosine);
        azimuth += k > 0 ? 3.6f / (sqrtf(SPIRAL_POINT_COUNT) * sine) : 0;
        evaluate_direction(search, ctc_frame_transform_to_patient(
                                       &frame, ctc_make_vec3(sine * cosf(azimuth), sine * sinf(azimuth), cosine)));
    }
}

static void refine_best_direction(Search *search, float degrees, int radius)
{
    CtcFrame frame = ctc_make_frame(ctc_make_vec3(0, 0, 0), search->best.frame.normal);
    float radians = degrees * (float)G_PI / 180;
    for (int v = -radius; v <= radius; v++)
        for (int u = -radius; u <= radius; u++)
            if (u != 0 || v != 0)
                evaluate_direction(search, ctc_vec3_normalize(ctc_frame_transform_to_patient(
                                               &frame, ctc_make_vec3(tanf(u * radians), tanf(v * radians), 1))));
}

CtcMapView ctc_find_best_map_view(const CtcVolume *clean, const CtcLocation *location, CtcVec3 center_mm,
                                  float diameter_mm, CtcVec3 lumen_direction)
{
    Search search = {.location = location,
                     .center_mm = center_mm,
                     .lumen_direction = lumen_direction,
                     .diameter_mm = diameter_mm,
                     .best_concentric_index = -INFINITY};
    /* This view is the fallback if the lesion is visible from no direction. */
    (void)ctc_map_view_init(&search.best, clean, location, center_mm, diameter_mm, lumen_direction);
    evaluate_spiral(&search);
    /* Each refinement extends to the nearest directions of the previous, coarser search. */
    refine_best_direction(&search, 10, 2);
    refine_best_direction(&search, 5, 1);
    return search.best;
}
