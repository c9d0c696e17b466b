#include "Engine/Learning/svm.h"

#include "Engine/Image/kernel.h"

/* The variance of a feature that is uniformly distributed from -127 to 127. */
constexpr float FEATURE_VARIANCE = 254.0f * 254 / 12;
/* The minimum feature count that the compiler vectorizes; shorter loops run as slow scalar code. */
constexpr int BLOCK_SIZE = 32;

void ctc_kernel_add_features(CtcKernel *kernel, int first_feature, int count)
{
    g_assert(kernel->feature_count + count <= CTC_KERNEL_MAX_FEATURES);
    for (int i = 0; i < count; i++)
        kernel->feature_indices[kernel->feature_count++] = (uint16_t)(first_feature + i);
}

void ctc_kernel_select_features(const CtcKernel *kernel, const int8_t *features, int8_t *row)
{
    for (int i = 0; i < kernel->feature_count; i++)
        row[i] = features[kernel->feature_indices[i]];
}

CTC_VECTORIZED static void compute_squared_distances(float *out, const int8_t *row, const int8_t *rows, int count,
                                                     int feature_count)
{
    /* The last block overlaps the previous one; the mask excludes the features that are already summed. */
    int unmasked_count = feature_count < BLOCK_SIZE ? feature_count : feature_count / BLOCK_SIZE * BLOCK_SIZE;
    int16_t mask[BLOCK_SIZE];
    for (int k = 0; k < BLOCK_SIZE; k++)
        mask[k] = feature_count - BLOCK_SIZE + k >= unmasked_count ? -1 : 0;
    for (int i = 0; i < count; i++, rows += feature_count) {
        int sum = 0;
        for (int k = 0; k < unmasked_count; k++) {
            int16_t difference = (int16_t)(row[k] - rows[k]);
            sum += difference * difference;
        }
        if (unmasked_count < feature_count)
            for (int k = 0; k < BLOCK_SIZE; k++) {
                int16_t difference =
                    (int16_t)((row[feature_count - BLOCK_SIZE + k] - rows[feature_count - BLOCK_SIZE + k]) & mask[k]);
                sum += difference * difference;
            }
        out[i] = sum;
    }
}

CTC_VECTORIZED static void compute_dot_products(float *out, const int8_t *row, const int8_t *rows, int count,
                                                int feature_count)
{
    for (int i = 0; i < count; i++, rows += feature_count) {
        int sum = 0;
        for (int k = 0; k < feature_count; k++)
            sum += row[k] * rows[k];
        out[i] = sum;
    }
}

void ctc_kernel_compute_similarities(const CtcKernel *kernel, const int8_t *row, const int8_t *rows, int count,
                                     float *similarity)
{
    bool is_radial = kernel->type == CTC_KERNEL_RBF || kernel->type == CTC_KERNEL_EXPONENTIAL;
    (is_radial ? compute_squared_distances : compute_dot_products)(similarity, row, rows, count, kernel->feature_count);
    float scale = kernel->gamma / (2 * FEATURE_VARIANCE * kernel->feature_count);
    for (int i = 0; i < count; i++) {
        float x = scale * similarity[i];
        similarity[i] = kernel->type == CTC_KERNEL_RBF           ? expf(-x)
                        : kernel->type == CTC_KERNEL_EXPONENTIAL ? expf(-sqrtf(x))
                        : kernel->type == CTC_KERNEL_LINEAR      ? x
                                                                 : (1 + x) * (1 + x) * (1 + x);
    }
}

float ctc_svm_compute_decision_value(const CtcSvm *svm, const int8_t *features)
{
    int8_t row[CTC_KERNEL_MAX_FEATURES];
    ctc_kernel_select_features(&svm->kernel, features, row);
    g_autofree float *similarity = g_new(float, svm->support_vector_count);
    ctc_kernel_compute_similarities(&svm->kernel, row, svm->support_vectors, svm->support_vector_count, similarity);
    double sum = svm->intercept;
    for (int i = 0; i < svm->support_vector_count; i++)
        sum += svm->dual_coefficients[i] * similarity[i];
    return (float)sum;
}

void ctc_svm_clear(CtcSvm *svm)
{
    g_clear_pointer(&svm->dual_coefficients, g_free);
    g_clear_pointer(&svm->support_vectors, g_free);
}
