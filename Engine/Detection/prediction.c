#include "Engine/Detection/prediction.h"

#include "Engine/Detection/model_data.h"
#include "Engine/Image/statistics.h"
#include "Engine/Learning/logistic_regression.h"

/* At least this many samples pass screening, so that a normal colon still has unmarked findings to show. */
constexpr int MIN_PASSED = 20;
/* Calibration is clamped to this, so that the fitted surface always dominates the measurement. */
constexpr float MAX_CORRECTION = 0.5f;
constexpr float MIN_HEIGHT_MM = 0.5f;
/* The log odds of a stalk for a decision value of 1. */
constexpr float STALK_SVM_WEIGHT = 2;
/* Both are fitted to lesions of which only one in eight has a stalk, and would otherwise overlook the doubtful ones. */
constexpr float STALK_PRIOR_LOG_ODDS = 1;

static float evaluate_svm(const CtcModel *model, CtcSvmRole role, const CtcFeatureVector *features)
{
    return ctc_svm_compute_decision_value(&model->svms[role], features->value);
}

/* Returns the SVM that screens for @classifier. */
static CtcSvmRole get_screening_role(CtcClassifier classifier)
{
    return classifier < CTC_CLASSIFIER_PLAIN_CT ? CTC_SVM_CT
                                                : CTC_SVM_PLAIN_CT + (classifier - CTC_CLASSIFIER_PLAIN_CT);
}

static float compute_screening_value(const CtcModel *model, const CtcSample *sample, CtcClassifier classifier)
{
    if (classifier == CTC_CLASSIFIER_FUSED && sample->is_dismissed && !ctc_model_scores_dismissed_seeds(model))
        return -INFINITY;
    if (classifier == CTC_CLASSIFIER_FUSED && ctc_sample_is_suspected(sample))
        return INFINITY;
    CtcSvmRole role = get_screening_role(classifier);
    /* A model of format 1 lacks the SVMs of Yao's table 4. */
    if (sample->is_region || (role != CTC_SVM_CT && model->svms[role].support_vector_count == 0))
        return -INFINITY;
    CtcFeatureVector features = {};
    ctc_encode_ct_features(&model->parameters.encoder, sample, &features);
    if (classifier > CTC_CLASSIFIER_PLAIN_CT)
        ctc_encode_third_stage_features(&model->parameters.encoder, sample, &features);
    return evaluate_svm(model, role, &features);
}

GArray *ctc_model_screen_samples(const CtcModel *model, const GArray *samples, CtcClassifier classifier)
{
    g_autofree float *decision_values = g_new(float, samples->len);
#pragma omp parallel for schedule(dynamic, 16)
    for (guint i = 0; i < samples->len; i++)
        decision_values[i] = compute_screening_value(model, &g_array_index(samples, CtcSample, i), classifier);
    float screening_threshold = ctc_clamp(ctc_find_nth_largest(decision_values, (int)samples->len, MIN_PASSED),
                                          -G_MAXFLOAT, CTC_SCREENING_THRESHOLD);
    GArray *indices = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < (int)samples->len; i++)
        if (decision_values[i] >= screening_threshold)
            g_array_append_val(indices, i);
    return indices;
}

static float compute_score(const CtcModel *model, const CtcFeatureVector *features, CtcClassifier classifier)
{
    if (classifier >= CTC_CLASSIFIER_PLAIN_CT)
        return ctc_compute_sigmoid(evaluate_svm(model, get_screening_role(classifier), features));
    float decision_values[CTC_DECISION_VALUE_COUNT] = {
        [CTC_DECISION_CT] = evaluate_svm(model, CTC_SVM_CT, features),
        [CTC_DECISION_MAP] =
            ctc_committee_compute_decision_value(model->svms + CTC_SVM_MAP, CTC_MAP_SVM_COUNT, features->value),
        [CTC_DECISION_SECTIONS] = evaluate_svm(model, CTC_SVM_SECTIONS, features),
        [CTC_DECISION_JOINT] = evaluate_svm(model, CTC_SVM_JOINT, features),
        [CTC_DECISION_WALL] = evaluate_svm(model, CTC_SVM_WALL, features),
    };
    static const CtcDecisionIndex DECISION_INDICES[CTC_CLASSIFIER_COUNT] = {
        [CTC_CLASSIFIER_CT] = CTC_DECISION_CT,
        [CTC_CLASSIFIER_HEIGHT_MAP] = CTC_DECISION_MAP,
        [CTC_CLASSIFIER_SECTIONS] = CTC_DECISION_SECTIONS};
    return classifier == CTC_CLASSIFIER_FUSED ? ctc_model_fuse_decision_values(model, decision_values)
                                              : ctc_compute_sigmoid(decision_values[DECISION_INDICES[classifier]]);
}

static float predict_correction(const CtcModel *model, CtcSvmRole role, const CtcFeatureVector *features)
{
    return ctc_clamp(evaluate_svm(model, role, features), -MAX_CORRECTION, MAX_CORRECTION);
}

/* Leaves the score of a region at 0. */
static CtcDetection predict_detection(const CtcModel *model, const CtcSample *sample, int index,
                                      CtcClassifier classifier)
{
    CtcFeatureVector features = {};
    ctc_encode_ct_features(&model->parameters.encoder, sample, &features);
    if (!sample->is_region)
        ctc_encode_third_stage_features(&model->parameters.encoder, sample, &features);
    CtcSizeRoles roles = ctc_get_size_roles(sample->is_region);
    /* The wall map sees a stalk that runs away along the wall, and the profiles one that is hidden under the head. */
    bool has_stalk = sample->wall_features[CTC_REGION_STALK_LOG_ODDS] + STALK_PRIOR_LOG_ODDS +
                         (sample->is_region ? 0 : STALK_SVM_WEIGHT * evaluate_svm(model, CTC_SVM_STALK, &features)) >
                     0;
    /* The height is calibrated on polyps without a stalk only. */
    float extra_height_mm = has_stalk ? 0 : sample->diameter_mm * predict_correction(model, roles.height, &features);
    CtcDetection detection = {
        .sample_index = index,
        .score = sample->is_region ? 0 : compute_score(model, &features, classifier),
        .center_mm = sample->center_mm,
        .diameter_mm = sample->diameter_mm * expf(predict_correction(model, roles.diameter, &features)),
        .height_mm = ctc_max(sample->height_mm + extra_height_mm, MIN_HEIGHT_MM),
        .predicted_error = evaluate_svm(model, roles.predicted_error, &features),
        .is_region = sample->is_region,
        .region_id = sample->region_id,
    };
    detection.height_mm = ctc_min(detection.height_mm, detection.diameter_mm);
    detection.morphology = ctc_detection_classify_morphology(&detection, has_stalk);
    return detection;
}

static float score_region(const CtcModel *model, const CtcSample *sample, const GArray *detections)
{
    float proposal_score = 0;
    for (guint i = 0; i < detections->len; i++) {
        const CtcDetection *detection = &g_array_index(detections, CtcDetection, i);
        if (!detection->is_region && detection->region_id == sample->region_id)
            proposal_score = ctc_max(proposal_score, detection->score);
    }
    return ctc_model_score_region(model, sample, proposal_score);
}

GArray *ctc_model_predict_unmerged(const CtcModel *model, const GArray *samples, const GArray *indices,
                                   CtcClassifier classifier)
{
    GArray *detections = g_array_new(false, false, sizeof(CtcDetection));
    g_array_set_size(detections, indices->len);
#pragma omp parallel for schedule(dynamic, 4)
    for (guint i = 0; i < indices->len; i++) {
        int index = g_array_index(indices, int, i);
        g_array_index(detections, CtcDetection, i) =
            predict_detection(model, &g_array_index(samples, CtcSample, index), index, classifier);
    }
    for (guint i = 0; i < detections->len; i++) {
        CtcDetection *detection = &g_array_index(detections, CtcDetection, i);
        if (detection->is_region)
            detection->score =
                score_region(model, &g_array_index(samples, CtcSample, detection->sample_index), detections);
    }
    return detections;
}

GArray *ctc_model_predict_subset(const CtcModel *model, const GArray *samples, const GArray *indices,
                                 CtcClassifier classifier)
{
    GArray *detections = ctc_model_predict_unmerged(model, samples, indices, classifier);
    for (guint i = detections->len; classifier == CTC_CLASSIFIER_FUSED && i-- > 0;)
        if (ctc_detection_is_implausible_mass(&g_array_index(detections, CtcDetection, i), model->parameters.threshold))
            g_array_remove_index(detections, i);
    ctc_merge_detections(detections, model->parameters.threshold);
    return detections;
}

GArray *ctc_model_predict_detections(const CtcModel *model, const GArray *samples, CtcClassifier classifier)
{
    g_autoptr(GArray) passed = ctc_model_screen_samples(model, samples, classifier);
    return ctc_model_predict_subset(model, samples, passed, classifier);
}
