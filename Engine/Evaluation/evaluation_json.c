/* The encoder of evaluation.json. */
#include "Engine/Evaluation/evaluation_output.h"

constexpr int EVALUATION_FORMAT_VERSION = 1;

static json_t *encode_ratio(double ratio)
{
    return ctc_json_encode_rounded(ratio, CTC_EVALUATION_RATIO_DECIMALS);
}

static json_t *encode_mm(double value_mm)
{
    return ctc_json_encode_rounded(value_mm, CTC_EVALUATION_MM_DECIMALS);
}

static const char *get_outcome_name(CtcDetectionOutcome outcome)
{
    static const char *const NAMES[] = {"SeriesNotAnalysed", "NoCandidate", "RejectedByCtCommittee", "BelowThreshold",
                                        "Found"};
    return NAMES[outcome];
}

static json_t *estimate_to_json(CtcEstimate estimate)
{
    return json_pack("{so s[oo]}", "Value", encode_ratio(estimate.value), "Interval", encode_ratio(estimate.low),
                     encode_ratio(estimate.high));
}

static json_t *sensitivity_to_json(const CtcSensitivity *sensitivity)
{
    return json_pack("{si si so}", "Count", sensitivity->count, "Found", sensitivity->found_count, "Sensitivity",
                     estimate_to_json(sensitivity->estimate));
}

static void add_sensitivities_across_series(json_t *json, const CtcSubgroupMetrics *metrics)
{
    json_object_set_new(json, "PerLesion", sensitivity_to_json(&metrics->per_lesion));
    json_object_set_new(json, "PerPatient", sensitivity_to_json(&metrics->per_patient));
}

/* Omits the subgroups without lesions. */
static json_t *subgroups_to_json(const CtcPopulationMetrics *population)
{
    json_t *array = json_array();
    for (CtcSliceClass slice_class = 0; slice_class < CTC_SLICE_CLASS_COUNT; slice_class++)
        for (CtcSubgroup subgroup = 0; subgroup < CTC_SUBGROUP_COUNT; subgroup++) {
            const CtcSubgroupMetrics *metrics = &population->subgroups[slice_class][subgroup];
            if (metrics->sensitivity.count == 0)
                continue;
            json_t *missed = json_object();
            for (CtcDetectionOutcome outcome = 0; outcome < CTC_DETECTION_FOUND; outcome++)
                json_object_set_new(missed, get_outcome_name(outcome), json_integer(metrics->missed_counts[outcome]));
            json_t *json = json_pack("{ss ss}", "Name", ctc_subgroup_get_name(subgroup), "Slices",
                                     ctc_slice_class_get_name(slice_class));
            json_object_update_new(json, sensitivity_to_json(&metrics->sensitivity));
            json_object_set_new(json, "Lost", missed);
            if (metrics->per_lesion.count > 0)
                add_sensitivities_across_series(json, metrics);
            json_array_append_new(array, json);
        }
    return array;
}

static json_t *classifier_to_json(const CtcClassifierMetrics *metrics)
{
    json_t *froc = json_array(), *operating_points = json_array();
    for (int i = 0; i < CTC_FROC_POINT_COUNT; i++)
        json_array_append_new(froc, json_pack("{sf so}", "FalseMarks", metrics->froc[i].false_mark_rate, "Sensitivity",
                                              estimate_to_json(metrics->froc[i].sensitivity)));
    for (int i = 0; i < CTC_OPERATING_POINT_COUNT; i++) {
        const CtcOperatingPoint *point = &metrics->operating_points[i];
        json_array_append_new(
            operating_points,
            json_pack("{so so}", "Sensitivity", encode_ratio(point->sensitivity), "FalseMarks",
                      ctc_json_encode_rounded(point->false_mark_rate, CTC_OPERATING_POINT_RATE_DECIMALS)));
    }
    return json_pack("{ss so so}", "Name", metrics->name, "Froc", froc, "AtEqualSensitivity", operating_points);
}

static json_t *agreement_to_json(const CtcAgreement *agreement)
{
    json_t *pairs = json_array();
    for (guint i = 0; i < agreement->pairs->len; i++) {
        CtcSizePair pair = g_array_index(agreement->pairs, CtcSizePair, i);
        json_array_append_new(pairs, json_pack("[oo]", encode_mm(pair.true_mm), encode_mm(pair.measured_mm)));
    }
    return json_pack("{ss ss si so so s[oo] so si so}", "Measure", ctc_size_measure_get_name(agreement->measure),
                     "Slices", ctc_slice_class_get_name(agreement->slice_class), "Count", agreement->pairs->len,
                     "BiasMm", encode_mm(agreement->bias_mm), "DeviationMm", encode_mm(agreement->deviation_mm),
                     "LimitsMm", encode_mm(agreement->lower_limit_mm), encode_mm(agreement->upper_limit_mm),
                     "Error95Mm", encode_mm(agreement->error_95_mm), "Within20Percent",
                     agreement->within_20_percent_count, "TrueAndMeasuredMm", pairs);
}

static json_t *confusion_matrix_to_json(const CtcPopulationMetrics *population)
{
    json_t *matrix = json_object();
    for (CtcMorphology actual = 0; actual <= CTC_MORPHOLOGY_MASS; actual++) {
        json_t *row = json_object();
        for (CtcMorphology predicted = 0; predicted <= CTC_MORPHOLOGY_MASS; predicted++)
            json_object_set_new(row, ctc_morphology_get_name(predicted),
                                json_integer(population->morphology_confusion[actual][predicted]));
        json_object_set_new(matrix, ctc_morphology_get_name(actual), row);
    }
    return matrix;
}

static json_t *case_to_json(const CtcCase *scan_case)
{
    return json_pack("{ss? so so}", "SeriesInstanceUID",
                     scan_case->origin == CTC_CASE_PHANTOM ? nullptr : scan_case->series_uid, "Seed",
                     scan_case->origin == CTC_CASE_UNALTERED ? json_null() : json_integer(scan_case->seed),
                     "SliceThicknessMm", encode_mm(scan_case->thickness_mm));
}

static json_t *detection_to_json(const CtcDetection *detection)
{
    return json_pack("{so so so so ss}", "Score", encode_ratio(detection->score), "Center",
                     ctc_json_encode_vec3(detection->center_mm, 1), "DiameterMm", encode_mm(detection->diameter_mm),
                     "HeightMm", encode_mm(detection->height_mm), "Morphology",
                     ctc_morphology_get_name(detection->morphology));
}

static json_t *lesion_to_json(const CtcLesionOutcome *lesion)
{
    bool has_detection = lesion->outcome >= CTC_DETECTION_BELOW_THRESHOLD;
    json_t *json = case_to_json(lesion->source_case);
    const CtcGroundTruth *ground_truth = lesion->ground_truth;
    json_t *truth = ctc_ground_truth_to_json(ground_truth);
    if (ground_truth->role == CTC_GROUND_TRUTH_LESION_IN_SEGMENT ||
        (ground_truth->role == CTC_GROUND_TRUTH_LESION_IN_SLICE && ground_truth->uses_listed_slices))
        json_object_set_new(truth, "Center",
                            lesion->listed_slice == nullptr
                                ? json_null()
                                : ctc_json_encode_vec3(lesion->listed_slice->properties.center_mm, 2));
    json_object_set_new(json, "Truth", truth);
    json_object_set_new(json, "Fate", json_string(get_outcome_name(lesion->outcome)));
    json_object_set_new(json, "Candidate", has_detection ? detection_to_json(&lesion->detection) : json_null());
    return json;
}

static json_t *population_to_json(const CtcPopulationMetrics *population)
{
    json_t *classifiers = json_array(), *agreements = json_array(), *lesions = json_array();
    for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++)
        json_array_append_new(classifiers, classifier_to_json(&population->classifiers[classifier]));
    for (guint i = 0; i < population->agreements->len; i++)
        json_array_append_new(agreements, agreement_to_json(&g_array_index(population->agreements, CtcAgreement, i)));
    for (guint i = 0; i < population->lesions->len; i++)
        json_array_append_new(lesions, lesion_to_json(population->lesions->pdata[i]));
    json_t *json = json_pack("{ss ss so so so so so}", "Name", population->name, "Resampled",
                             population->resampled_by_patient ? "Patients" : "LesionsAndSeries", "Groups",
                             subgroups_to_json(population), "Stages", classifiers, "Agreement", agreements,
                             "Morphology", confusion_matrix_to_json(population), "Lesions", lesions);
    if (population->origin == CTC_CASE_UNALTERED)
        add_sensitivities_across_series(json, &population->subgroups[CTC_SLICE_CLASS_ANY][CTC_SUBGROUP_REPORTABLE]);
    return json;
}

static json_t *false_positive_to_json(const CtcFalsePositive *false_positive)
{
    const CtcGroundTruth *decoy = false_positive->decoy;
    json_t *json = case_to_json(false_positive->source_case);
    json_object_set_new(json, "Candidate", detection_to_json(&false_positive->detection));
    json_object_set_new(
        json, "Decoy", decoy == nullptr ? json_null() : json_string(ctc_implant_kind_get_name(decoy->properties.kind)));
    return json;
}

/* Omits the kinds that were not implanted. */
static json_t *decoys_to_json(const CtcMetrics *metrics)
{
    json_t *json = json_object();
    for (CtcImplantKind kind = 0; kind < CTC_IMPLANT_KIND_COUNT; kind++)
        if (metrics->decoy_counts[kind] > 0)
            json_object_set_new(json, ctc_implant_kind_get_name(kind),
                                json_pack("{si si}", "Count", metrics->decoy_counts[kind], "Marked",
                                          metrics->marked_decoy_counts[kind]));
    return json;
}

static json_t *false_marks_to_json(const CtcMetrics *metrics)
{
    static const char *const ORIGIN_KEYS[] = {"Unaltered", "Implanted", "Phantoms"};
    json_t *json = json_object(), *array = json_array();
    for (CtcCaseOrigin origin = 0; origin <= CTC_CASE_PHANTOM; origin++) {
        const CtcFalseMarkMetrics *marks = &metrics->false_marks[origin];
        json_object_set_new(json, ORIGIN_KEYS[origin],
                            json_pack("{si si so}", "Series", marks->series_count, "Marks", marks->mark_count,
                                      "PerSeries", estimate_to_json(marks->rate)));
    }
    const GArray *false_positives = metrics->outcomes->false_positives;
    for (guint i = 0; i < false_positives->len; i++)
        if (g_array_index(false_positives, CtcFalsePositive, i).marked)
            json_array_append_new(array, false_positive_to_json(&g_array_index(false_positives, CtcFalsePositive, i)));
    json_object_set_new(json, "List", array);
    json_object_set_new(json, "Repeated", json_integer(metrics->repeated_mark_count));
    json_object_set_new(json, "Decoys", decoys_to_json(metrics));
    return json;
}

json_t *ctc_metrics_to_json(const CtcMetrics *metrics)
{
    json_t *populations = json_array();
    for (guint i = 0; i < metrics->populations->len; i++)
        json_array_append_new(populations,
                              population_to_json(&g_array_index(metrics->populations, CtcPopulationMetrics, i)));
    const CtcCohortCounts *cohort = &metrics->cohort;
    return json_pack("{si so so si si si si si}", "FormatVersion", EVALUATION_FORMAT_VERSION, "FalseMarks",
                     false_marks_to_json(metrics), "Populations", populations, "Patients", cohort->patient_count,
                     "Series", cohort->series_count, "AnalysedSeries", cohort->analyzed_series_count,
                     "NegativePatients", cohort->negative_patient_count, "NegativePatientsWithoutFalseMarks",
                     cohort->true_negative_patient_count);
}

static json_t *config_to_json(const CtcAugmentationConfig *config)
{
    const CtcImplantOptions *implants = &config->synthesis.implants;
    return json_pack("{sI si si si si sb}", "Seed", (json_int_t)implants->seed, "Rounds", config->round_count,
                     "Phantoms", config->phantom_count, "Lesions", implants->lesion_count, "Decoys",
                     implants->decoy_count, "Varied", config->synthesis.transformed);
}

static json_t *label_issues_to_json(const CtcLabeledDataset *dataset)
{
    json_t *array = json_array();
    for (guint i = 0; dataset != nullptr && i < dataset->issues->len; i++) {
        const CtcLabelIssue *issue = &g_array_index(dataset->issues, CtcLabelIssue, i);
        g_autofree char *file_name = ctc_label_format_source(issue->file_path, 0);
        json_array_append_new(array, json_pack("{ss so ss sb}", "File", file_name, "Row",
                                               issue->row_number > 0 ? json_integer(issue->row_number) : json_null(),
                                               "Message", issue->message, "StudyExcluded", issue->excludes_study));
    }
    return array;
}

json_t *ctc_evaluation_to_json(const CtcEvaluation *evaluation)
{
    json_t *json = ctc_metrics_to_json(evaluation->metrics), *thresholds = json_array();
    for (guint i = 0; i < evaluation->thresholds->len; i++)
        json_array_append_new(thresholds, encode_ratio(g_array_index(evaluation->thresholds, float, i)));
    json_object_set_new(
        json, "Engine",
        json_pack("{ss ss so}", "Version", CTC_VERSION, "Model", evaluation->model_name, "Thresholds", thresholds));
    json_object_set_new(json, "Recipe", config_to_json(&evaluation->config));
    json_object_set_new(json, "LabelIssues", label_issues_to_json(evaluation->dataset));
    return json;
}
