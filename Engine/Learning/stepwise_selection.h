/* Yao 2009, section 2.5: committees of small SVMs whose features are chosen by forward stepwise selection. */
#pragma once

#include "Engine/Learning/svm_fit.h"

G_BEGIN_DECLS

constexpr int CTC_COMMITTEE_SIZE = 5;

/**
 * Fits the committee of @fold to the CtcTrainingRow elements of @rows in all other folds, selecting among
 * @feature_count features from index @first_feature. The caller clears each of @members with ctc_svm_clear().
 */
void ctc_fit_stepwise_committee(CtcSvm members[CTC_COMMITTEE_SIZE], const GArray *rows, int first_feature,
                                int feature_count, int fold);

/** Returns the mean decision value of the @count @members for @features. Stepwise fitting normalizes their scales. */
float ctc_committee_compute_decision_value(const CtcSvm *members, int count, const int8_t *features);

G_END_DECLS
