#include "Engine/Evaluation/evaluation.h"

#include "Engine/Base/error.h"
#include "Engine/Detection/model_fit.h"
#include "Engine/Training/training.h"

/* Plans the test cases. They have no samples, outcomes or metrics yet. */
static CtcEvaluation *evaluation_new(const CtcCohort *cohort, const CtcAugmentationConfig *config,
                                     const char *model_name)
{
    CtcEvaluation *evaluation = g_new(CtcEvaluation, 1);
    *evaluation = (CtcEvaluation){.model_name = g_strdup(model_name),
                                  .thresholds = g_array_new(false, false, sizeof(float)),
                                  .config = *config,
                                  .dataset = cohort->dataset,
                                  .cases = ctc_cohort_plan_cases(cohort, config),
                                  .outcomes = ctc_outcomes_new()};
    return evaluation;
}

void ctc_evaluation_free(CtcEvaluation *evaluation)
{
    g_clear_pointer(&evaluation->metrics, ctc_metrics_free);
    ctc_outcomes_free(evaluation->outcomes);
    g_ptr_array_unref(evaluation->cases);
    g_array_unref(evaluation->thresholds);
    g_free(evaluation->model_name);
    g_free(evaluation);
}

/* Adds the outcomes of @cases under @model, and the threshold that was used, to @evaluation. */
static void score_cases(CtcEvaluation *evaluation, const GPtrArray *cases, const CtcModel *model, float threshold)
{
    if (isnan(threshold))
        threshold = ctc_model_get_threshold(model);
    g_array_append_val(evaluation->thresholds, threshold);
    for (guint i = 0; i < cases->len; i++) {
        g_autoptr(GArray) samples = ctc_case_copy_samples(cases->pdata[i]);
        GArray *detections[CTC_CLASSIFIER_COUNT];
        for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++)
            detections[classifier] = ctc_model_predict_detections(model, samples, classifier);
        ctc_outcomes_add_case(evaluation->outcomes, cases->pdata[i], detections, threshold);
        for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++)
            g_array_unref(detections[classifier]);
    }
}

/* Fails if the training data of @model includes a patient of @cases. */
static bool check_no_data_leakage(const GPtrArray *cases, const CtcModel *model, GError **error)
{
    for (guint i = 0; i < cases->len; i++) {
        const CtcCase *scan_case = cases->pdata[i];
        if (!ctc_model_has_training_patient(model, scan_case->patient_hash))
            continue;
        if (scan_case->origin == CTC_CASE_PHANTOM)
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                        "the model was trained on these phantoms: use another --seed");
        else
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                        "the model was trained on the patient of series %s (the same Patient ID): remove that patient "
                        "from the labels, or use --cross-validate unless the built-in model knows the patient too",
                        scan_case->series_uid);
        return false;
    }
    return true;
}

static bool extract_test_features(const CtcCohort *cohort, const CtcAugmentationConfig *config, const CtcModel *model,
                                  const GPtrArray *cases, GError **error)
{
    return check_no_data_leakage(cases, model, error) &&
           ctc_cohort_extract_features(cohort, config, ctc_model_get_wall_network(model), cases, error);
}

bool ctc_cache_evaluation_shard(const CtcCohort *cohort, const CtcAugmentationConfig *config, const CtcModel *model,
                                GError **error)
{
    g_autoptr(GPtrArray) cases = ctc_cohort_plan_cases(cohort, config);
    return extract_test_features(cohort, config, model, cases, error);
}

CtcEvaluation *ctc_evaluate_model(const CtcCohort *cohort, const CtcAugmentationConfig *config, const CtcModel *model,
                                  float threshold, GError **error)
{
    g_autoptr(CtcEvaluation) evaluation = evaluation_new(cohort, config, ctc_model_get_name(model));
    if (!extract_test_features(cohort, config, model, evaluation->cases, error))
        return nullptr;
    score_cases(evaluation, evaluation->cases, model, threshold);
    evaluation->metrics = ctc_metrics_new(evaluation->outcomes);
    return g_steal_pointer(&evaluation);
}

CtcEvaluation *ctc_run_cross_validation(const CtcCohort *cohort, const CtcAugmentationConfig *training_config,
                                        const CtcAugmentationConfig *test_config, float threshold, GError **error)
{
    g_autoptr(CtcEvaluation) evaluation = evaluation_new(cohort, test_config, "cross-validated by patient");
    g_autoptr(GHashTable) patient_indices = ctc_cases_index_patients(evaluation->cases);
    int fold_count = MIN((int)g_hash_table_size(patient_indices), CTC_FOLD_COUNT);
    if (fold_count < 2 || test_config->phantom_count > 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE,
                    "--cross-validate requires at least 2 patients and --phantoms 0; got %u patients and --phantoms %d",
                    g_hash_table_size(patient_indices), test_config->phantom_count);
        return nullptr;
    }
    g_autoptr(GPtrArray) training_cases = ctc_cohort_plan_cases(cohort, training_config);
    /* Every fold uses the built-in wall network, which must not have seen the patients either. */
    g_autoptr(CtcModel) base = ctc_model_load(nullptr, error);
    if (base == nullptr || !check_no_data_leakage(evaluation->cases, base, error) ||
        !ctc_cohort_extract_features(cohort, training_config, ctc_model_get_wall_network(base), training_cases,
                                     error) ||
        !ctc_cohort_extract_features(cohort, test_config, ctc_model_get_wall_network(base), evaluation->cases, error))
        return nullptr;
    ctc_locate_slice_lesions(cohort, training_cases, base);
    for (int fold = 0; fold < fold_count; fold++) {
        g_autoptr(GPtrArray) training_split =
            ctc_cases_select_fold(training_cases, patient_indices, fold_count, fold, false);
        g_autoptr(GPtrArray) test_split =
            ctc_cases_select_fold(evaluation->cases, patient_indices, fold_count, fold, true);
        g_autoptr(CtcModel) model = ctc_fit_model_to_cases(cohort, training_split, "fold", base, error);
        if (model == nullptr || !check_no_data_leakage(test_split, model, error))
            return nullptr;
        score_cases(evaluation, test_split, model, threshold);
    }
    evaluation->metrics = ctc_metrics_new(evaluation->outcomes);
    return g_steal_pointer(&evaluation);
}
