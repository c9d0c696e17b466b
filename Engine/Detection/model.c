#include "Engine/Detection/model_data.h"

#include "Engine/Learning/logistic_regression.h"

void ctc_model_free(CtcModel *model)
{
    if (model == nullptr)
        return;
    g_free(model->name);
    g_strfreev(model->patients);
    for (int i = 0; i < CTC_SVM_COUNT; i++)
        ctc_svm_clear(&model->svms[i]);
    g_free(model);
}

const char *ctc_model_get_name(const CtcModel *model)
{
    return model->name;
}

float ctc_model_get_threshold(const CtcModel *model)
{
    return model->parameters.threshold;
}

const CtcGraphNetwork *ctc_model_get_wall_network(const CtcModel *model)
{
    return &model->parameters.wall_network;
}

bool ctc_model_scores_dismissed_seeds(const CtcModel *model)
{
    return model->parameters.fusion_weights[CTC_DECISION_WALL] <= 0;
}

void ctc_model_add_patients(CtcModel *model, const char *const *patients)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)model->patients);
    for (const char *const *patient = patients; *patient != nullptr; patient++)
        if (!ctc_model_has_training_patient(model, *patient))
            g_strv_builder_add(builder, *patient);
    g_strfreev(model->patients);
    model->patients = g_strv_builder_end(builder);
}

bool ctc_model_has_training_patient(const CtcModel *model, const char *patient)
{
    return g_strv_contains((const char *const *)model->patients, patient);
}

float ctc_model_fuse_decision_values(const CtcModel *model, const float decision_values[CTC_DECISION_VALUE_COUNT])
{
    return ctc_logistic_predict_probability(model->parameters.fusion_weights, decision_values,
                                            CTC_DECISION_VALUE_COUNT);
}

float ctc_model_score_region(const CtcModel *model, const CtcSample *sample, float proposal_score)
{
    float inputs[CTC_REGION_INPUT_COUNT];
    ctc_compute_region_inputs(sample, proposal_score, inputs);
    return ctc_logistic_predict_probability(model->parameters.region_weights, inputs, CTC_REGION_INPUT_COUNT);
}
