/* Encoded training samples, and the fitting of a model's detection and measurement SVMs. */
#pragma once

#include "Engine/Detection/model_data.h"

G_BEGIN_DECLS

constexpr int CTC_MIN_SAMPLES_PER_CLASS = 20;

typedef struct {
    const CtcLabeledSample *labeled;
    CtcFeatureVector features;
    /* 1 for a sample that matches a whole lesion, and -1 for a false positive. 0 for a lobe or a proposal much larger
     * than its lesion, which detection training ignores. */
    float target;
    float decision_values[CTC_DECISION_VALUE_COUNT]; /* of a proposal: out-of-fold predictions */
    bool is_passed;                                  /* a proposal that passes the second stage */
    float score;                                     /* out-of-fold; 0 for a proposal that does not pass */
} CtcTrainingSample;

/**
 * Fits the scoring SVMs and the fusion weights of @model to the CtcTrainingSample elements of @samples, which are
 * proposals, and sets their predictions. @log_prior_ratio is subtracted from the fitted intercept.
 */
void ctc_fit_detection_svms(CtcModel *model, GArray *samples, float log_prior_ratio);

/** Fits the SVMs of @model that serve only the comparison of Yao's table 4 to the proposals @samples. */
void ctc_fit_comparison_svms(CtcModel *model, const GArray *samples);

/**
 * Fits the region weights of @model to @regions, unless they have too few of a class, and sets their scores from those
 * of @proposals. @log_prior_ratio is subtracted from the fitted intercept.
 */
void ctc_fit_region_weights(CtcModel *model, GArray *regions, const GArray *proposals, float log_prior_ratio);

/** Returns the score at which the scores of @proposals and @regions give the target rate of false marks, which is lower
 * if
 * @is_network_in_sample: the wall network was fitted to their patients. */
float ctc_fit_threshold(const GArray *proposals, const GArray *regions, bool is_network_in_sample);

/** Fits the SVMs of @model that calibrate sizes and classify stalks to @proposals and @regions. */
void ctc_fit_measurement_svms(CtcModel *model, const GArray *proposals, const GArray *regions);

G_END_DECLS
