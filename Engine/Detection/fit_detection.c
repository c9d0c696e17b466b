#include "Engine/Candidates/ct_features.h"
#include "Engine/Detection/training_sample.h"

#include "Engine/Detection/prediction.h"
#include "Engine/Image/statistics.h"
#include "Engine/Learning/logistic_regression.h"

/* Row counts per class. They bound the time and memory of a fit, independent of the size of the archive. */
constexpr int INITIAL_ROWS = 1500;
constexpr int HARD_ROWS = 2400;
constexpr int EASY_ROWS = 600;
constexpr int SECTIONS_ROWS = 1000;

constexpr float RBF_GAMMA = 1.5f;
constexpr CtcSvmHyperparameters HYPERPARAMETERS = {.cost = 4};

static CtcTrainingRow create_row(const CtcTrainingSample *sample)
{
    return (CtcTrainingRow){sample->features.value, sample->target, sample->labeled->fold};
}

/* Returns new rows for the @samples that have a nonzero target and, if @only_passed, pass the second stage. */
static GArray *select_rows(const GArray *samples, bool only_passed)
{
    GArray *rows = g_array_new(false, false, sizeof(CtcTrainingRow));
    for (guint i = 0; i < samples->len; i++) {
        const CtcTrainingSample *sample = &g_array_index(samples, CtcTrainingSample, i);
        CtcTrainingRow row = create_row(sample);
        if (sample->target != 0 && (sample->is_passed || !only_passed))
            g_array_append_val(rows, row);
    }
    return rows;
}

/* Returns a new array with those @values, one per element of @samples, whose sample has the class @target. */
static GArray *collect_class_values(const GArray *samples, const float *values, float target)
{
    GArray *collected = g_array_new(false, false, sizeof(float));
    for (guint i = 0; i < samples->len; i++)
        if (g_array_index(samples, CtcTrainingSample, i).target == target)
            g_array_append_val(collected, values[i]);
    return collected;
}

static float compute_array_quantile(const GArray *values, float fraction)
{
    return ctc_compute_quantile((float *)values->data, (int)values->len, ctc_clamp(fraction, 0, 1));
}

/* Hard example mining: returns, per class, the @samples that a first SVM with @kernel predicts worst, and a random
 * subsample of the others. */
static GArray *mine_hard_rows(const GArray *samples, const CtcKernel *kernel)
{
    g_autoptr(GArray) all_rows = select_rows(samples, false);
    g_autoptr(GArray) initial_rows = ctc_subsample_rows(all_rows, INITIAL_ROWS, CTC_NO_FOLD, 0);
    g_auto(CtcSvm) initial = ctc_fit_svm(initial_rows, kernel, HYPERPARAMETERS);
    g_autofree float *values = g_new(float, samples->len);
#pragma omp parallel for schedule(dynamic, 64)
    for (guint i = 0; i < samples->len; i++)
        values[i] =
            ctc_svm_compute_decision_value(&initial, g_array_index(samples, CtcTrainingSample, i).features.value);
    g_autoptr(GArray) positives = collect_class_values(samples, values, 1);
    g_autoptr(GArray) negatives = collect_class_values(samples, values, -1);
    float positive_limit = compute_array_quantile(positives, (float)HARD_ROWS / positives->len);
    float negative_limit = compute_array_quantile(negatives, 1 - (float)HARD_ROWS / negatives->len);
    g_autoptr(GArray) hard = g_array_new(false, false, sizeof(CtcTrainingRow));
    g_autoptr(GArray) easy = g_array_new(false, false, sizeof(CtcTrainingRow));
    for (guint i = 0; i < samples->len; i++) {
        const CtcTrainingSample *sample = &g_array_index(samples, CtcTrainingSample, i);
        CtcTrainingRow row = create_row(sample);
        if (sample->target != 0)
            g_array_append_val(
                (sample->target > 0 ? values[i] <= positive_limit : values[i] >= negative_limit) ? hard : easy, row);
    }
    GArray *rows = ctc_subsample_rows(hard, HARD_ROWS, CTC_NO_FOLD, 1);
    g_autoptr(GArray) easy_subsample = ctc_subsample_rows(easy, EASY_ROWS, CTC_NO_FOLD, 2);
    return g_array_append_vals(rows, easy_subsample->data, easy_subsample->len);
}

/* Sets the decision value @decision_index of each sample that passes the second stage, or is to be screened by it,
 * using the @members that were fitted without its fold. */
static void predict_out_of_fold(GArray *samples, CtcDecisionIndex decision_index, const CtcSvm *members,
                                int members_per_fold)
{
#pragma omp parallel for schedule(dynamic, 64)
    for (guint i = 0; i < samples->len; i++) {
        CtcTrainingSample *sample = &g_array_index(samples, CtcTrainingSample, i);
        if (sample->is_passed || decision_index == CTC_DECISION_CT)
            sample->decision_values[decision_index] = ctc_committee_compute_decision_value(
                members + sample->labeled->fold * members_per_fold, members_per_fold, sample->features.value);
    }
}

static CtcSvm fit_committee(GArray *samples, CtcDecisionIndex decision_index, const GArray *rows,
                            const CtcKernel *kernel)
{
    CtcSvm mean, members[CTC_FOLD_COUNT];
    ctc_fit_committee(&mean, members, CTC_FOLD_COUNT, rows, kernel, HYPERPARAMETERS);
    predict_out_of_fold(samples, decision_index, members, 1);
    for (int fold = 0; fold < CTC_FOLD_COUNT; fold++)
        ctc_svm_clear(&members[fold]);
    return mean;
}

static void fit_height_map_committees(CtcModel *model, GArray *samples, const GArray *passed)
{
    CtcSvm *members = model->svms + CTC_SVM_MAP;
#pragma omp parallel for schedule(dynamic)
    for (int fold = 0; fold < CTC_FOLD_COUNT; fold++)
        ctc_fit_stepwise_committee(members + fold * CTC_COMMITTEE_SIZE, passed, CTC_FEATURE_OFFSET_MAP,
                                   CTC_MAP_FEATURE_COUNT, fold);
    predict_out_of_fold(samples, CTC_DECISION_MAP, members, CTC_COMMITTEE_SIZE);
}

static float cross_validate_kernel(const GArray *rows, const CtcKernel *kernel)
{
    g_auto(CtcSvm) mean = {};
    CtcSvm members[CTC_FOLD_COUNT];
    ctc_fit_committee(&mean, members, CTC_FOLD_COUNT, rows, kernel, HYPERPARAMETERS);
    g_autofree float *values = g_new(float, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = ctc_svm_compute_decision_value(&members[g_array_index(rows, CtcTrainingRow, i).fold],
                                                   g_array_index(rows, CtcTrainingRow, i).features);
    for (int fold = 0; fold < CTC_FOLD_COUNT; fold++)
        ctc_svm_clear(&members[fold]);
    return ctc_compute_roc_auc(rows, values);
}

/* Fits the sections SVM with the kernel of Göktürk's three that has the highest cross-validated ROC AUC. */
static void fit_sections_svm(CtcModel *model, GArray *samples, const GArray *passed)
{
    g_autoptr(GArray) rows = ctc_subsample_rows(passed, SECTIONS_ROWS, CTC_NO_FOLD, 3);
    CtcKernel kernel = {.gamma = 1};
    ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_SIGNATURE, CTC_SIGNATURE_BIN_COUNT);
    CtcKernel best = kernel;
    float best_score = -1;
    for (kernel.type = CTC_KERNEL_EXPONENTIAL; kernel.type < CTC_KERNEL_COUNT; kernel.type++) {
        float score = cross_validate_kernel(rows, &kernel);
        best = score > best_score ? kernel : best;
        best_score = ctc_max(best_score, score);
    }
    model->svms[CTC_SVM_SECTIONS] = fit_committee(samples, CTC_DECISION_SECTIONS, rows, &best);
}

static void fit_fusion_weights(CtcModel *model, const GArray *samples)
{
    g_autoptr(GArray) inputs = g_array_new(false, false, sizeof(float));
    g_autofree bool *labels = g_new(bool, samples->len);
    int count = 0;
    for (guint i = 0; i < samples->len; i++) {
        const CtcTrainingSample *sample = &g_array_index(samples, CtcTrainingSample, i);
        if (sample->target != 0 && sample->is_passed) {
            g_array_append_vals(inputs, sample->decision_values, CTC_DECISION_VALUE_COUNT);
            labels[count++] = sample->target > 0;
        }
    }
    ctc_logistic_fit_weights(model->parameters.fusion_weights, (float *)inputs->data, labels, count,
                             CTC_DECISION_VALUE_COUNT);
}

static CtcKernel create_rbf_kernel(int first_feature, int count)
{
    CtcKernel kernel = {.type = CTC_KERNEL_RBF, .gamma = RBF_GAMMA};
    ctc_kernel_add_features(&kernel, first_feature, count);
    return kernel;
}

void ctc_fit_detection_svms(CtcModel *model, GArray *samples, float log_prior_ratio)
{
    CtcKernel kernel = create_rbf_kernel(CTC_FEATURE_OFFSET_CT, CTC_CT_FEATURE_COUNT);
    g_autoptr(GArray) hard = mine_hard_rows(samples, &kernel);
    model->svms[CTC_SVM_CT] = fit_committee(samples, CTC_DECISION_CT, hard, &kernel);
    CtcTrainingSample *first = (CtcTrainingSample *)samples->data, *end = first + samples->len;
    for (CtcTrainingSample *sample = first; sample < end; sample++)
        sample->is_passed = sample->decision_values[CTC_DECISION_CT] >= CTC_SCREENING_THRESHOLD ||
                            ctc_sample_is_suspected(sample->labeled->sample);

    ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_WALL, CTC_WALL_FEATURE_COUNT);
    model->svms[CTC_SVM_WALL] = fit_committee(samples, CTC_DECISION_WALL, hard, &kernel);
    g_autoptr(GArray) passed = select_rows(samples, true);
    fit_height_map_committees(model, samples, passed);
    fit_sections_svm(model, samples, passed);
    kernel = create_rbf_kernel(CTC_FEATURE_OFFSET_MAP, CTC_MAP_FEATURE_COUNT + CTC_SIGNATURE_BIN_COUNT);
    model->svms[CTC_SVM_JOINT] = fit_committee(samples, CTC_DECISION_JOINT, hard, &kernel);

    fit_fusion_weights(model, samples);
    model->parameters.fusion_weights[CTC_DECISION_VALUE_COUNT] -= log_prior_ratio;
    for (CtcTrainingSample *sample = first; sample < end; sample++)
        sample->score = sample->is_passed ? ctc_model_fuse_decision_values(model, sample->decision_values) : 0;
}

void ctc_fit_comparison_svms(CtcModel *model, const GArray *samples)
{
    for (CtcSvmRole role = CTC_SVM_PLAIN_CT; role <= CTC_SVM_PLAIN_CT_AND_SECTIONS; role++) {
        CtcKernel kernel = create_rbf_kernel(CTC_FEATURE_OFFSET_CT, CTC_PROFILE_FEATURES_START);
        ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_CT + CTC_PROFILE_FEATURES_END,
                                CTC_CT_FEATURE_COUNT - CTC_PROFILE_FEATURES_END);
        if (role == CTC_SVM_PLAIN_CT_AND_MAP)
            ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_MAP, CTC_MAP_FEATURE_COUNT);
        if (role == CTC_SVM_PLAIN_CT_AND_SECTIONS)
            ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_SIGNATURE, CTC_SIGNATURE_BIN_COUNT);
        g_autoptr(GArray) hard = mine_hard_rows(samples, &kernel);
        model->svms[role] = ctc_fit_svm(hard, &kernel, HYPERPARAMETERS);
    }
}
