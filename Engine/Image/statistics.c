#include "Engine/Image/statistics.h"

#include <gsl/gsl_sort_float.h>
#include <gsl/gsl_statistics_float.h>

CtcMoments ctc_compute_moments(const float *values, int count)
{
    double sum = 0, sum_of_squares = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i];
        sum_of_squares += (double)values[i] * values[i];
    }
    double mean = sum / MAX(count, 1);
    return (CtcMoments){mean, sqrtf(ctc_max(sum_of_squares / MAX(count, 1) - mean * mean, 0))};
}

float ctc_compute_quantile(const float *values, int count, float fraction)
{
    if (count == 0)
        return 0;
    g_autofree float *copy = g_memdup2(values, count * sizeof(float));
    return gsl_stats_float_select(copy, 1, count, lrintf(fraction * (count - 1)));
}

float ctc_find_nth_largest(const float *values, int count, int rank)
{
    if (count < rank)
        return -INFINITY;
    g_autofree float *copy = g_memdup2(values, count * sizeof(float));
    return gsl_stats_float_select(copy, 1, count, count - rank);
}

float ctc_compute_trimmed_mean(const float *values, int count, float fraction)
{
    g_autofree float *sorted = g_memdup2(values, count * sizeof(float));
    gsl_sort_float(sorted, 1, count);
    int trimmed_count = (int)lrintf(fraction * count);
    return ctc_compute_moments(sorted + trimmed_count, count - 2 * trimmed_count).mean;
}
