#include "Engine/Simulation/Lesions/shape.h"
#include "Engine/Simulation/smooth_union.h"

/* Lobes move the surface by at most this many deviations. */
constexpr float MAX_LOBE_DEVIATIONS = 2.0f;
/* Outside this band around the surface, the distance ignores the lobes. */
constexpr float NARROW_BAND_MM = 4.0f;

/* First-order signed distance: the ellipsoid's implicit function divided by its gradient magnitude. */
static float compute_ellipsoid_distance_mm(CtcVec3 point, CtcVec3 radii)
{
    CtcVec3 normalized = ctc_make_vec3(point.x / radii.x, point.y / radii.y, point.z / radii.z);
    float level = ctc_vec3_get_length(normalized),
          gradient = ctc_vec3_get_length(
              ctc_make_vec3(normalized.x / radii.x, normalized.y / radii.y, normalized.z / radii.z));
    return gradient > 1e-6f ? (level - 1) * level / gradient : -radii.z;
}

/* A plaque is an ellipsoid in curvilinear coordinates: two along the wall, and @wall_mm above it. */
static float compute_plaque_distance_mm(const CtcShape *shape, CtcVec3 local, float wall_mm)
{
    CtcVec3 radii = shape->radii_mm;
    if (shape->outline_fraction > 0) {
        float scale = 1 + shape->outline_fraction * ctc_clamp(ctc_random_field_get_value(&shape->outline, local),
                                                              -MAX_LOBE_DEVIATIONS, MAX_LOBE_DEVIATIONS);
        radii = ctc_make_vec3(scale * radii.x, scale * radii.y, radii.z);
    }
    float lateral_mm = sqrtf(ctc_max(local.y * local.y + local.z * local.z - wall_mm * wall_mm, 0));
    float normalized_radius = ctc_vec3_get_length(ctc_make_vec3(local.x / radii.x, lateral_mm / radii.y, 0));
    float rim_scale = normalized_radius > shape->plateau_fraction ? 1 - shape->plateau_fraction / normalized_radius : 0,
          rim_fraction = 1 - shape->plateau_fraction;
    return compute_ellipsoid_distance_mm(
        ctc_make_vec3(local.x * rim_scale, lateral_mm * rim_scale, ctc_max(wall_mm, 0) + shape->center_offset_mm),
        ctc_make_vec3(radii.x * rim_fraction, radii.y * rim_fraction, radii.z));
}

static float compute_ring_distance_mm(const CtcShape *shape, CtcVec3 local)
{
    float channel_mm =
        shape->radii_mm.x - ctc_vec3_get_length(ctc_make_vec3(local.x - shape->center_offset_mm, local.y, 0));
    float outer_mm = ctc_vec3_get_length(ctc_make_vec3(local.x, local.y, 0)) - shape->radii_mm.y;
    float end_mm = fabsf(local.z) - shape->radii_mm.z;

    return ctc_max(-ctc_compute_smooth_union(-channel_mm, -end_mm, shape->shoulder_mm), outer_mm);
}

float ctc_shape_compute_head_distance_mm(const CtcShape *shape, CtcVec3 point_mm, float wall_mm)
{
    CtcVec3 local = ctc_frame_transform_to_local(&shape->frame, point_mm);
    float smooth_mm = shape->type == CTC_SHAPE_ELLIPSOID ? compute_ellipsoid_distance_mm(local, shape->radii_mm)
                      : shape->type == CTC_SHAPE_PLAQUE  ? compute_plaque_distance_mm(shape, local, wall_mm)
                                                         : compute_ring_distance_mm(shape, local);
    if (shape->lobe_amplitude_mm == 0 ||
        fabsf(smooth_mm) > MAX_LOBE_DEVIATIONS * shape->lobe_amplitude_mm + NARROW_BAND_MM)
        return smooth_mm;
    float displacement = ctc_random_field_get_value(&shape->lobes, local);
    /* A Gaussian's magnitude has mean 0.8 and deviation 0.6. */
    if (shape->creased)
        displacement = (fabsf(displacement) - 0.8f) / 0.6f;
    return smooth_mm - shape->lobe_amplitude_mm * MAX_LOBE_DEVIATIONS * displacement /
                           sqrtf(MAX_LOBE_DEVIATIONS * MAX_LOBE_DEVIATIONS + displacement * displacement);
}

static float compute_stalk_distance_mm(const CtcShape *shape, CtcVec3 point_mm)
{
    float nearest_mm = INFINITY;
    for (int i = 1; i < CTC_STALK_POINT_COUNT; i++) {
        CtcVec3 start = shape->stalk_mm[i - 1], segment = ctc_vec3_subtract(shape->stalk_mm[i], start);
        float fraction = ctc_clamp(ctc_vec3_dot(ctc_vec3_subtract(point_mm, start), segment) /
                                       ctc_max(ctc_vec3_dot(segment, segment), 1e-6f),
                                   0, 1);
        nearest_mm =
            ctc_min(nearest_mm, ctc_vec3_get_distance(point_mm, ctc_vec3_add_scaled(start, segment, fraction)));
    }
    return nearest_mm - shape->stalk_radius_mm;
}

float ctc_shape_compute_lesion_distance_mm(const CtcShape *shape, CtcVec3 point_mm, float wall_mm, float head_mm)
{
    float attached_mm = shape->stalk_radius_mm > 0 ? compute_stalk_distance_mm(shape, point_mm) : head_mm;
    /* The fillet dilates the attached part by an amount that decreases from the wall to 0 at the height fillet_mm. */
    if (wall_mm < shape->fillet_mm && wall_mm > 0)
        attached_mm -= (shape->fillet_mm - wall_mm) * (shape->fillet_mm - wall_mm) / (2 * shape->fillet_mm);
    return ctc_min(head_mm, attached_mm);
}
