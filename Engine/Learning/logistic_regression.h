/* L2-regularized logistic regression, which converts decision values to a calibrated probability. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

/** Returns the logistic function of @x, between 0 and 1. */
static inline float ctc_compute_sigmoid(float x)
{
    return 1 / (1 + expf(-x));
}

/** Returns the log odds of @probability, within about +-16 so that 0 and 1 give finite values. */
static inline float ctc_compute_logit(float probability)
{
    constexpr float epsilon = 1e-7f;
    return logf((probability + epsilon) / (1 - probability + epsilon));
}

/**
 * Returns the probability of the positive class for the @feature_count @inputs. @weights has @feature_count
 * coefficients followed by the intercept.
 */
float ctc_logistic_predict_probability(const float *weights, const float *inputs, int feature_count);

/**
 * Fits @weights, @feature_count coefficients followed by the intercept, by Newton's method. @inputs is a row-major
 * matrix of @row_count by @feature_count, and @labels has one class per row.
 */
void ctc_logistic_fit_weights(float *weights, const float *inputs, const bool *labels, int row_count,
                              int feature_count);

G_END_DECLS
