/* Points and directions. Patient space is LPS in millimeters: x points left, y posterior and z superior. */
#pragma once

#include <glib.h>
#include <math.h>

G_BEGIN_DECLS

typedef struct {
    float x, y, z;
} CtcVec3;

typedef struct {
    CtcVec3 center_mm;
    float radius_mm;
} CtcSphere;

/** Returns the smaller of @a and @b. Unlike fminf(), it compiles to a single instruction. */
static inline float ctc_min(float a, float b)
{
    return a < b ? a : b;
}

/** Returns the larger of @a and @b. Unlike fmaxf(), it compiles to a single instruction. */
static inline float ctc_max(float a, float b)
{
    return a > b ? a : b;
}

/** Returns @value limited to the range from @low to @high. */
static inline float ctc_clamp(float value, float low, float high)
{
    return ctc_min(ctc_max(value, low), high);
}

/** Returns @a if @fraction is 0, @b if it is 1, and the linear interpolation otherwise. */
static inline float ctc_interpolate_linear(float a, float b, float fraction)
{
    return a + fraction * (b - a);
}

/** Returns the vector (@x, @y, @z). */
static inline CtcVec3 ctc_make_vec3(float x, float y, float z)
{
    CtcVec3 vector = {x, y, z};
    return vector;
}

/** Returns @a + @b. */
static inline CtcVec3 ctc_vec3_add(CtcVec3 a, CtcVec3 b)
{
    return ctc_make_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

/** Returns @a - @b. */
static inline CtcVec3 ctc_vec3_subtract(CtcVec3 a, CtcVec3 b)
{
    return ctc_make_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

/** Returns @vector * @factor. */
static inline CtcVec3 ctc_vec3_scale(CtcVec3 vector, float factor)
{
    return ctc_make_vec3(vector.x * factor, vector.y * factor, vector.z * factor);
}

/** Returns @start + @direction * @distance. */
static inline CtcVec3 ctc_vec3_add_scaled(CtcVec3 start, CtcVec3 direction, float distance)
{
    return ctc_vec3_add(start, ctc_vec3_scale(direction, distance));
}

/** Returns the dot product of @a and @b. */
static inline float ctc_vec3_dot(CtcVec3 a, CtcVec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/** Returns the cross product of @a and @b. */
static inline CtcVec3 ctc_vec3_cross(CtcVec3 a, CtcVec3 b)
{
    return ctc_make_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

/** Returns the Euclidean length of @vector. */
static inline float ctc_vec3_get_length(CtcVec3 vector)
{
    return sqrtf(ctc_vec3_dot(vector, vector));
}

/** Returns the Euclidean distance between @a and @b. */
static inline float ctc_vec3_get_distance(CtcVec3 a, CtcVec3 b)
{
    return ctc_vec3_get_length(ctc_vec3_subtract(a, b));
}

/** Returns @vector scaled to length 1. The zero vector gives +z, so that the result is never NaN. */
static inline CtcVec3 ctc_vec3_normalize(CtcVec3 vector)
{
    float length = ctc_vec3_get_length(vector);
    return length > 1e-12f ? ctc_vec3_scale(vector, 1 / length) : ctc_make_vec3(0, 0, 1);
}

/** A local coordinate system with right-handed orthonormal axes. */
typedef struct {
    CtcVec3 origin, u, v, normal;
} CtcFrame;

/** Returns a frame at @origin whose third axis is @unit_normal. */
static inline CtcFrame ctc_make_frame(CtcVec3 origin, CtcVec3 unit_normal)
{
    CtcVec3 reference = fabsf(unit_normal.z) < 0.9f ? ctc_make_vec3(0, 0, 1) : ctc_make_vec3(0, 1, 0);
    CtcVec3 u = ctc_vec3_normalize(ctc_vec3_cross(reference, unit_normal));
    CtcFrame frame = {origin, u, ctc_vec3_cross(unit_normal, u), unit_normal};
    return frame;
}

/** Transforms the point @local from the coordinates of @frame to patient space. */
static inline CtcVec3 ctc_frame_transform_to_patient(const CtcFrame *frame, CtcVec3 local)
{
    CtcVec3 in_plane = ctc_vec3_add_scaled(ctc_vec3_add_scaled(frame->origin, frame->u, local.x), frame->v, local.y);
    return ctc_vec3_add_scaled(in_plane, frame->normal, local.z);
}

/** Transforms @point from patient space to the coordinates of @frame. */
static inline CtcVec3 ctc_frame_transform_to_local(const CtcFrame *frame, CtcVec3 point)
{
    CtcVec3 offset = ctc_vec3_subtract(point, frame->origin);
    return ctc_make_vec3(ctc_vec3_dot(offset, frame->u), ctc_vec3_dot(offset, frame->v),
                         ctc_vec3_dot(offset, frame->normal));
}

G_END_DECLS
