#include "Engine/HeightMap/slopes.h"

#include "Engine/Image/statistics.h"

/* The size of the transition window, for a map of 25 mm. */
constexpr float WINDOW_HEIGHT_MM = 1.0f;
constexpr float WINDOW_FRACTION = 4.0f / 25;
/* The transition window also fits on the top of a flat polyp, so a neck must be at least this far below the tip. */
constexpr float MIN_DESCENT_MM = 0.7f;
constexpr float TRIMMED_FRACTION = 0.1f;

/* Eq. 9 and 10: returns whether @height_mm levels out or rises within the next @window samples. */
static bool is_neck(const float *height_mm, int window)
{
    float min_mm = height_mm[0], max_mm = height_mm[0];
    for (int i = 1; i <= window; i++) {
        min_mm = ctc_min(min_mm, height_mm[i]);
        max_mm = ctc_max(max_mm, height_mm[i]);
    }
    return max_mm - min_mm < WINDOW_HEIGHT_MM / 2 || min_mm >= height_mm[0];
}

/* The samples of one profile that have been cast so far. */
typedef struct {
    float du, dv, depth_mm;
    float height_mm[CTC_MAP_SIDE_PIXELS / 2 + 1];
    int neck;
} Descent;

static void cast_profile_rays(const CtcMapView *view, CtcVec3 tip, Descent **active, int count, int sample)
{
    CtcMapRay rays[CTC_DIRECTION_COUNT];
    for (int k = 0; k < count; k++)
        rays[k] = (CtcMapRay){tip.x + sample * active[k]->du, tip.y + sample * active[k]->dv, active[k]->depth_mm, 0};
    ctc_map_view_cast_rays(view, rays, count);
    for (int k = 0; k < count; k++) {
        active[k]->depth_mm = rays[k].depth_mm;
        active[k]->height_mm[sample] = rays[k].height_mm;
    }
}

/* Updates the neck with sample @i, after which @window more samples exist. Returns false when the profile ends. */
static bool advance_descent(Descent *descent, int i, int window)
{
    const float *height_mm = descent->height_mm;
    descent->neck = height_mm[i] < height_mm[descent->neck] ? i : descent->neck;
    return height_mm[i] <= height_mm[0] + 2 * WINDOW_HEIGHT_MM &&
           !(height_mm[0] - height_mm[i] > MIN_DESCENT_MM && is_neck(height_mm + i, window));
}

/* All profiles advance together, so that their rays are cast as one batch. */
static void trace_descents(Descent descents[CTC_DIRECTION_COUNT], const CtcMapView *view, CtcVec3 tip, int sample_count)
{
    Descent *active[CTC_DIRECTION_COUNT];
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        active[d] = &descents[d];
    int window = (int)lrintf(2 * sample_count * WINDOW_FRACTION), cast_count = 0, count = CTC_DIRECTION_COUNT;
    for (int i = 1; i <= sample_count && count > 0; i++) {
        while (cast_count < MIN(i + window, sample_count))
            cast_profile_rays(view, tip, active, count, ++cast_count);
        int active_count = 0;
        for (int k = 0; k < count; k++) {
            active[active_count] = active[k];
            active_count += advance_descent(active[k], i, cast_count - i);
        }
        count = active_count;
    }
}

CtcSlopes ctc_compute_slopes(const CtcMapView *view, float tip_u_mm, float tip_v_mm, int sample_count)
{
    CtcMapRay tip_ray = {tip_u_mm, tip_v_mm, 0, 0};
    ctc_map_view_cast_rays(view, &tip_ray, 1);
    CtcSlopes slopes = {.tip = {tip_u_mm, tip_v_mm, tip_ray.height_mm}};
    float step_mm = view->side_mm / 2 / sample_count;
    Descent descents[CTC_DIRECTION_COUNT];
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        float angle = d * 2 * (float)G_PI / CTC_DIRECTION_COUNT;
        descents[d] = (Descent){cosf(angle) * step_mm, sinf(angle) * step_mm, tip_ray.depth_mm, {tip_ray.height_mm}, 0};
    }
    trace_descents(descents, view, slopes.tip, sample_count);
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        const Descent *descent = &descents[d];
        slopes.necks[d] = ctc_make_vec3(tip_u_mm + descent->neck * descent->du, tip_v_mm + descent->neck * descent->dv,
                                        descent->height_mm[descent->neck]);
        slopes.drop_mm[d] = tip_ray.height_mm - slopes.necks[d].z;
        slopes.radius_mm[d] = descent->neck * step_mm;
    }
    return slopes;
}

float ctc_compute_concentric_index(const CtcSlopes *slopes)
{
    CtcMoments moments = ctc_compute_moments(slopes->drop_mm, CTC_DIRECTION_COUNT);
    return moments.mean - moments.deviation;
}

CtcWidths ctc_compute_widths(const float span_mm[CTC_DIRECTION_PAIR_COUNT])
{
    return (CtcWidths){ctc_compute_trimmed_mean(span_mm, CTC_DIRECTION_PAIR_COUNT, TRIMMED_FRACTION),
                       ctc_compute_quantile(span_mm, CTC_DIRECTION_PAIR_COUNT, 0),
                       ctc_compute_quantile(span_mm, CTC_DIRECTION_PAIR_COUNT, 1)};
}

float ctc_slopes_compute_height_mm(const CtcSlopes *slopes)
{
    return ctc_compute_trimmed_mean(slopes->drop_mm, CTC_DIRECTION_COUNT, TRIMMED_FRACTION);
}
