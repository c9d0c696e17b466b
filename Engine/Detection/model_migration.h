/* Opens models of format 1, which have no wall network. */
#pragma once

#include "Engine/Detection/model_data.h"

G_BEGIN_DECLS

/* Its features and its SVMs are the first of today's. */
constexpr int CTC_SVM_COUNT_V1 = CTC_SVM_WALL;

typedef struct {
    CtcCodebook codebook;
    CtcQuantileTransformer transformers[CTC_FEATURE_OFFSET_WALL];
    float fusion_weights[CTC_DECISION_WALL], fusion_intercept;
    float mass_weights[13]; /* unused: regions find the masses */
    float threshold;
} CtcModelParametersV1;

/**
 * Completes @model, which has its name, its patients and CTC_SVM_COUNT_V1 SVMs, from its stored @parameters. It scores
 * proposals as it did, and regions as the built-in model does. Returns false with @error set if that cannot be loaded.
 */
[[nodiscard]] bool ctc_model_migrate_version_1(CtcModel *model, const CtcModelParametersV1 *parameters, GError **error);

G_END_DECLS
