/* Fits SVMs with libsvm. */
#pragma once

#include "Engine/Learning/svm.h"

G_BEGIN_DECLS

constexpr int CTC_NO_FOLD = -1;

/* One training row. For classification, target is 1 or -1. The features are borrowed. */
typedef struct {
    const int8_t *features;
    float target;
    int fold;
} CtcTrainingRow;

typedef struct {
    float cost;
    float epsilon; /* 0 for classification; above 0, the width of the epsilon-SVR tube */
} CtcSvmHyperparameters;

/**
 * Fits an SVM with @kernel and @hyperparameters to the CtcTrainingRow elements of @rows, in time and memory quadratic
 * in their count. If all targets are equal, the SVM returns that constant. The caller clears the result with
 * ctc_svm_clear().
 */
[[nodiscard]] CtcSvm ctc_fit_svm(const GArray *rows, const CtcKernel *kernel, CtcSvmHyperparameters hyperparameters);

/**
 * Fits @fold_count @members like ctc_fit_svm(), each to the @rows of all other folds. @mean receives their mean, which
 * is a single SVM because they share @kernel and @hyperparameters. The caller clears @mean and each member.
 */
void ctc_fit_committee(CtcSvm *mean, CtcSvm *members, int fold_count, const GArray *rows, const CtcKernel *kernel,
                       CtcSvmHyperparameters hyperparameters);

/**
 * Returns a new array with a random sample, determined by @seed, of at most @max_per_class @rows of each class. Rows of
 * @excluded_fold, which may be CTC_NO_FOLD, are skipped.
 */
[[nodiscard]] GArray *ctc_subsample_rows(const GArray *rows, int max_per_class, int excluded_fold, guint32 seed);

/**
 * Returns the ROC AUC of @values, one per element of @rows: the probability that a row of class 1 has a higher value
 * than a row of class -1.
 */
float ctc_compute_roc_auc(const GArray *rows, const float *values);

G_END_DECLS
