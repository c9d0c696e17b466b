#include "Engine/Candidates/extent.h"

#include "Engine/Candidates/cross_section.h"
#include "Engine/Image/statistics.h"

/* The wall's slope is sampled this far beyond the neck, where blur no longer rounds the corner. */
constexpr float PAST_NECK_MM = 1.5f;
constexpr float FLANK_OFFSET_STEPS = 1.5f;
constexpr float MIN_CORNER_RADIANS = 0.2f;
constexpr float PAST_NECK_STEPS = 1.7f;
constexpr float FOOT_MARGIN_STEPS = 1.0f;
constexpr float HEIGHT_QUANTILE = 0.25f;
constexpr float MAX_WALL_SLOPE_RADIANS = 0.6f;

/* One side of the lesion, reconstructed without blur and without the fillet at its base. */
typedef struct {
    CtcProfilePoint foot, wall;
    float wall_slope;
    int last_step; /* the index of the last profile point on the lesion */
} Side;

/* Fits the side in @direction. Its foot is the intersection of the steepest flank's tangent with the wall's tangent. */
static Side fit_side(const CtcLesionSurface *surface, int direction)
{
    const CtcProfile *profile = &surface->profiles[direction];
    const CtcNeck *neck = &surface->necks[direction];
    float wall_offset_steps = ctc_max(PAST_NECK_MM / surface->step_mm, PAST_NECK_STEPS);
    float flank_step = ctc_max(neck->steepest_index, neck->step - FLANK_OFFSET_STEPS),
          wall_step = neck->step + wall_offset_steps;
    float flank_slope = ctc_profile_interpolate_value(profile, profile->slope, flank_step);
    CtcProfilePoint flank = ctc_profile_get_point(profile, flank_step),
                    neck_point = ctc_profile_get_point(profile, neck->step);
    Side side = {neck_point, ctc_profile_get_point(profile, wall_step),
                 ctc_profile_interpolate_value(profile, profile->slope, wall_step), (int)flank_step};
    float corner_angle = flank_slope - side.wall_slope;
    if (corner_angle > MIN_CORNER_RADIANS && corner_angle < (float)G_PI - MIN_CORNER_RADIANS) {
        float along_mm = ((flank.axial_mm - side.wall.axial_mm) * cosf(side.wall_slope) +
                          (flank.radial_mm - side.wall.radial_mm) * sinf(side.wall_slope)) /
                         sinf(corner_angle);
        along_mm = ctc_clamp(along_mm, 0, (neck->step - flank_step + FOOT_MARGIN_STEPS) * surface->step_mm);
        side.foot = (CtcProfilePoint){ctc_max(flank.radial_mm + along_mm * cosf(flank_slope), 0),
                                      flank.axial_mm - along_mm * sinf(flank_slope)};
    }
    return side;
}

static float find_max_radius_mm(const CtcProfile *profile, int last_step)
{
    float max_radius_mm = 0;
    for (int i = 0; i <= MIN(last_step, profile->count - 1); i++)
        max_radius_mm = ctc_max(max_radius_mm, profile->radial_mm[i]);
    return max_radius_mm;
}

/* Returns the height at the axis of the cubic Hermite curve between @a and @b, which lie on opposite sides of it. The
 * gradients are in height per millimeter outward. */
static float interpolate_axis_height_mm(CtcProfilePoint a, float a_gradient, CtcProfilePoint b, float b_gradient)
{
    float length = a.radial_mm + b.radial_mm + 1e-3f, t = a.radial_mm / length, s = 1 - t;
    return a.axial_mm * s * s * (1 + 2 * t) + b.axial_mm * t * t * (1 + 2 * s) -
           length * t * s * (a_gradient * s + b_gradient * t);
}

static float compute_wall_gradient(const Side *side)
{
    return -tanf(ctc_clamp(side->wall_slope, -MAX_WALL_SLOPE_RADIANS, MAX_WALL_SLOPE_RADIANS));
}

static void measure_pair(CtcExtent *extent, const CtcLesionSurface *surface, const Side sides[CTC_DIRECTION_COUNT],
                         int pair)
{
    const Side *a = &sides[pair], *b = &sides[pair + CTC_DIRECTION_PAIR_COUNT];
    float a_mm = find_max_radius_mm(&surface->profiles[pair], a->last_step),
          b_mm = find_max_radius_mm(&surface->profiles[pair + CTC_DIRECTION_PAIR_COUNT], b->last_step);
    extent->flank_span_mm[pair] = a_mm + b_mm;
    extent->span_mm[pair] = ctc_max(a_mm, a->foot.radial_mm) + ctc_max(b_mm, b->foot.radial_mm);
    extent->chord_height_mm[pair] = -ctc_interpolate_linear(
        a->foot.axial_mm, b->foot.axial_mm, a->foot.radial_mm / (a->foot.radial_mm + b->foot.radial_mm + 1e-3f));
    extent->wall_height_mm[pair] =
        -interpolate_axis_height_mm(a->wall, compute_wall_gradient(a), b->wall, compute_wall_gradient(b));
}

/* Integrates by Pappus's theorem: each cross-section sweeps a wedge around the axis. */
static void measure_volume_and_centroid(CtcExtent *extent, const CtcLesionSurface *surface)
{
    CtcVec3 moment = {};
    float volume = 0;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        CtcProfilePoint section[CTC_CROSS_SECTION_POINT_COUNT];
        ctc_build_cross_section(section, surface, d, extent->height_mm);
        for (int i = 1; i + 1 < CTC_CROSS_SECTION_POINT_COUNT; i++) {
            CtcProfilePoint a = section[i], b = section[i + 1];
            float area = (a.axial_mm * b.radial_mm - a.radial_mm * b.axial_mm) / 2;
            volume += area * (a.radial_mm + b.radial_mm) / 3;
            moment = ctc_vec3_add_scaled(
                moment, surface->profiles[d].radial,
                area * (a.radial_mm * a.radial_mm + a.radial_mm * b.radial_mm + b.radial_mm * b.radial_mm) / 6);
            moment = ctc_vec3_add_scaled(
                moment, surface->frame.normal,
                area * (a.radial_mm * (2 * a.axial_mm + b.axial_mm) + b.radial_mm * (a.axial_mm + 2 * b.axial_mm)) /
                    12);
        }
    }
    CtcVec3 offset = ctc_vec3_scale(moment, 1 / ctc_max(volume, 1e-3f));
    /* The offset is limited because self-intersecting sections can cancel the volume in its denominator. */
    float max_offset_mm = extent->diameter.mm / 2;
    extent->center_mm = ctc_vec3_add_scaled(
        surface->frame.origin, offset, max_offset_mm / ctc_max(ctc_vec3_get_length(offset), max_offset_mm + 1e-3f));
    extent->volume_mm3 = ctc_max(volume, 0) * 2 * (float)G_PI / CTC_DIRECTION_COUNT;
}

static CtcCaliper find_max_diameter(const CtcLesionSurface *surface, const Side sides[CTC_DIRECTION_COUNT],
                                    bool with_feet)
{
    constexpr int RING_COUNT = 4;
    constexpr int POINT_COUNT = RING_COUNT * CTC_DIRECTION_COUNT;
    CtcVec3 points[POINT_COUNT];
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        for (int ring = 0; ring < RING_COUNT; ring++)
            points[d * RING_COUNT + ring] =
                ctc_lesion_surface_get_point(surface, d, sides[d].last_step * (ring + 1.0f) / RING_COUNT);
        if (with_feet)
            points[d * RING_COUNT] = ctc_vec3_add_scaled(
                ctc_vec3_add_scaled(surface->frame.origin, surface->profiles[d].radial, sides[d].foot.radial_mm),
                surface->frame.normal, sides[d].foot.axial_mm);
    }
    CtcCaliper best = {0, points[0], points[0]};
    for (int a = 0; a < POINT_COUNT; a++)
        for (int b = 0; b < a; b++) {
            CtcVec3 difference = ctc_vec3_subtract(points[a], points[b]);
            if (ctc_vec3_dot(difference, difference) > best.mm * best.mm)
                best = (CtcCaliper){ctc_vec3_get_length(difference), points[a], points[b]};
        }
    return best;
}

CtcExtent ctc_lesion_surface_compute_extent(const CtcLesionSurface *surface)
{
    Side sides[CTC_DIRECTION_COUNT];
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        sides[d] = fit_side(surface, d);
    CtcExtent extent = {.diameter = find_max_diameter(surface, sides, true),
                        .flank_diameter_mm = find_max_diameter(surface, sides, false).mm};
    for (int pair = 0; pair < CTC_DIRECTION_PAIR_COUNT; pair++)
        measure_pair(&extent, surface, sides, pair);
    extent.height_mm = ctc_clamp(ctc_compute_quantile(extent.wall_height_mm, CTC_DIRECTION_PAIR_COUNT, HEIGHT_QUANTILE),
                                 0.3f, 1.2f * extent.diameter.mm + 0.3f);
    measure_volume_and_centroid(&extent, surface);
    return extent;
}
