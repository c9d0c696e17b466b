#include "Engine/Learning/svm_fit.h"

#include <gsl/gsl_sort_float.h>
#include <libsvm/svm.h>
#include <string.h>

#include "Engine/Image/kernel.h"

/* The kernel value of every pair of rows, in the format of libsvm's precomputed kernel. All folds share one matrix. */
typedef struct {
    const CtcTrainingRow *rows;
    int count;
    const CtcKernel *kernel;
    int8_t *selected;
    struct svm_node *nodes;
} GramMatrix;

static void gram_clear(GramMatrix *gram)
{
    g_free(gram->selected);
    g_free(gram->nodes);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GramMatrix, gram_clear)

static struct svm_node *get_gram_row(const GramMatrix *gram, int row)
{
    return gram->nodes + (size_t)row * (gram->count + 2);
}

static GramMatrix gram_new(const GArray *rows, const CtcKernel *kernel)
{
    int count = (int)rows->len;
    GramMatrix gram = {(CtcTrainingRow *)rows->data, count, kernel,
                       g_new(int8_t, (size_t)count * kernel->feature_count),
                       ctc_allocate_voxels((size_t)count * (count + 2), sizeof(struct svm_node))};
    for (int i = 0; i < count; i++)
        ctc_kernel_select_features(kernel, gram.rows[i].features, gram.selected + (size_t)i * kernel->feature_count);
#pragma omp parallel for
    for (int i = 0; i < count; i++) {
        g_autofree float *similarity = g_new(float, count);
        ctc_kernel_compute_similarities(kernel, gram.selected + (size_t)i * kernel->feature_count, gram.selected, count,
                                        similarity);
        struct svm_node *nodes = get_gram_row(&gram, i);
        nodes[0] = (struct svm_node){0, i + 1};
        for (int k = 0; k < count; k++)
            nodes[k + 1] = (struct svm_node){k + 1, similarity[k]};
        nodes[count + 1].index = -1;
    }
    return gram;
}

static void discard_message(const char *)
{
}

/* Writes the dual coefficient of each support vector to @coefficients, indexed by row of @gram. Returns the intercept.
 */
static float solve_dual_problem(float *coefficients, const GramMatrix *gram, CtcSvmHyperparameters hyperparameters,
                                int excluded_fold)
{
    g_autofree double *targets = g_new0(double, gram->count + 1);
    g_autofree struct svm_node **nodes = g_new(struct svm_node *, gram->count);
    struct svm_problem problem = {0, targets, nodes};
    bool has_distinct_targets = false;
    for (int i = 0; i < gram->count; i++)
        if (gram->rows[i].fold != excluded_fold) {
            targets[problem.l] = gram->rows[i].target;
            has_distinct_targets = has_distinct_targets || targets[problem.l] != targets[0];
            nodes[problem.l++] = get_gram_row(gram, i);
        }
    if (!has_distinct_targets)
        return (float)targets[0];

    struct svm_parameter parameter = {.svm_type = hyperparameters.epsilon > 0 ? EPSILON_SVR : C_SVC,
                                      .kernel_type = PRECOMPUTED,
                                      .cache_size = 200,
                                      .eps = hyperparameters.epsilon > 0 ? hyperparameters.epsilon / 4 : 0.01,
                                      .C = hyperparameters.cost,
                                      .p = hyperparameters.epsilon,
                                      .shrinking = 1};
#pragma omp critical(libsvm_printing)
    svm_set_print_string_function(discard_message);
    /* With the classes 1 and -1, libsvm's decision value is positive for class 1, regardless of the order of the rows.
     */
    struct svm_model *model = svm_train(&problem, &parameter);
    for (int i = 0; i < model->l; i++)
        coefficients[(int)model->SV[i][0].value - 1] = (float)model->sv_coef[0][i];
    float intercept = (float)-model->rho[0];
    svm_free_and_destroy_model(&model);
    return intercept;
}

static CtcSvm build_svm(const GramMatrix *gram, const float *coefficients, float intercept)
{
    size_t feature_count = gram->kernel->feature_count;
    CtcSvm svm = {*gram->kernel, intercept, 0, g_new(float, gram->count), g_new(int8_t, gram->count *feature_count)};
    for (int i = 0; i < gram->count; i++)
        if (coefficients[i] != 0) {
            memcpy(svm.support_vectors + svm.support_vector_count * feature_count, gram->selected + i * feature_count,
                   feature_count);
            svm.dual_coefficients[svm.support_vector_count++] = coefficients[i];
        }
    return svm;
}

CtcSvm ctc_fit_svm(const GArray *rows, const CtcKernel *kernel, CtcSvmHyperparameters hyperparameters)
{
    g_auto(GramMatrix) gram = gram_new(rows, kernel);
    g_autofree float *coefficients = g_new0(float, gram.count);
    return build_svm(&gram, coefficients, solve_dual_problem(coefficients, &gram, hyperparameters, CTC_NO_FOLD));
}

void ctc_fit_committee(CtcSvm *mean, CtcSvm *members, int fold_count, const GArray *rows, const CtcKernel *kernel,
                       CtcSvmHyperparameters hyperparameters)
{
    g_auto(GramMatrix) gram = gram_new(rows, kernel);
    g_autofree float *coefficients = g_new0(float, (size_t)(fold_count + 1) * gram.count + 1);
#pragma omp parallel for schedule(dynamic)
    for (int fold = 0; fold < fold_count; fold++) {
        float *fold_coefficients = coefficients + (size_t)(fold + 1) * gram.count;
        members[fold] =
            build_svm(&gram, fold_coefficients, solve_dual_problem(fold_coefficients, &gram, hyperparameters, fold));
    }
    float intercept = 0;
    for (int fold = 0; fold < fold_count; fold++) {
        intercept += members[fold].intercept / fold_count;
        for (int i = 0; i < gram.count; i++)
            coefficients[i] += coefficients[(size_t)(fold + 1) * gram.count + i] / fold_count;
    }
    *mean = build_svm(&gram, coefficients, intercept);
}

GArray *ctc_subsample_rows(const GArray *rows, int max_per_class, int excluded_fold, guint32 seed)
{
    int remaining[2] = {}, needed[2] = {max_per_class, max_per_class};
    for (guint i = 0; i < rows->len; i++)
        remaining[g_array_index(rows, CtcTrainingRow, i).target > 0] +=
            g_array_index(rows, CtcTrainingRow, i).fold != excluded_fold;
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    GArray *sampled = g_array_new(false, false, sizeof(CtcTrainingRow));
    for (guint i = 0; i < rows->len; i++) {
        const CtcTrainingRow *row = &g_array_index(rows, CtcTrainingRow, i);
        int class_index = row->target > 0;
        if (row->fold != excluded_fold && g_rand_int_range(rand, 0, remaining[class_index]--) < needed[class_index]) {
            g_array_append_val(sampled, *row);
            needed[class_index]--;
        }
    }
    return sampled;
}

float ctc_compute_roc_auc(const GArray *rows, const float *values)
{
    g_autofree size_t *order = g_new(size_t, rows->len);
    gsl_sort_float_index(order, values, 1, rows->len);
    double negatives = 0, concordant_pairs = 0;
    for (guint i = 0; i < rows->len; i++)
        if (g_array_index(rows, CtcTrainingRow, order[i]).target > 0)
            concordant_pairs += negatives;
        else
            negatives++;
    return (float)(concordant_pairs / MAX(negatives * (rows->len - negatives), 1));
}
