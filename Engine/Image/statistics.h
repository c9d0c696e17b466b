/* Descriptive statistics of small arrays. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

typedef struct {
    float mean, deviation;
} CtcMoments;

/** Returns the mean and population standard deviation of @count @values; zeros if @count is 0. */
CtcMoments ctc_compute_moments(const float *values, int count);

/** Returns the nearest-rank quantile at @fraction (0 to 1) of @count @values; 0 if @count is 0. */
float ctc_compute_quantile(const float *values, int count, float fraction);

/** Returns the mean of @count @values, excluding the lowest and the highest @fraction of them. */
float ctc_compute_trimmed_mean(const float *values, int count, float fraction);

/** Returns the element of the @count @values with @rank, which is 1 for the largest, or -INFINITY if there are fewer.
 */
float ctc_find_nth_largest(const float *values, int count, int rank);

G_END_DECLS
