#include "Engine/Learning/stepwise_selection.h"

#include "Engine/Image/statistics.h"

constexpr int MEMBER_FEATURE_COUNT = 4;
/* Row counts per class. They are small because selection fits hundreds of SVMs per member. */
constexpr int TRIAL_ROWS = 60;
constexpr int VALIDATION_ROWS = 150;
constexpr int MEMBER_ROWS = 250;
constexpr CtcSvmHyperparameters HYPERPARAMETERS = {.cost = 2};

typedef struct {
    const GArray *trial_rows, *validation_rows;
    float *committee_sums; /* per validation row, the sum of the earlier members' decision values */
} Selection;

/* Scales @svm so that its decision values on @rows have a standard deviation of 1. Returns them in a new array. */
static float *normalize_svm(CtcSvm *svm, const GArray *rows)
{
    float *values = g_new(float, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = ctc_svm_compute_decision_value(svm, g_array_index(rows, CtcTrainingRow, i).features);
    float scale = 1 / ctc_max(ctc_compute_moments(values, (int)rows->len).deviation, 0.1f);
    for (guint i = 0; i < rows->len; i++)
        values[i] *= scale;
    for (int i = 0; i < svm->support_vector_count; i++)
        svm->dual_coefficients[i] *= scale;
    svm->intercept *= scale;
    return values;
}

/* Returns the ROC AUC of the committee with a new member that uses @kernel. Scoring the whole committee makes its
 * members diverse. */
static float score_kernel(const Selection *selection, const CtcKernel *kernel)
{
    g_auto(CtcSvm) svm = ctc_fit_svm(selection->trial_rows, kernel, HYPERPARAMETERS);
    g_autofree float *values = normalize_svm(&svm, selection->validation_rows);
    for (guint i = 0; i < selection->validation_rows->len; i++)
        values[i] += selection->committee_sums[i];
    return ctc_compute_roc_auc(selection->validation_rows, values);
}

static bool has_feature(const CtcKernel *kernel, int feature)
{
    for (int i = 0; i < kernel->feature_count; i++)
        if (kernel->feature_indices[i] == feature)
            return true;
    return false;
}

static CtcKernel add_best_feature(const Selection *selection, const CtcKernel *kernel, int first_feature,
                                  int feature_count)
{
    CtcKernel best = *kernel;
    float best_score = -1;
    for (int feature = first_feature; feature < first_feature + feature_count; feature++) {
        CtcKernel extended = *kernel;
        ctc_kernel_add_features(&extended, feature, 1);
        float score = has_feature(kernel, feature) ? -1 : score_kernel(selection, &extended);
        if (score > best_score) {
            best = extended;
            best_score = score;
        }
    }
    return best;
}

void ctc_fit_stepwise_committee(CtcSvm members[CTC_COMMITTEE_SIZE], const GArray *rows, int first_feature,
                                int feature_count, int fold)
{
    guint32 seed = 100 * (fold + 1);
    g_autoptr(GArray) validation_rows = ctc_subsample_rows(rows, VALIDATION_ROWS, fold, seed++);
    g_autofree float *committee_sums = g_new0(float, validation_rows->len);
    for (int m = 0; m < CTC_COMMITTEE_SIZE; m++) {
        g_autoptr(GArray) trial_rows = ctc_subsample_rows(rows, TRIAL_ROWS, fold, seed++);
        CtcKernel kernel = {.type = CTC_KERNEL_RBF, .gamma = 2};
        while (kernel.feature_count < MEMBER_FEATURE_COUNT)
            kernel = add_best_feature(&(Selection){trial_rows, validation_rows, committee_sums}, &kernel, first_feature,
                                      feature_count);
        g_autoptr(GArray) member_rows = ctc_subsample_rows(rows, MEMBER_ROWS, fold, seed++);
        members[m] = ctc_fit_svm(member_rows, &kernel, HYPERPARAMETERS);
        g_autofree float *values = normalize_svm(&members[m], validation_rows);
        for (guint i = 0; i < validation_rows->len; i++)
            committee_sums[i] += values[i];
    }
}

float ctc_committee_compute_decision_value(const CtcSvm *members, int count, const int8_t *features)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += ctc_svm_compute_decision_value(&members[i], features);
    return sum / count;
}
