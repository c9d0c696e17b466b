/* A sample's features, each quantized to one byte by a quantile transformer. */
#pragma once

#include "Engine/Detection/sample.h"
#include "Engine/Learning/quantile_transformer.h"
#include "Engine/Sections/codebook.h"

G_BEGIN_DECLS

/* The index of the first feature of each group. */
constexpr int CTC_FEATURE_OFFSET_CT = 0;
constexpr int CTC_FEATURE_OFFSET_MAP = CTC_FEATURE_OFFSET_CT + CTC_CT_FEATURE_COUNT;
constexpr int CTC_FEATURE_OFFSET_SIGNATURE = CTC_FEATURE_OFFSET_MAP + CTC_MAP_FEATURE_COUNT;
constexpr int CTC_FEATURE_OFFSET_WALL = CTC_FEATURE_OFFSET_SIGNATURE + CTC_SIGNATURE_BIN_COUNT;
constexpr int CTC_FEATURE_VECTOR_LENGTH = CTC_FEATURE_OFFSET_WALL + CTC_WALL_FEATURE_COUNT;

typedef struct {
    int8_t value[CTC_FEATURE_VECTOR_LENGTH];
} CtcFeatureVector;

/* Model files store this struct's bytes, so it holds only floats. */
typedef struct {
    CtcCodebook codebook;
    CtcQuantileTransformer transformers[CTC_FEATURE_VECTOR_LENGTH];
} CtcFeatureEncoder;

/** Fits the codebook and the transformers of @encoder to the @count @samples; @count must be at least 1. */
void ctc_fit_feature_encoder(CtcFeatureEncoder *encoder, const CtcSample *const *samples, int count);

/** Writes the second-stage and wall-map features of @sample, quantized by @encoder, to their elements of @features. */
void ctc_encode_ct_features(const CtcFeatureEncoder *encoder, const CtcSample *sample, CtcFeatureVector *features);

/** Writes the height-map and signature features of @sample, quantized by @encoder, to their elements of @features. */
void ctc_encode_third_stage_features(const CtcFeatureEncoder *encoder, const CtcSample *sample,
                                     CtcFeatureVector *features);

G_END_DECLS
