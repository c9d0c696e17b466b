#include "Engine/Learning/logistic_regression.h"

#include <gsl/gsl_linalg.h>

constexpr int NEWTON_STEP_COUNT = 25;
/* The penalty keeps the weights finite when the classes are linearly separable. */
constexpr double L2_PENALTY = 1.0;

float ctc_logistic_predict_probability(const float *weights, const float *inputs, int feature_count)
{
    float sum = weights[feature_count];
    for (int k = 0; k < feature_count; k++)
        sum += weights[k] * inputs[k];
    return ctc_compute_sigmoid(sum);
}

static void apply_newton_step(float *weights, const float *inputs, const bool *labels, int row_count, int feature_count)
{
    int size = feature_count + 1;
    g_autofree double *hessian = g_new0(double, size *size);
    g_autofree double *gradient = g_new(double, size);
    for (int k = 0; k < size; k++) {
        hessian[k * size + k] = L2_PENALTY;
        gradient[k] = -L2_PENALTY * weights[k];
    }
    for (int i = 0; i < row_count; i++, inputs += feature_count) {
        double probability = ctc_logistic_predict_probability(weights, inputs, feature_count);
        for (int a = 0; a < size; a++) {
            double input = a < feature_count ? inputs[a] : 1;
            gradient[a] += (labels[i] - probability) * input;
            for (int b = 0; b < size; b++)
                hessian[a * size + b] += probability * (1 - probability) * input * (b < feature_count ? inputs[b] : 1);
        }
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(hessian, size, size);
    gsl_vector_view step = gsl_vector_view_array(gradient, size);
    gsl_linalg_cholesky_decomp1(&matrix.matrix);
    gsl_linalg_cholesky_svx(&matrix.matrix, &step.vector);
    for (int k = 0; k < size; k++)
        weights[k] += (float)gradient[k];
}

void ctc_logistic_fit_weights(float *weights, const float *inputs, const bool *labels, int row_count, int feature_count)
{
    for (int k = 0; k <= feature_count; k++)
        weights[k] = 0;
    for (int i = 0; i < NEWTON_STEP_COUNT; i++)
        apply_newton_step(weights, inputs, labels, row_count, feature_count);
}
