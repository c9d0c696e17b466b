/* A smooth vector function of the position along a tube, estimated by kernel regression from weighted samples. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

/* In circumferences, like every position x along a tube. */
constexpr float CTC_PROFILE_STEP = 1.0f / 32;

typedef struct {
    float min_x;
    int count;
    CtcVec3 *values; /* element i is at min_x + i * CTC_PROFILE_STEP */
    float *weights;
} CtcAxialProfile;

/** Returns a new profile without samples that covers @min_x to @max_x. */
[[nodiscard]] CtcAxialProfile *ctc_axial_profile_new(float min_x, float max_x);
void ctc_axial_profile_free(CtcAxialProfile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcAxialProfile, ctc_axial_profile_free)

/** Returns the continuous index in @profile of @x, which is clamped to its range. */
static inline float ctc_axial_profile_compute_index(const CtcAxialProfile *profile, float x)
{
    return ctc_clamp((x - profile->min_x) / CTC_PROFILE_STEP, 0, (float)(profile->count - 1));
}

/** Adds a sample of @value with @weight at @x to @profile. */
static inline void ctc_axial_profile_add_sample(CtcAxialProfile *profile, float x, CtcVec3 value, float weight)
{
    long index = lrintf(ctc_axial_profile_compute_index(profile, x));
    profile->values[index] = ctc_vec3_add_scaled(profile->values[index], value, weight);
    profile->weights[index] += weight;
}

/** Replaces the samples of @profile by their Gaussian means with @sigma. Call it once, before any interpolation. */
void ctc_axial_profile_smooth(CtcAxialProfile *profile, float sigma);

/** Returns the value of @profile at @x, which is clamped to its range. */
static inline CtcVec3 ctc_axial_profile_interpolate(const CtcAxialProfile *profile, float x)
{
    float position = ctc_axial_profile_compute_index(profile, x);
    int index = MIN((int)position, profile->count - 2);
    CtcVec3 lower = profile->values[index];
    return ctc_vec3_add_scaled(lower, ctc_vec3_subtract(profile->values[index + 1], lower), position - (float)index);
}

G_END_DECLS
