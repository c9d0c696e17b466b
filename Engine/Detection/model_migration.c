#include "Engine/Detection/model_migration.h"

#include "Engine/Learning/logistic_regression.h"

static_assert(sizeof(CtcModelParametersV1) == 21020 && CTC_SVM_COUNT_V1 == 57);

bool ctc_model_migrate_version_1(CtcModel *model, const CtcModelParametersV1 *parameters, GError **error)
{
    g_autoptr(CtcModel) built_in = ctc_model_load(nullptr, error);
    if (built_in == nullptr)
        return false;
    CtcModelParameters *migrated = &model->parameters;
    *migrated = built_in->parameters;
    migrated->encoder.codebook = parameters->codebook;
    memcpy(migrated->encoder.transformers, parameters->transformers, sizeof parameters->transformers);
    memcpy(migrated->fusion_weights, parameters->fusion_weights, sizeof parameters->fusion_weights);
    migrated->fusion_weights[CTC_DECISION_WALL] = 0;
    migrated->fusion_weights[CTC_DECISION_VALUE_COUNT] = parameters->fusion_intercept;
    /* A region reaches this model's threshold where it would reach the built-in one's. */
    migrated->region_weights[CTC_REGION_INPUT_COUNT] +=
        ctc_compute_logit(ctc_clamp(parameters->threshold, 0, 1)) - ctc_compute_logit(migrated->threshold);
    migrated->threshold = parameters->threshold;

    /* The other SVMs need the built-in quantiles of the second stage's features, so they stay empty. */
    for (CtcSvmRole role = CTC_SVM_COUNT_V1; role < CTC_SVM_COUNT; role++) {
        model->svms[role] = (CtcSvm){.kernel = built_in->svms[role].kernel};
        if (role >= CTC_SVM_REGION_DIAMETER && role <= CTC_SVM_REGION_PREDICTED_ERROR) {
            model->svms[role] = built_in->svms[role];
            built_in->svms[role] = (CtcSvm){};
        }
    }
    ctc_model_add_patients(model, (const char *const *)built_in->patients);
    return true;
}
