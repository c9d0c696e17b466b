/* Free-response ROC (FROC) analysis, with bootstrap confidence intervals. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

constexpr int CTC_RESAMPLE_COUNT = 1000;
/* The probability in each tail of a 95% interval. */
constexpr float CTC_INTERVAL_TAIL_PROBABILITY = 0.025f;

/* A lesion, a false positive or a series, with the index of its resampling unit, such as its patient. */
typedef struct {
    float score;
    int unit;
} CtcScoredItem;

/* The number of draws of each unit in each resample. Resample 0 is the original data. */
typedef struct {
    int unit_count;
    guint16 *draw_counts;
} CtcBootstrap;

/* Stratified bootstrap with a fixed seed: the units below @split_index and the remaining units are resampled
 * separately. */
[[nodiscard]] CtcBootstrap *ctc_bootstrap_new(int unit_count, int split_index);
void ctc_bootstrap_free(CtcBootstrap *bootstrap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcBootstrap, ctc_bootstrap_free)

/* A value with its 95% percentile interval. All members are NAN if the denominator is 0. */
typedef struct {
    float value, low, high;
} CtcEstimate;

/* Estimates the ratio of the item counts of @numerator and @denominator, both arrays of CtcScoredItem. */
CtcEstimate ctc_bootstrap_estimate_ratio(const CtcBootstrap *bootstrap, const GArray *numerator,
                                         const GArray *denominator);

/* Arrays of CtcScoredItem. A lesion that no candidate hit has a negative score. */
typedef struct {
    GArray *lesions, *false_marks, *series;
} CtcFroc;

/* Takes ownership of the arrays, and sorts @lesions and @false_marks by descending score. */
[[nodiscard]] CtcFroc *ctc_froc_new(GArray *lesions, GArray *false_marks, GArray *series);
void ctc_froc_free(CtcFroc *froc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcFroc, ctc_froc_free)

/* Estimates the highest sensitivity among the thresholds that give at most @max_rate false marks per series. */
CtcEstimate ctc_froc_estimate_sensitivity(const CtcFroc *froc, const CtcBootstrap *bootstrap, float max_rate);

/* Returns the minimum false marks per series among the thresholds that reach @sensitivity, or NAN if none does. */
float ctc_froc_compute_false_mark_rate(const CtcFroc *froc, float sensitivity);

G_END_DECLS
