#include "Engine/Detection/model_fit.h"

#include "Engine/Base/error.h"
#include "Engine/Detection/training_sample.h"
#include "Engine/Learning/logistic_regression.h"

constexpr int ENCODER_SAMPLES_PER_CLASS = 2000;
/* A sample is positive if its diameter is within this factor of the lesion's. */
constexpr float MAX_DIAMETER_RATIO = 1.5f;

static float compute_target(const CtcLabeledSample *labeled)
{
    if (labeled->lesion_index < 0)
        return -1;
    return !(fabsf(logf(labeled->sample->diameter_mm / labeled->diameter_mm)) > logf(MAX_DIAMETER_RATIO));
}

static bool is_proposal_of_class(const CtcLabeledSample *labeled, float target)
{
    return !labeled->sample->is_region && compute_target(labeled) == target;
}

static int count_class_samples(const GArray *labeled_samples, float target)
{
    int count = 0;
    for (guint i = 0; i < labeled_samples->len; i++)
        count += is_proposal_of_class(&g_array_index(labeled_samples, CtcLabeledSample, i), target);
    return count;
}

/* Fits @encoder to a class-balanced subsample, so that the quantiles also resolve the range of the lesions. */
static void fit_encoder(CtcFeatureEncoder *encoder, const GArray *labeled_samples)
{
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    for (int target = -1; target <= 1; target += 2) {
        int stride = count_class_samples(labeled_samples, target) / ENCODER_SAMPLES_PER_CLASS + 1, visited_count = 0;
        for (guint i = 0; i < labeled_samples->len; i++) {
            const CtcLabeledSample *labeled = &g_array_index(labeled_samples, CtcLabeledSample, i);
            if (is_proposal_of_class(labeled, target) && visited_count++ % stride == 0)
                g_ptr_array_add(samples, (void *)labeled->sample);
        }
    }
    ctc_fit_feature_encoder(encoder, (const CtcSample *const *)samples->pdata, (int)samples->len);
}

/* Returns the regions of @labeled_samples if @is_region, and otherwise the proposals. */
static GArray *encode_training_samples(const GArray *labeled_samples, const CtcFeatureEncoder *encoder, bool is_region)
{
    GArray *samples = g_array_new(false, true, sizeof(CtcTrainingSample));
    for (guint i = 0; i < labeled_samples->len; i++) {
        const CtcLabeledSample *labeled = &g_array_index(labeled_samples, CtcLabeledSample, i);
        CtcTrainingSample sample = {.labeled = labeled, .target = compute_target(labeled)};
        if (labeled->sample->is_region == is_region)
            g_array_append_val(samples, sample);
    }
#pragma omp parallel for
    for (guint i = 0; i < samples->len; i++) {
        CtcTrainingSample *sample = &g_array_index(samples, CtcTrainingSample, i);
        ctc_encode_ct_features(encoder, sample->labeled->sample, &sample->features);
        ctc_encode_third_stage_features(encoder, sample->labeled->sample, &sample->features);
    }
    return samples;
}

/* Training scans contain many implanted lesions. This ratio corrects the intercepts to a prior of one lesion per scan.
 */
static float compute_lesions_per_series(const GArray *labeled_samples)
{
    g_autoptr(GHashTable) series = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GHashTable) lesions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (guint i = 0; i < labeled_samples->len; i++) {
        const CtcLabeledSample *labeled = &g_array_index(labeled_samples, CtcLabeledSample, i);
        g_hash_table_add(series, GINT_TO_POINTER(labeled->series_id));
        if (labeled->lesion_index >= 0)
            g_hash_table_add(lesions, g_strdup_printf("%d %d", labeled->series_id, labeled->lesion_index));
    }
    return (float)g_hash_table_size(lesions) / g_hash_table_size(series);
}

static bool has_any_patient(const CtcModel *model, const char *const *patients)
{
    for (const char *const *patient = patients; *patient != nullptr; patient++)
        if (ctc_model_has_training_patient(model, *patient))
            return true;
    return false;
}

CtcModel *ctc_fit_model(const GArray *labeled_samples, const char *name, const char *const *patients,
                        const CtcModel *base, GError **error)
{
    int positive_count = count_class_samples(labeled_samples, 1),
        negative_count = count_class_samples(labeled_samples, -1);
    if (positive_count < CTC_MIN_SAMPLES_PER_CLASS || negative_count < CTC_MIN_SAMPLES_PER_CLASS) {
        g_set_error(
            error, CTC_ERROR, CTC_ERROR_FAILED,
            "Training needs at least %d candidates on lesions and as many false positives, but there are %d and %d. "
            "Add studies or implants.",
            CTC_MIN_SAMPLES_PER_CLASS, positive_count, negative_count);
        return nullptr;
    }
    CtcModel *model = g_new0(CtcModel, 1);
    model->name = g_utf8_make_valid(name, -1);
    model->patients = g_strdupv((char **)patients);
    ctc_model_add_patients(model, (const char *const *)base->patients);
    model->parameters = base->parameters;
    fit_encoder(&model->parameters.encoder, labeled_samples);
    g_autoptr(GArray) proposals = encode_training_samples(labeled_samples, &model->parameters.encoder, false);
    g_autoptr(GArray) regions = encode_training_samples(labeled_samples, &model->parameters.encoder, true);
    float log_prior_ratio = logf(compute_lesions_per_series(labeled_samples));
    ctc_fit_detection_svms(model, proposals, log_prior_ratio);
    ctc_fit_region_weights(model, regions, proposals, log_prior_ratio);
    ctc_fit_comparison_svms(model, proposals);
    ctc_fit_measurement_svms(model, proposals, regions);
    model->parameters.threshold = ctc_fit_threshold(proposals, regions, has_any_patient(base, patients));
    return model;
}
