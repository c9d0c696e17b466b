#include "Engine/Candidates/lesion_surface.h"

#include "Engine/Image/ray.h"

constexpr int MAX_ITERATIONS = 4;
constexpr float CONVERGENCE_FRACTION = 0.05f;
constexpr float AXIS_DAMPING = 0.03f;
/* The step length puts the neck about this many steps from the apex, which leaves spare points for longer sides. */
constexpr float STEPS_TO_NECK = 12.0f;
constexpr float MIN_ARC_LENGTH_MM = 6.0f;
constexpr float MAX_ARC_LENGTH_MM = 48.0f;
/* Normal wall is concave with a radius of about WALL_RADIUS_MM. A plaque follows the wall's concavities and has a rough
 * top, so it is allowed a smaller radius. */
constexpr float WALL_RADIUS_MM = 22.0f;
constexpr float PLAQUE_WALL_RADIUS_MM = 8.0f;
constexpr float MIN_NECK_SCORE = 0.12f;

CtcVec3 ctc_lesion_surface_get_point(const CtcLesionSurface *surface, int direction, float step)
{
    const CtcProfile *profile = &surface->profiles[direction];
    CtcVec3 radial_point = ctc_vec3_add_scaled(surface->frame.origin, profile->radial,
                                               ctc_profile_interpolate_value(profile, profile->radial_mm, step));
    return ctc_vec3_add_scaled(radial_point, surface->frame.normal,
                               ctc_profile_interpolate_value(profile, profile->axial_mm, step));
}

CtcVec3 ctc_lesion_surface_get_normal(const CtcLesionSurface *surface, int direction, float step)
{
    const CtcProfile *profile = &surface->profiles[direction];
    float slope = ctc_profile_interpolate_value(profile, profile->slope, step);
    return ctc_vec3_add_scaled(ctc_vec3_scale(profile->radial, sinf(slope)), surface->frame.normal, cosf(slope));
}

/* Selects the smoothed volume for a long @step_mm, which would alias fine detail. */
static CtcInterpolator select_interpolator(const CtcPyramid *pyramid, float step_mm)
{
    return (CtcInterpolator){pyramid->lumen->cleansed, .is_smoothed = step_mm >= 1.2f * CTC_WORKING_SPACING_MM};
}

static bool trace_surface(CtcLesionSurface *surface, const CtcPyramid *pyramid, CtcVec3 start_mm, CtcVec3 axis,
                          float arc_length_mm, float wall_radius_mm)
{
    float step_mm = arc_length_mm / STEPS_TO_NECK;
    CtcInterpolator interpolator = select_interpolator(pyramid, step_mm);
    float apex_mm = 0;
    ctc_interpolator_find_walls(interpolator, &start_mm, &axis, 1, arc_length_mm, &apex_mm);
    if (fabsf(apex_mm) >= arc_length_mm)
        return false;
    surface->frame = ctc_make_frame(ctc_vec3_add_scaled(start_mm, axis, apex_mm), axis);
    surface->step_mm = step_mm;
    ctc_trace_profiles(surface->profiles, interpolator, &surface->frame, step_mm);
    ctc_find_necks(surface->necks, surface->profiles, step_mm / wall_radius_mm, STEPS_TO_NECK);
    surface->score = 0;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        surface->score += surface->necks[d].score / CTC_DIRECTION_COUNT;
    return true;
}

typedef struct {
    CtcVec3 centroid_mm, axis;
    float arc_length_mm;
} Pose;

/* Returns the centroid, the mean normal and the mean apex-to-neck arc length of @surface. */
static Pose estimate_pose(const CtcLesionSurface *surface)
{
    constexpr int BAND_COUNT = 4;
    CtcVec3 grid[CTC_DIRECTION_COUNT][BAND_COUNT + 1], centroid_sum = {}, normal = {};
    float steps = 0, area = 1e-6f;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        steps += surface->necks[d].step / CTC_DIRECTION_COUNT;
        for (int b = 0; b <= BAND_COUNT; b++)
            grid[d][b] =
                ctc_vec3_subtract(ctc_lesion_surface_get_point(surface, d, surface->necks[d].step * b / BAND_COUNT),
                                  surface->frame.origin);
    }
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        for (int b = 0; b < BAND_COUNT; b++) {
            const CtcVec3 *left = &grid[d][b], *right = &grid[(d + 1) % CTC_DIRECTION_COUNT][b];
            CtcVec3 facet = ctc_vec3_cross(ctc_vec3_subtract(left[1], right[0]), ctc_vec3_subtract(right[1], left[0]));
            float facet_area = ctc_vec3_get_length(facet);
            centroid_sum = ctc_vec3_add_scaled(
                centroid_sum, ctc_vec3_add(ctc_vec3_add(left[0], left[1]), ctc_vec3_add(right[0], right[1])),
                facet_area / 4);
            normal = ctc_vec3_add(normal, facet);
            area += facet_area;
        }
    /* The mean normal of a closed head is zero, so AXIS_DAMPING retains the previous axis. */
    return (Pose){ctc_vec3_add_scaled(surface->frame.origin, centroid_sum, 1 / area),
                  ctc_vec3_normalize(ctc_vec3_add_scaled(normal, surface->frame.normal, AXIS_DAMPING * area)),
                  ctc_clamp(surface->step_mm * steps, MIN_ARC_LENGTH_MM, MAX_ARC_LENGTH_MM)};
}

bool ctc_lesion_surface_fit_to_seed(CtcLesionSurface *surface, const CtcPyramid *pyramid, const CtcSeed *seed)
{
    bool is_plaque = seed->filter == CTC_SEED_FILTER_WALL_MAP;
    Pose pose = {seed->point_mm, seed->outward, MIN_ARC_LENGTH_MM * (1 << seed->level)};
    for (int iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
        if (!trace_surface(surface, pyramid, pose.centroid_mm, pose.axis, pose.arc_length_mm,
                           is_plaque ? PLAQUE_WALL_RADIUS_MM : WALL_RADIUS_MM) ||
            surface->score < MIN_NECK_SCORE)
            return false;
        float arc_length_mm = pose.arc_length_mm;
        pose = estimate_pose(surface);
        surface->residual_shift_mm =
            ctc_vec3_get_length(ctc_vec3_cross(ctc_vec3_subtract(pose.centroid_mm, surface->frame.origin), pose.axis));
        if (surface->residual_shift_mm < CONVERGENCE_FRACTION * arc_length_mm &&
            fabsf(pose.arc_length_mm / arc_length_mm - 1) < 0.15f)
            break;
    }
    return true;
}
