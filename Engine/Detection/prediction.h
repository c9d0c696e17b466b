/* Scores samples with a model, and merges them into one detection per lesion. */
#pragma once

#include "Engine/Detection/detection.h"
#include "Engine/Detection/model.h"
#include "Engine/Detection/sample.h"
#include "Engine/Model/morphology.h"

G_BEGIN_DECLS

/* The default classifier, and the components that evaluation compares it with. Only the default scores regions. */
typedef enum : uint8_t {
    CTC_CLASSIFIER_FUSED,
    CTC_CLASSIFIER_CT,         /* the second stage alone */
    CTC_CLASSIFIER_HEIGHT_MAP, /* Yao's committee, on samples that pass the second stage */
    CTC_CLASSIFIER_SECTIONS,   /* Göktürk's SVM, on samples that pass the second stage */
    /* Yao's table 4: one SVM on all proposals, with the second stage's features less those of profiles and necks. */
    CTC_CLASSIFIER_PLAIN_CT,
    CTC_CLASSIFIER_PLAIN_CT_AND_MAP,
    CTC_CLASSIFIER_PLAIN_CT_AND_SECTIONS,
    CTC_CLASSIFIER_COUNT,
} CtcClassifier;

/**
 * Screens and scores the CtcSample elements of @samples, all of one series, with @classifier of @model, as
 * ctc_detect_findings() does. Returns a new array with one CtcDetection per lesion, by descending score.
 */
[[nodiscard]] GArray *ctc_model_predict_detections(const CtcModel *model, const GArray *samples,
                                                   CtcClassifier classifier);

/**
 * Screens the CtcSample elements of @samples for @classifier of @model. Unless that is one of Yao's table 4, this is
 * the second stage, and needs no third-stage features. Returns a new array with the indices (int) of those that pass.
 */
[[nodiscard]] GArray *ctc_model_screen_samples(const CtcModel *model, const GArray *samples, CtcClassifier classifier);

/**
 * Scores the @samples at @indices (int) with @classifier of @model; they need their third-stage features.
 * Returns a new array with one CtcDetection per index.
 */
[[nodiscard]] GArray *ctc_model_predict_unmerged(const CtcModel *model, const GArray *samples, const GArray *indices,
                                                 CtcClassifier classifier);

/** Returns ctc_model_predict_unmerged() of @model, @samples, @indices and @classifier without improbable masses,
 * after ctc_merge_detections(). */
[[nodiscard]] GArray *ctc_model_predict_subset(const CtcModel *model, const GArray *samples, const GArray *indices,
                                               CtcClassifier classifier);

G_END_DECLS
