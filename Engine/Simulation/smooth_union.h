/* Union of shapes that are given as signed distance functions. */
#pragma once

#include "Engine/Base/vec3.h"

/* Polynomial smooth minimum of the signed distances @a and @b: rounds the corner between their surfaces over @blend_mm.
 */
static inline float ctc_compute_smooth_union(float a, float b, float blend_mm)
{
    float overlap = blend_mm - fabsf(a - b);
    return ctc_min(a, b) - (overlap > 0 ? overlap * overlap / (4 * blend_mm) : 0);
}
