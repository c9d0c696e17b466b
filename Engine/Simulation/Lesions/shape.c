/* Samples the shape of an implant. The ranges are wider than the published distributions (height over width 0.39 +-
 * 0.20 in Summers 2009; flat lesions 2.2 mm high in Pickhardt 2010), so that a model cannot overfit to one typical
 * shape. */
#include "Engine/Simulation/Lesions/shape.h"

#include "Engine/Image/directions.h"

constexpr float CLEARANCE_MM = 2.5f;
constexpr float MIN_LUMEN_WIDTH_MM = 8.0f;
constexpr int RELAXATION_STEP_COUNT = 40;
constexpr float MIN_LONG_STALK_MM = 10.0f;
constexpr float RING_MAX_LUMEN_WIDTH_MM = 46.0f;
constexpr float RING_MIN_LUMEN_WIDTH_MM = 16.0f;
constexpr int AXIS_DIRECTION_COUNT = 12;

static float sample_aspect_ratio(GRand *rand)
{
    return ctc_sample_bernoulli(rand, 0.3f) ? ctc_sample_uniform(rand, 0.9f, 1)
                                            : ctc_sample_uniform(rand, 0.55f, 0.95f);
}

static void add_lobes(GRand *rand, float diameter_mm, float deviation_mm, CtcShape *shape)
{
    shape->lobe_amplitude_mm = deviation_mm;
    shape->creased = ctc_sample_bernoulli(rand, 0.4f);
    float wavelength_mm = ctc_min(diameter_mm, 22) * ctc_sample_uniform(rand, 0.5f, 1.1f);
    shape->lobes = ctc_sample_random_field(rand, shape->creased ? 1.8f * wavelength_mm : wavelength_mm);
}

/* @depth_fraction is the depth of the ellipsoid's center below the wall, as a fraction of its radius along the normal.
 * It is negative if the center is above the wall. */
static void set_ellipsoid_cap(GRand *rand, float diameter_mm, float height_mm, float depth_fraction, CtcShape *shape)
{
    float radius_mm = diameter_mm / 2 / (depth_fraction > 0 ? sqrtf(1 - depth_fraction * depth_fraction) : 1),
          normal_radius_mm = height_mm / (1 - depth_fraction);
    shape->radii_mm = ctc_make_vec3(radius_mm, radius_mm * sample_aspect_ratio(rand), normal_radius_mm);
    shape->center_offset_mm = depth_fraction * normal_radius_mm;
    shape->height_mm = height_mm;
    shape->seed_mm = ctc_vec3_add_scaled(shape->frame.origin, shape->frame.normal, height_mm / 2);
    shape->bounds = (CtcSphere){shape->seed_mm, 0.62f * diameter_mm + 1};
}

static void tilt_frame(GRand *rand, float magnitude, CtcFrame *frame)
{
    frame->normal = ctc_vec3_normalize(ctc_vec3_add_scaled(frame->normal, ctc_sample_direction(rand), magnitude));
    frame->u = ctc_vec3_normalize(ctc_vec3_cross(frame->v, frame->normal));
    frame->v = ctc_vec3_cross(frame->normal, frame->u);
}

static void sample_sessile(GRand *rand, float diameter_mm, float max_height_ratio, bool on_fold, CtcShape *shape)
{
    float height_ratio = ctc_sample_log_uniform(rand, ctc_max(0.2f, 2.3f / diameter_mm), max_height_ratio);
    float spherical_depth_fraction = height_ratio < 0.5f
                                         ? (1 - 4 * height_ratio * height_ratio) / (1 + 4 * height_ratio * height_ratio)
                                         : 1 - 2 * height_ratio;
    float depth_fraction = spherical_depth_fraction * ctc_min(ctc_sample_uniform(rand, 0, 1.6f), 1);
    /* On a fold no wall covers the wide lower part of an embedded ellipsoid, so its depth is limited. */
    bool follows_wall = height_ratio < 0.45f && ctc_sample_bernoulli(rand, on_fold ? 0.4f : 0.25f);
    set_ellipsoid_cap(rand, diameter_mm, height_ratio * diameter_mm,
                      on_fold && !follows_wall ? ctc_min(depth_fraction, 0.1f) : depth_fraction, shape);
    if (follows_wall) {
        shape->type = CTC_SHAPE_PLAQUE;
    } else {
        shape->frame.origin = ctc_vec3_add_scaled(shape->frame.origin, shape->frame.normal, -shape->center_offset_mm);
        shape->bounds.center_mm =
            ctc_vec3_add_scaled(shape->frame.origin, shape->frame.normal, ctc_max(shape->center_offset_mm, 0));
        tilt_frame(rand, ctc_sample_uniform(rand, 0, 0.3f), &shape->frame);
    }
    if (ctc_sample_bernoulli(rand, 0.6f))
        shape->fillet_mm = ctc_min(ctc_sample_uniform(rand, 0.2f, 0.6f) * shape->height_mm, 3);
}

static void sample_plaque(GRand *rand, float diameter_mm, float height_mm, CtcShape *shape)
{
    shape->type = CTC_SHAPE_PLAQUE;
    bool domed = ctc_sample_bernoulli(rand, 0.5f);
    set_ellipsoid_cap(rand, diameter_mm, height_mm, domed ? ctc_sample_uniform(rand, 0, 0.8f) : 0, shape);
    shape->plateau_fraction = domed ? 0 : ctc_sample_uniform(rand, 0.1f, 0.7f);
    shape->bounds.center_mm = shape->frame.origin;
    if (ctc_sample_bernoulli(rand, 0.5f))
        shape->fillet_mm = ctc_sample_uniform(rand, 0.3f, 0.7f) * height_mm;
}

/* A laterally spreading lesion: mostly a plateau, with an irregular outline and a smooth or nodular top. */
static void sample_spreading_plaque(GRand *rand, float diameter_mm, float height_mm, CtcShape *shape)
{
    sample_plaque(rand, diameter_mm, height_mm, shape);
    if (shape->plateau_fraction > 0 || ctc_sample_bernoulli(rand, 0.5f)) {
        set_ellipsoid_cap(rand, diameter_mm, height_mm, 0, shape);
        shape->plateau_fraction = ctc_max(1 - ctc_sample_log_uniform(rand, 1.5f, 7) / (diameter_mm / 2), 0.1f);
        shape->bounds.center_mm = shape->frame.origin;
    }
    shape->outline = ctc_sample_random_field(rand, diameter_mm * ctc_sample_uniform(rand, 0.6f, 1.5f));
    shape->outline_fraction = ctc_sample_uniform(rand, 0, 0.12f);
    if (ctc_sample_bernoulli(rand, 0.6f))
        add_lobes(rand, ctc_sample_uniform(rand, 7, 16), height_mm * ctc_sample_uniform(rand, 0.03f, 0.13f), shape);
}

/* Moves the head of a pedunculated polyp along @gravity, within @max_distance_mm of @site and outside the wall. */
static CtcVec3 simulate_head_position(GRand *rand, const CtcLumen *lumen, const CtcFrame *site, CtcVec3 gravity,
                                      float radius_mm, float max_distance_mm)
{
    CtcVec3 displacement =
        ctc_vec3_scale(ctc_vec3_add_scaled(gravity, site->u, 0.4f),
                       ctc_sample_log_uniform(rand, 0.4f, 4) * max_distance_mm / RELAXATION_STEP_COUNT);
    CtcVec3 head = ctc_vec3_add_scaled(site->origin, site->normal, radius_mm + 1);
    for (int i = 0; i < RELAXATION_STEP_COUNT; i++) {
        CtcVec3 outward = ctc_vec3_normalize(ctc_vec3_subtract(head, site->origin));
        head = ctc_vec3_add_scaled(ctc_vec3_add(head, displacement), outward, max_distance_mm / RELAXATION_STEP_COUNT);
        head = ctc_vec3_add_scaled(head, ctc_compute_mean_wall_direction(lumen, head, radius_mm, nullptr), -radius_mm);
        CtcVec3 offset = ctc_vec3_subtract(head, site->origin);
        head = ctc_vec3_add_scaled(site->origin, ctc_vec3_normalize(offset),
                                   ctc_min(ctc_vec3_get_length(offset), max_distance_mm));
    }
    return head;
}

/* If @is_recumbent, the stalk is long and the head is pressed toward the wall of its base. */
static bool sample_pedunculated(GRand *rand, float diameter_mm, bool is_recumbent, const CtcLumen *lumen,
                                CtcShape *shape)
{
    CtcFrame site = shape->frame;
    float radius_mm = diameter_mm / 2,
          length_mm = is_recumbent ? ctc_sample_uniform(rand, MIN_LONG_STALK_MM, 28)
                                   : ctc_min(ctc_sample_uniform(rand, 0.3f, 1.5f) * diameter_mm, 22);
    float minor_radius_mm = radius_mm * ctc_sample_uniform(rand, 0.7f, 1);
    shape->radii_mm = ctc_make_vec3(minor_radius_mm, radius_mm * ctc_sample_uniform(rand, 0.75f, 1), radius_mm);
    CtcVec3 gravity = is_recumbent                              ? ctc_vec3_scale(site.normal, -1)
                      : ctc_vec3_get_length(lumen->gravity) > 0 ? lumen->gravity
                                                                : ctc_sample_direction(rand);
    CtcVec3 head = simulate_head_position(rand, lumen, &site, gravity, minor_radius_mm, radius_mm + length_mm);
    CtcVec3 control_point =
        ctc_vec3_add_scaled(site.origin, site.normal,
                            ctc_min(length_mm / 2, radius_mm) * (is_recumbent ? ctc_sample_uniform(rand, 0.5f, 1) : 1));
    shape->frame = ctc_make_frame(head, ctc_vec3_normalize(ctc_vec3_subtract(head, control_point)));
    tilt_frame(rand, 0.8f, &shape->frame);
    shape->stalk_radius_mm = ctc_clamp(ctc_sample_uniform(rand, 0.25f, 0.55f) * minor_radius_mm, 1, 4);
    shape->fillet_mm = ctc_sample_uniform(rand, 0.5f, 3);
    shape->height_mm = 1.6f * minor_radius_mm;
    shape->seed_mm = head;
    float span_mm = ctc_vec3_get_distance(head, site.origin), base_radius_mm = shape->stalk_radius_mm + 1;
    shape->bounds = (CtcSphere){ctc_vec3_add_scaled(head, ctc_vec3_normalize(ctc_vec3_subtract(site.origin, head)),
                                                    (span_mm + base_radius_mm - radius_mm) / 2),
                                (span_mm + base_radius_mm + radius_mm) / 2 + 1};
    bool touches_wall =
        ctc_vec3_get_length(ctc_compute_mean_wall_direction(lumen, head, minor_radius_mm + 1, nullptr)) > 0;
    bool fits = is_recumbent ? touches_wall && span_mm > radius_mm + MIN_LONG_STALK_MM - 1 : span_mm > radius_mm + 1;
    for (int i = 0; i < CTC_STALK_POINT_COUNT; i++) {
        float t = (float)i / (CTC_STALK_POINT_COUNT - 1);
        shape->stalk_mm[i] = ctc_vec3_add_scaled(
            ctc_vec3_add_scaled(ctc_vec3_scale(site.origin, (1 - t) * (1 - t)), control_point, 2 * t * (1 - t)), head,
            t * t);
        fits = fits && (i == 0 || ctc_is_point_in_lumen(lumen, shape->stalk_mm[i]));
    }
    return fits;
}

static float measure_chord_mm(const CtcLumen *lumen, CtcVec3 point, CtcVec3 direction, float max_distance_mm)
{
    return ctc_measure_free_path_mm(lumen, point, direction, max_distance_mm) +
           ctc_measure_free_path_mm(lumen, point, ctc_vec3_scale(direction, -1), max_distance_mm);
}

/* Returns the direction, tangent to the wall at @site, that has the longest lumen chord through @center. */
static CtcVec3 estimate_lumen_axis(const CtcLumen *lumen, const CtcFrame *site, CtcVec3 center)
{
    CtcVec3 axis = site->u;
    float max_length_mm = 0;
    for (int i = 0; i < AXIS_DIRECTION_COUNT; i++) {
        float angle = G_PI * i / AXIS_DIRECTION_COUNT;
        CtcVec3 direction = ctc_frame_get_direction(site, angle);
        float length_mm = measure_chord_mm(lumen, center, direction, 2 * RING_MAX_LUMEN_WIDTH_MM);
        if (length_mm > max_length_mm) {
            max_length_mm = length_mm;
            axis = direction;
        }
    }
    return axis;
}

static bool sample_ring(GRand *rand, CtcImplantKind kind, float diameter_mm, const CtcLumen *lumen, CtcShape *shape)
{
    bool is_fold = kind == CTC_IMPLANT_THICK_FOLD,
         is_annular = is_fold ? ctc_sample_bernoulli(rand, 0.35f) : kind != CTC_IMPLANT_SEMIANNULAR_MASS;
    CtcFrame site = shape->frame;
    float width_mm = ctc_measure_free_path_mm(lumen, site.origin, site.normal, RING_MAX_LUMEN_WIDTH_MM),
          radius_mm = width_mm / 2;
    CtcVec3 center = ctc_vec3_add_scaled(site.origin, site.normal, radius_mm);
    CtcVec3 axis = estimate_lumen_axis(lumen, &site, center), side = ctc_vec3_cross(axis, site.normal);
    float side_mm = ctc_max(ctc_measure_free_path_mm(lumen, center, side, width_mm),
                            ctc_measure_free_path_mm(lumen, center, ctc_vec3_scale(side, -1), width_mm));
    float half_length_mm =
        is_fold ? ctc_sample_uniform(rand, 1.5f, 5) : diameter_mm * ctc_sample_uniform(rand, 0.3f, 0.5f);
    float channel_radius_mm = radius_mm * (is_annular ? ctc_sample_uniform(rand, 0.05f, 0.5f) + (is_fold ? 0.2f : 0)
                                                      : ctc_sample_uniform(rand, 0.8f, 1.2f));
    float thickness_mm = radius_mm * ctc_sample_uniform(rand, is_fold ? 0.25f : 0.5f, 0.9f),
          outer_radius_mm = ctc_max(radius_mm, side_mm) + 7;
    shape->shoulder_mm = 0.7f * half_length_mm;
    if (kind == CTC_IMPLANT_OBSTRUCTING_MASS) {
        channel_radius_mm = -ctc_sample_uniform(rand, 1, 3);
        shape->shoulder_mm *= ctc_sample_uniform(rand, 0.1f, 1);
    }

    shape->type = CTC_SHAPE_RING;
    shape->frame = (CtcFrame){center, site.normal, side, axis};
    shape->radii_mm = ctc_make_vec3(channel_radius_mm, outer_radius_mm, half_length_mm);
    shape->center_offset_mm =
        is_annular ? radius_mm * ctc_sample_uniform(rand, 0, 0.25f) : thickness_mm + channel_radius_mm - radius_mm;
    shape->height_mm = 0.7f * (radius_mm + shape->center_offset_mm - channel_radius_mm);
    shape->seed_mm = ctc_vec3_add_scaled(site.origin, site.normal, shape->height_mm / 2);
    shape->fillet_mm = ctc_sample_uniform(rand, 0, 4);
    shape->bounds = (CtcSphere){center, hypotf(outer_radius_mm - 4, half_length_mm)};
    return width_mm > RING_MIN_LUMEN_WIDTH_MM && width_mm < RING_MAX_LUMEN_WIDTH_MM && side_mm < 1.4f * radius_mm &&
           ctc_is_point_in_lumen(lumen, ctc_vec3_add_scaled(center, axis, half_length_mm + CLEARANCE_MM)) &&
           ctc_is_point_in_lumen(lumen, ctc_vec3_add_scaled(center, axis, -half_length_mm - CLEARANCE_MM));
}

static bool sample_base_shape(GRand *rand, CtcImplantKind kind, float diameter_mm, const CtcSite *site,
                              const CtcLumen *lumen, CtcShape *shape)
{
    if (kind == CTC_IMPLANT_SEMIANNULAR_MASS || kind == CTC_IMPLANT_ANNULAR_MASS ||
        kind == CTC_IMPLANT_OBSTRUCTING_MASS || kind == CTC_IMPLANT_THICK_FOLD)
        return sample_ring(rand, kind, diameter_mm, lumen, shape);
    if (kind == CTC_IMPLANT_STALKED || kind == CTC_IMPLANT_LONG_STALKED)
        return sample_pedunculated(rand, diameter_mm, kind == CTC_IMPLANT_LONG_STALKED, lumen, shape);
    /* A plaque that follows the crest of a fold would protrude and not be flat. */
    if (kind == CTC_IMPLANT_FLAT && site->on_crest)
        return false;
    if (kind == CTC_IMPLANT_FLAT)
        sample_plaque(rand, diameter_mm, ctc_sample_uniform(rand, 2, 2.9f), shape);
    else if (kind == CTC_IMPLANT_DRAPED)
        sample_spreading_plaque(rand, diameter_mm, ctc_sample_uniform(rand, 1.6f, 2.6f), shape);
    else if (kind == CTC_IMPLANT_CARPET)
        sample_spreading_plaque(rand, diameter_mm, ctc_sample_uniform(rand, 3, 5), shape);
    else if (kind == CTC_IMPLANT_SHAM || kind == CTC_IMPLANT_ADJACENT_ORGAN)
        sample_plaque(rand, diameter_mm, ctc_sample_uniform(rand, 0.2f, 0.5f), shape);
    else
        sample_sessile(rand, diameter_mm,
                       kind == CTC_IMPLANT_POLYPOID_MASS ? 0.7f
                       : kind == CTC_IMPLANT_IMPRESSION  ? 0.3f
                                                         : 0.95f,
                       site->on_fold, shape);
    float required_mm = ctc_max(shape->height_mm + CLEARANCE_MM, MIN_LUMEN_WIDTH_MM);
    return ctc_measure_free_path_mm(lumen, site->frame.origin, site->frame.normal, required_mm) >= required_mm;
}

bool ctc_sample_shape(GRand *rand, CtcImplantKind kind, float diameter_mm, const CtcSite *site, const CtcLumen *lumen,
                      CtcShape *shape)
{
    *shape = (CtcShape){.type = CTC_SHAPE_ELLIPSOID, .frame = site->frame};
    if (!sample_base_shape(rand, kind, diameter_mm, site, lumen, shape))
        return false;
    float scale_mm = ctc_min(kind == CTC_IMPLANT_THICK_FOLD ? shape->radii_mm.z : diameter_mm / 2, shape->height_mm);
    bool has_lobes_set = kind == CTC_IMPLANT_LIPOMA || kind == CTC_IMPLANT_IMPRESSION || kind == CTC_IMPLANT_DRAPED ||
                         kind == CTC_IMPLANT_CARPET;
    if (kind == CTC_IMPLANT_STOOL)
        add_lobes(rand, 0.8f * diameter_mm, scale_mm * ctc_sample_uniform(rand, 0.1f, 0.3f), shape);
    else if (!has_lobes_set && ctc_sample_bernoulli(rand, diameter_mm < 10 ? 0.55f : 0.8f))
        add_lobes(rand, diameter_mm, ctc_min(scale_mm * ctc_sample_uniform(rand, 0.03f, 0.16f), 2), shape);
    shape->bounds.radius_mm += shape->lobe_amplitude_mm + shape->fillet_mm / 2;
    return true;
}
