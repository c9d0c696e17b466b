#include "Engine/Detection/feature_vector.h"

#include <string.h>

constexpr int CODEBOOK_SEED = 2001;

static void concatenate_features(float values[CTC_FEATURE_VECTOR_LENGTH], const CtcCodebook *codebook,
                                 const CtcSample *sample)
{
    memcpy(values + CTC_FEATURE_OFFSET_CT, sample->ct_features, sizeof sample->ct_features);
    memcpy(values + CTC_FEATURE_OFFSET_MAP, sample->map_features, sizeof sample->map_features);
    memcpy(values + CTC_FEATURE_OFFSET_WALL, sample->wall_features, sizeof sample->wall_features);
    ctc_codebook_compute_signature(codebook, &sample->sections, values + CTC_FEATURE_OFFSET_SIGNATURE);
}

void ctc_fit_feature_encoder(CtcFeatureEncoder *encoder, const CtcSample *const *samples, int count)
{
    g_autofree const CtcSections **sections = g_new(const CtcSections *, count);
    for (int i = 0; i < count; i++)
        sections[i] = &samples[i]->sections;
    ctc_fit_codebook(sections, count, CODEBOOK_SEED, &encoder->codebook);

    g_autofree float *table = g_new(float, (size_t)count *CTC_FEATURE_VECTOR_LENGTH);
    for (int i = 0; i < count; i++)
        concatenate_features(table + (size_t)i * CTC_FEATURE_VECTOR_LENGTH, &encoder->codebook, samples[i]);
    g_autofree float *column = g_new(float, count);
    for (int feature = 0; feature < CTC_FEATURE_VECTOR_LENGTH; feature++) {
        for (int i = 0; i < count; i++)
            column[i] = table[(size_t)i * CTC_FEATURE_VECTOR_LENGTH + feature];
        ctc_fit_quantile_transformer(&encoder->transformers[feature], column, count);
    }
}

void ctc_encode_ct_features(const CtcFeatureEncoder *encoder, const CtcSample *sample, CtcFeatureVector *features)
{
    for (int i = 0; i < CTC_CT_FEATURE_COUNT; i++)
        features->value[CTC_FEATURE_OFFSET_CT + i] = ctc_quantile_transformer_encode_value(
            &encoder->transformers[CTC_FEATURE_OFFSET_CT + i], sample->ct_features[i]);
    for (int i = 0; i < CTC_WALL_FEATURE_COUNT; i++)
        features->value[CTC_FEATURE_OFFSET_WALL + i] = ctc_quantile_transformer_encode_value(
            &encoder->transformers[CTC_FEATURE_OFFSET_WALL + i], sample->wall_features[i]);
}

void ctc_encode_third_stage_features(const CtcFeatureEncoder *encoder, const CtcSample *sample,
                                     CtcFeatureVector *features)
{
    float values[CTC_FEATURE_VECTOR_LENGTH];
    concatenate_features(values, &encoder->codebook, sample);
    for (int i = CTC_FEATURE_OFFSET_MAP; i < CTC_FEATURE_OFFSET_WALL; i++)
        features->value[i] = ctc_quantile_transformer_encode_value(&encoder->transformers[i], values[i]);
}
