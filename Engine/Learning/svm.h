/* A trained support vector machine (SVM). libsvm fits it (svm_fit.h). Prediction here uses dense int8 vectors, which is
 * many times faster than libsvm's sparse doubles and keeps the model file small. */
#pragma once

#include <stdint.h>

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

constexpr int CTC_KERNEL_MAX_FEATURES = 256;

typedef enum : uint8_t {
    CTC_KERNEL_RBF,
    /* The next three are the kernels of Göktürk 2001, table 1. */
    CTC_KERNEL_EXPONENTIAL,
    CTC_KERNEL_LINEAR,
    CTC_KERNEL_POLYNOMIAL,
    CTC_KERNEL_COUNT,
} CtcKernelType;

/* A kernel function and the subset of quantized features that it uses. Model files store this struct's bytes. */
typedef struct {
    int32_t type; /* a CtcKernelType */
    float gamma;  /* normalized: at 1, two independent samples have a similarity of about 1/e */
    int32_t feature_count;
    uint16_t feature_indices[CTC_KERNEL_MAX_FEATURES];
} CtcKernel;

typedef struct {
    CtcKernel kernel;
    float intercept;
    int support_vector_count;
    float *dual_coefficients;
    int8_t *support_vectors; /* support_vector_count rows of kernel.feature_count */
} CtcSvm;

/** Adds @count consecutive feature indices, from @first_feature, to @kernel. */
void ctc_kernel_add_features(CtcKernel *kernel, int first_feature, int count);

/** Copies the elements of @features that @kernel uses to @row, which must hold its feature_count values. */
void ctc_kernel_select_features(const CtcKernel *kernel, const int8_t *features, int8_t *row);

/**
 * Writes the value of @kernel between @row and each of the @count @rows to @similarity. All rows come from
 * ctc_kernel_select_features().
 */
void ctc_kernel_compute_similarities(const CtcKernel *kernel, const int8_t *row, const int8_t *rows, int count,
                                     float *similarity);

/** Returns the decision value of @svm, or its regression estimate, for the full feature vector @features. */
float ctc_svm_compute_decision_value(const CtcSvm *svm, const int8_t *features);

/** Frees the arrays of @svm, but not the struct itself. */
void ctc_svm_clear(CtcSvm *svm);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcSvm, ctc_svm_clear)

G_END_DECLS
