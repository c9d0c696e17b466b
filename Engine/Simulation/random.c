#include "Engine/Simulation/random.h"

CtcVec3 ctc_sample_direction(GRand *rand)
{
    float z = ctc_sample_uniform(rand, -1, 1), angle = ctc_sample_uniform(rand, 0, 2 * G_PI), radius = sqrtf(1 - z * z);
    return ctc_make_vec3(radius * cosf(angle), radius * sinf(angle), z);
}

CtcRandomField ctc_sample_random_field(GRand *rand, float wavelength_mm)
{
    CtcRandomField field;
    for (int i = 0; i < CTC_RANDOM_FIELD_WAVE_COUNT; i++) {
        float cycles_per_mm = ctc_sample_log_uniform(rand, 0.7f, 1.4f) / wavelength_mm;
        field.cycles_per_mm[i] = ctc_vec3_scale(ctc_sample_direction(rand), cycles_per_mm);
        field.phase[i] = ctc_sample_uniform(rand, 0, 1);
    }
    return field;
}

/* Approximates a sine wave with a period of 1 by two parabolas. The error is below 6%, and it is much faster than sinf.
 */
static float approximate_sine(float cycles)
{
    float t = cycles - (float)(int)cycles;
    t = 2 * (t < 0 ? t + 1 : t) - 1;
    return 4 * t * (1 - fabsf(t));
}

float ctc_random_field_get_value(const CtcRandomField *field, CtcVec3 point_mm)
{
    constexpr float wave_variance = 8.0f / 15;
    float sum = 0;
    for (int i = 0; i < CTC_RANDOM_FIELD_WAVE_COUNT; i++)
        sum += approximate_sine(ctc_vec3_dot(field->cycles_per_mm[i], point_mm) + field->phase[i]);
    return sum / sqrtf(wave_variance * CTC_RANDOM_FIELD_WAVE_COUNT);
}

CtcField *ctc_sample_noise_field(GRand *rand, const CtcGrid *grid, CtcVec3 correlation_sigma_mm)
{
    CtcField *noise = ctc_field_new(grid);
    size_t count = ctc_grid_get_voxel_count(grid);
    for (size_t i = 0; i < count; i++) {
        /* The sum of four uniform bytes is close to Gaussian. */
        guint32 bits = g_rand_int(rand);
        noise->values[i] = (float)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24)) - 2 * 255;
    }
    ctc_field_blur(noise, correlation_sigma_mm);
    double sum_of_squares = 0;
    for (size_t i = 0; i < count; i++)
        sum_of_squares += noise->values[i] * noise->values[i];
    float gain = (float)sqrt((double)count / MAX(sum_of_squares, 1));
    for (size_t i = 0; i < count; i++)
        noise->values[i] *= gain;
    return noise;
}
