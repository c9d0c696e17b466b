#include "Engine/Detection/training_sample.h"

constexpr int MAX_ROWS = 6000;
constexpr int MIN_ROWS = 20;
/* A surface whose log diameter error exceeds this has missed the lesion, and calibration cannot correct it. */
constexpr float MAX_LOG_ERROR = 0.3f;
/* A region that covers part of its lesion still shows how large that is. */
constexpr float MAX_REGION_LOG_ERROR = 0.5f;
constexpr float MAX_PREDICTED_ERROR = 0.5f;

constexpr float RAW_ERROR_WEIGHT = 0.35f;
constexpr float SIZE_GAMMA = 0.6f;
/* The features that compare a proposal's sizes with the wall map's are repeated this often, to weigh more in the
 * kernel. */
constexpr int COMPARISON_WEIGHT = 6;
constexpr CtcSvmHyperparameters SIZE_HYPERPARAMETERS = {.cost = 0.4f, .epsilon = 0.025f};
constexpr CtcSvmHyperparameters ERROR_HYPERPARAMETERS = {.cost = 0.3f, .epsilon = 0.05f};
constexpr CtcSvmHyperparameters STALK_HYPERPARAMETERS = {.cost = 4};

static float compute_log_diameter_error(const CtcLabeledSample *labeled)
{
    return logf(labeled->diameter_mm / labeled->sample->diameter_mm);
}

/* Returns the training target of @sample, or NAN to exclude it. */
typedef float TargetFunction(const CtcModel *model, const CtcTrainingSample *sample);

static float compute_diameter_target(const CtcModel *, const CtcTrainingSample *sample)
{
    float error = compute_log_diameter_error(sample->labeled);
    return fabsf(error) < (sample->labeled->sample->is_region ? MAX_REGION_LOG_ERROR : MAX_LOG_ERROR) ? error : NAN;
}

/* Pedunculated polyps are excluded, because their height above the wall depends on the pose of the stalk. */
static float compute_height_target(const CtcModel *model, const CtcTrainingSample *sample)
{
    const CtcLabeledSample *labeled = sample->labeled;
    if (isnan(compute_diameter_target(model, sample)) || labeled->morphology == CTC_MORPHOLOGY_PEDUNCULATED)
        return NAN;
    return (labeled->height_mm - labeled->sample->height_mm) / labeled->sample->diameter_mm;
}

/* The errors before calibration count too: the wall map can supply the right diameter for a proposal that segments only
 * a lobe, whose mask and calipers would be wrong. */
static float compute_error_target(const CtcModel *model, const CtcTrainingSample *sample)
{
    const CtcLabeledSample *labeled = sample->labeled;
    float raw_error = compute_log_diameter_error(labeled);
    float correction = ctc_svm_compute_decision_value(
        &model->svms[ctc_get_size_roles(labeled->sample->is_region).diameter], sample->features.value);
    float height_error =
        labeled->height_mm > 0 ? (labeled->height_mm - labeled->sample->height_mm) / labeled->diameter_mm : 0;
    return ctc_min(hypotf(raw_error - correction, RAW_ERROR_WEIGHT * hypotf(raw_error, height_error)),
                   MAX_PREDICTED_ERROR);
}

static float compute_stalk_target(const CtcModel *model, const CtcTrainingSample *sample)
{
    if (isnan(compute_diameter_target(model, sample)))
        return NAN;
    return sample->labeled->morphology == CTC_MORPHOLOGY_PEDUNCULATED ? 1 : -1;
}

static CtcKernel create_size_kernel(CtcSvmRole role)
{
    CtcKernel kernel = {.type = CTC_KERNEL_RBF, .gamma = SIZE_GAMMA};
    if (role >= CTC_SVM_REGION_DIAMETER) {
        ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_WALL, CTC_REGION_FEATURE_COUNT);
        return kernel;
    }
    /* The tube and valve distances are excluded, because an interactive measurement has no anatomy. */
    ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_CT, CTC_CT_FEATURE_COUNT - CTC_LOCATION_FEATURE_COUNT);
    /* The wall map's height does not improve a proposal's on implants, and is 1 mm too high on exact half ellipsoids.
     */
    if (role == CTC_SVM_HEIGHT)
        return kernel;
    ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_WALL, CTC_WALL_FEATURE_COUNT);
    for (int i = 0; i < COMPARISON_WEIGHT; i++)
        ctc_kernel_add_features(&kernel, CTC_FEATURE_OFFSET_WALL + CTC_CAP_REGION_OFFSET,
                                CTC_WALL_FEATURE_COUNT - CTC_CAP_REGION_OFFSET);
    return kernel;
}

static void fit_measurement_svm(CtcModel *model, CtcSvmRole role, const GArray *samples, TargetFunction *compute_target,
                                CtcSvmHyperparameters hyperparameters)
{
    g_autoptr(GArray) all_rows = g_array_new(false, false, sizeof(CtcTrainingRow));
    for (guint i = 0; i < samples->len; i++) {
        const CtcTrainingSample *sample = &g_array_index(samples, CtcTrainingSample, i);
        bool is_known = sample->labeled->lesion_index >= 0 && sample->labeled->exact;
        CtcTrainingRow row = {sample->features.value, is_known ? compute_target(model, sample) : NAN,
                              sample->labeled->fold};
        if (!isnan(row.target))
            g_array_append_val(all_rows, row);
    }
    /* With fewer than MIN_ROWS rows, the SVM is empty and returns 0, which leaves the sizes uncalibrated. */
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(CtcTrainingRow));
    guint count = all_rows->len < MIN_ROWS ? 0 : MIN(all_rows->len, MAX_ROWS);
    for (guint i = 0; i < count; i++)
        g_array_append_val(rows, g_array_index(all_rows, CtcTrainingRow, (size_t)i * all_rows->len / count));
    CtcKernel kernel = create_size_kernel(role);
    model->svms[role] = ctc_fit_svm(rows, &kernel, hyperparameters);
}

void ctc_fit_measurement_svms(CtcModel *model, const GArray *proposals, const GArray *regions)
{
    for (int is_region = 0; is_region <= 1; is_region++) {
        CtcSizeRoles roles = ctc_get_size_roles(is_region);
        const GArray *samples = is_region ? regions : proposals;
        fit_measurement_svm(model, roles.diameter, samples, compute_diameter_target, SIZE_HYPERPARAMETERS);
        fit_measurement_svm(model, roles.height, samples, compute_height_target, SIZE_HYPERPARAMETERS);
        fit_measurement_svm(model, roles.predicted_error, samples, compute_error_target, ERROR_HYPERPARAMETERS);
    }
    fit_measurement_svm(model, CTC_SVM_STALK, proposals, compute_stalk_target, STALK_HYPERPARAMETERS);
}
