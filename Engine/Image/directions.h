/* Directions on a circle or a sphere. */
#pragma once

#include "Engine/Base/vec3.h"

/** Returns the unit vector in the plane of @frame at @angle radians from u toward v. */
static inline CtcVec3 ctc_frame_get_direction(const CtcFrame *frame, float angle)
{
    return ctc_vec3_add_scaled(ctc_vec3_scale(frame->u, cosf(angle)), frame->v, sinf(angle));
}

/** Returns vector @i of a Fibonacci lattice of @count unit vectors. */
static inline CtcVec3 ctc_get_fibonacci_direction(int i, int count)
{
    constexpr float golden_angle = 2.3999632f;
    float z = 1 - (2 * i + 1.0f) / count, ring_radius = sqrtf(1 - z * z);
    return ctc_make_vec3(ring_radius * cosf(golden_angle * i), ring_radius * sinf(golden_angle * i), z);
}
