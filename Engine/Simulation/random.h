/* Seeded sampling of scalars, directions and random fields. */
#pragma once

#include "Engine/Image/field.h"

G_BEGIN_DECLS

static inline float ctc_sample_uniform(GRand *rand, float low, float high)
{
    return (float)g_rand_double_range(rand, low, high);
}

/* Samples a value from @low to @high whose logarithm is uniformly distributed. */
static inline float ctc_sample_log_uniform(GRand *rand, float low, float high)
{
    return low * powf(high / low, ctc_sample_uniform(rand, 0, 1));
}

static inline bool ctc_sample_bernoulli(GRand *rand, float probability)
{
    return g_rand_double(rand) < probability;
}

CtcVec3 ctc_sample_direction(GRand *rand);

constexpr int CTC_RANDOM_FIELD_WAVE_COUNT = 7;

/* A smooth random function of position, with mean 0 and standard deviation 1. */
typedef struct {
    CtcVec3 cycles_per_mm[CTC_RANDOM_FIELD_WAVE_COUNT];
    float phase[CTC_RANDOM_FIELD_WAVE_COUNT];
} CtcRandomField;

CtcRandomField ctc_sample_random_field(GRand *rand, float wavelength_mm);
float ctc_random_field_get_value(const CtcRandomField *field, CtcVec3 point_mm);

/* Returns white noise on @grid, smoothed by a Gaussian of @correlation_sigma_mm and scaled to a standard deviation
 * of 1. The caller frees it. */
[[nodiscard]] CtcField *ctc_sample_noise_field(GRand *rand, const CtcGrid *grid, CtcVec3 correlation_sigma_mm);

G_END_DECLS
