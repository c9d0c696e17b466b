#include "Engine/Evaluation/metrics.h"

#include "Engine/Evaluation/bootstrap_sample.h"

typedef struct {
    const char *name;
    CtcCaseOrigin origin;
    CtcGroundTruthRole role;
} Population;

static const Population POPULATIONS[] = {
    {"Labelled", CTC_CASE_UNALTERED, CTC_GROUND_TRUTH_LESION},
    {"LabelledBySlice", CTC_CASE_UNALTERED, CTC_GROUND_TRUTH_LESION_IN_SLICE},
    {"LabelledBySegment", CTC_CASE_UNALTERED, CTC_GROUND_TRUTH_LESION_IN_SEGMENT},
    {"Implants", CTC_CASE_IMPLANTED, CTC_GROUND_TRUTH_LESION},
    {"Phantoms", CTC_CASE_PHANTOM, CTC_GROUND_TRUTH_LESION},
};

static double round_ratio(float ratio)
{
    return ctc_round_to_decimals(ratio, CTC_EVALUATION_RATIO_DECIMALS);
}

static CtcEstimate round_estimate(CtcEstimate estimate)
{
    return (CtcEstimate){(float)round_ratio(estimate.value), (float)round_ratio(estimate.low),
                         (float)round_ratio(estimate.high)};
}

/* @items holds CtcScoredItem, with a score of 1 for those that were found. */
static CtcSensitivity estimate_sensitivity(const CtcBootstrapSample *sample, const GArray *items)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(CtcScoredItem));
    for (guint i = 0; i < items->len; i++)
        if (g_array_index(items, CtcScoredItem, i).score == 1)
            g_array_append_val(found, g_array_index(items, CtcScoredItem, i));
    CtcEstimate estimate = ctc_bootstrap_estimate_ratio(sample->bootstrap, found, items);
    /* If all or no items are found, the bootstrap interval has zero width, so the Clopper-Pearson bound is used. */
    float exact_bound = powf(CTC_INTERVAL_TAIL_PROBABILITY, 1.0f / items->len);
    if (items->len > 0 && found->len == items->len)
        estimate.low = exact_bound;
    else if (items->len > 0 && found->len == 0)
        estimate.high = 1 - exact_bound;
    return (CtcSensitivity){(int)items->len, (int)found->len, round_estimate(estimate)};
}

static CtcSubgroupMetrics compute_subgroup_metrics(const CtcBootstrapSample *sample, CtcSubgroup subgroup,
                                                   CtcSliceClass slice_class)
{
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(CtcScoredItem));
    CtcSubgroupMetrics metrics = {};
    for (guint i = 0; i < sample->lesions->len; i++) {
        const CtcLesionOutcome *lesion = sample->lesions->pdata[i];
        if (!ctc_subgroup_contains_lesion(subgroup, lesion->ground_truth) ||
            !ctc_case_is_in_slice_class(lesion->source_case, slice_class))
            continue;
        CtcScoredItem item = {lesion->outcome == CTC_DETECTION_FOUND, ctc_bootstrap_sample_get_lesion_unit(sample, i)};
        g_array_append_val(items, item);
        if (lesion->outcome != CTC_DETECTION_FOUND)
            metrics.missed_counts[lesion->outcome]++;
    }
    metrics.sensitivity = estimate_sensitivity(sample, items);
    return metrics;
}

/* Counts each lesion once or, if @per_patient, each patient with a lesion. It is found if any series marks it. */
static CtcSensitivity estimate_sensitivity_across_series(const CtcBootstrapSample *sample, CtcSubgroup subgroup,
                                                         bool per_patient)
{
    g_autoptr(GArray) items = g_array_new(false, false, sizeof(CtcScoredItem));
    g_autoptr(GHashTable) item_indices = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < sample->lesions->len; i++) {
        const CtcLesionOutcome *lesion = sample->lesions->pdata[i];
        if (!ctc_subgroup_contains_lesion(subgroup, lesion->ground_truth))
            continue;
        void *key =
            GINT_TO_POINTER(per_patient ? ctc_case_get_patient_index(lesion->source_case, sample->patient_indices)
                                        : lesion->ground_truth->lesion_id);
        if (!g_hash_table_contains(item_indices, key)) {
            g_hash_table_insert(item_indices, key, GUINT_TO_POINTER(items->len));
            CtcScoredItem item = {0, ctc_bootstrap_sample_get_lesion_unit(sample, i)};
            g_array_append_val(items, item);
        }
        if (lesion->outcome == CTC_DETECTION_FOUND)
            g_array_index(items, CtcScoredItem, GPOINTER_TO_UINT(g_hash_table_lookup(item_indices, key))).score = 1;
    }
    return estimate_sensitivity(sample, items);
}

/* @detector is the sensitivity of the whole detector at its threshold. */
static CtcClassifierMetrics compute_classifier_metrics(const CtcBootstrapSample *sample, CtcClassifier classifier,
                                                       const CtcSensitivity *detector)
{
    static const char *const NAMES[] = {"Whole detector",       "CT committee alone", "Height maps (Yao)",
                                        "Sections (Göktürk)",   "CT features alone",  "CT features, height maps",
                                        "CT features, sections"};
    static constexpr float FALSE_MARK_RATES[CTC_FROC_POINT_COUNT] = {0, 0.25f, 0.5f, 1, 1.5f, 2,  3,
                                                                     4, 5,     6,    8, 10,   15, 20};
    const float sensitivities[CTC_OPERATING_POINT_COUNT] = {(float)detector->found_count / (float)detector->count, 0.8f,
                                                            0.9f, 0.95f};
    g_autoptr(CtcFroc) froc = ctc_bootstrap_sample_build_froc(sample, classifier);
    CtcClassifierMetrics metrics = {.name = NAMES[classifier]};
    for (int i = 0; i < CTC_FROC_POINT_COUNT; i++) {
        CtcEstimate sensitivity = ctc_froc_estimate_sensitivity(froc, sample->bootstrap, FALSE_MARK_RATES[i]);
        metrics.froc[i] = (CtcFrocPoint){FALSE_MARK_RATES[i], round_estimate(sensitivity)};
    }
    for (int i = 0; i < CTC_OPERATING_POINT_COUNT; i++) {
        float rate = ctc_froc_compute_false_mark_rate(froc, sensitivities[i]);
        metrics.operating_points[i] = (CtcOperatingPoint){
            round_ratio(sensitivities[i]), ctc_round_to_decimals(rate, CTC_OPERATING_POINT_RATE_DECIMALS)};
    }
    return metrics;
}

static CtcPopulationMetrics compute_population_metrics(const CtcBootstrapSample *sample, const Population *population)
{
    CtcPopulationMetrics metrics = {.name = population->name,
                                    .origin = population->origin,
                                    .role = population->role,
                                    .resampled_by_patient = sample->by_patient,
                                    .agreements = ctc_compute_agreements(sample->lesions),
                                    .lesions = g_ptr_array_ref(sample->lesions)};
    for (CtcSliceClass slice_class = 0; slice_class < CTC_SLICE_CLASS_COUNT; slice_class++)
        for (CtcSubgroup subgroup = 0; subgroup < CTC_SUBGROUP_COUNT; subgroup++)
            metrics.subgroups[slice_class][subgroup] = compute_subgroup_metrics(sample, subgroup, slice_class);
    const CtcSensitivity *overall = &metrics.subgroups[CTC_SLICE_CLASS_ANY][CTC_SUBGROUP_REPORTABLE].sensitivity;
    for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++)
        metrics.classifiers[classifier] = compute_classifier_metrics(sample, classifier, overall);
    for (guint i = 0; i < sample->lesions->len; i++) {
        const CtcLesionOutcome *lesion = sample->lesions->pdata[i];
        if (lesion->outcome == CTC_DETECTION_FOUND && lesion->ground_truth->has_morphology)
            metrics.morphology_confusion[lesion->ground_truth->morphology][lesion->detection.morphology]++;
    }
    for (CtcSubgroup subgroup = 0; population->origin == CTC_CASE_UNALTERED && subgroup < CTC_SUBGROUP_COUNT;
         subgroup++) {
        CtcSubgroupMetrics *subgroup_metrics = &metrics.subgroups[CTC_SLICE_CLASS_ANY][subgroup];
        subgroup_metrics->per_lesion = estimate_sensitivity_across_series(sample, subgroup, false);
        subgroup_metrics->per_patient = estimate_sensitivity_across_series(sample, subgroup, true);
    }
    return metrics;
}

static CtcFalseMarkMetrics compute_false_mark_metrics(const CtcOutcomes *outcomes, CtcCaseOrigin origin)
{
    g_autoptr(CtcBootstrapSample) sample = ctc_bootstrap_sample_new(outcomes, origin, CTC_GROUND_TRUTH_LESION, origin);
    g_autoptr(GArray) marks = ctc_bootstrap_sample_list_false_positives(sample, CTC_CLASSIFIER_FUSED, true);
    return (CtcFalseMarkMetrics){
        (int)sample->series->len, (int)marks->len,
        round_estimate(ctc_bootstrap_estimate_ratio(sample->bootstrap, marks, sample->series))};
}

static void count_decoys_and_repeated_marks(CtcMetrics *metrics)
{
    const CtcOutcomes *outcomes = metrics->outcomes;
    g_autoptr(GHashTable) marked_decoys = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < outcomes->false_positives->len; i++) {
        const CtcFalsePositive *false_positive = &g_array_index(outcomes->false_positives, CtcFalsePositive, i);
        metrics->repeated_mark_count += false_positive->marked && false_positive->hits_lesion;
        if (false_positive->marked)
            g_hash_table_add(marked_decoys, (void *)false_positive->decoy);
    }
    for (guint i = 0; i < outcomes->cases->len; i++) {
        const CtcCase *scan_case = outcomes->cases->pdata[i];
        for (guint k = 0; k < scan_case->ground_truths->len && scan_case->analyzed && scan_case->fully_labeled; k++) {
            const CtcGroundTruth *ground_truth = &g_array_index(scan_case->ground_truths, CtcGroundTruth, k);
            metrics->decoy_counts[ground_truth->properties.kind] += ground_truth->role == CTC_GROUND_TRUTH_DECOY;
            metrics->marked_decoy_counts[ground_truth->properties.kind] +=
                g_hash_table_contains(marked_decoys, ground_truth);
        }
    }
}

static void population_metrics_clear(void *data)
{
    CtcPopulationMetrics *metrics = data;
    g_array_unref(metrics->agreements);
    g_ptr_array_unref(metrics->lesions);
}

CtcMetrics *ctc_metrics_new(const CtcOutcomes *outcomes)
{
    CtcMetrics *metrics = g_new(CtcMetrics, 1);
    *metrics = (CtcMetrics){.outcomes = outcomes,
                            .cohort = ctc_count_cohort(outcomes),
                            .populations = g_array_new(false, false, sizeof(CtcPopulationMetrics))};
    g_array_set_clear_func(metrics->populations, population_metrics_clear);
    for (CtcCaseOrigin origin = 0; origin <= CTC_CASE_PHANTOM; origin++)
        metrics->false_marks[origin] = compute_false_mark_metrics(outcomes, origin);
    count_decoys_and_repeated_marks(metrics);
    for (size_t i = 0; i < G_N_ELEMENTS(POPULATIONS); i++) {
        const Population *population = &POPULATIONS[i];
        /* Implants remove some false marks and cause others, so their FROC uses those of the unaltered scans. */
        CtcCaseOrigin series_origin =
            population->origin == CTC_CASE_IMPLANTED ? CTC_CASE_UNALTERED : population->origin;
        g_autoptr(CtcBootstrapSample) sample =
            ctc_bootstrap_sample_new(outcomes, population->origin, population->role, series_origin);
        if (sample->lesions->len == 0)
            continue;
        CtcPopulationMetrics population_metrics = compute_population_metrics(sample, population);
        g_array_append_val(metrics->populations, population_metrics);
    }
    return metrics;
}

void ctc_metrics_free(CtcMetrics *metrics)
{
    g_array_unref(metrics->populations);
    g_free(metrics);
}
