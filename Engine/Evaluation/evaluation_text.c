/* Formats an evaluation as text tables. */
#include "Engine/Evaluation/evaluation_output.h"

constexpr int ROW_TITLE_WIDTH = 26;

/* Pads @title to @width characters; a printf field width would count bytes. */
static void append_row_title(GString *text, const char *title, int width)
{
    g_string_append_printf(text, "  %s%*s", title, MAX(width - (int)g_utf8_strlen(title, -1), 0), "");
}

static void append_sensitivity(GString *text, const CtcSensitivity *sensitivity)
{
    CtcEstimate estimate = sensitivity->estimate;
    g_string_append_printf(text, "%5d/%-5d %5.1f%%  (%5.1f to %5.1f)", sensitivity->found_count, sensitivity->count,
                           100 * estimate.value, 100 * estimate.low, 100 * estimate.high);
}

static bool has_lesions(const CtcSubgroupMetrics subgroups[CTC_SUBGROUP_COUNT])
{
    return subgroups[CTC_SUBGROUP_REPORTABLE].sensitivity.count + subgroups[CTC_SUBGROUP_DIMINUTIVE].sensitivity.count >
           0;
}

static void append_subgroups(GString *text, const CtcSubgroupMetrics subgroups[CTC_SUBGROUP_COUNT], const char *heading)
{
    append_row_title(text, heading, ROW_TITLE_WIDTH);
    g_string_append(text, "   Found              95% interval   Lost at: series  stage 1  stage 2  threshold\n");
    for (CtcSubgroup subgroup = 0; subgroup < CTC_SUBGROUP_COUNT; subgroup++) {
        if (subgroups[subgroup].sensitivity.count == 0)
            continue;
        const int *missed = subgroups[subgroup].missed_counts;
        append_row_title(text, ctc_subgroup_get_name(subgroup), ROW_TITLE_WIDTH);
        append_sensitivity(text, &subgroups[subgroup].sensitivity);
        g_string_append_printf(text, "%16d %8d %8d %10d\n", missed[CTC_DETECTION_SERIES_NOT_ANALYZED],
                               missed[CTC_DETECTION_NO_CANDIDATE], missed[CTC_DETECTION_REJECTED_BY_CT_COMMITTEE],
                               missed[CTC_DETECTION_BELOW_THRESHOLD]);
    }
    g_string_append_c(text, '\n');
}

static void append_subgroups_across_series(GString *text, const CtcSubgroupMetrics subgroups[CTC_SUBGROUP_COUNT])
{
    if (subgroups[CTC_SUBGROUP_REPORTABLE].per_lesion.count == 0)
        return;
    append_row_title(text, "Found in any series", ROW_TITLE_WIDTH);
    g_string_append(text, "  Lesions             95% interval     Patients            95% interval\n");
    for (CtcSubgroup subgroup = 0; subgroup < CTC_SUBGROUP_COUNT; subgroup++) {
        if (subgroups[subgroup].per_lesion.count == 0)
            continue;
        append_row_title(text, ctc_subgroup_get_name(subgroup), ROW_TITLE_WIDTH);
        append_sensitivity(text, &subgroups[subgroup].per_lesion);
        append_sensitivity(g_string_append_c(text, ' '), &subgroups[subgroup].per_patient);
        g_string_append_c(text, '\n');
    }
    g_string_append_c(text, '\n');
}

static void append_operating_points(GString *text, const CtcClassifierMetrics classifiers[CTC_CLASSIFIER_COUNT])
{
    append_row_title(text, "False marks a series at", ROW_TITLE_WIDTH);
    for (int i = 0; i < CTC_OPERATING_POINT_COUNT; i++)
        g_string_append_printf(text, "%8.1f%%",
                               100 * classifiers[CTC_CLASSIFIER_FUSED].operating_points[i].sensitivity);
    for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++) {
        append_row_title(g_string_append_c(text, '\n'), classifiers[classifier].name, ROW_TITLE_WIDTH);
        for (int i = 0; i < CTC_OPERATING_POINT_COUNT; i++) {
            double rate = classifiers[classifier].operating_points[i].false_mark_rate;
            if (isnan(rate))
                g_string_append_printf(text, "%9s", "-");
            else
                g_string_append_printf(text, "%9.1f", rate);
        }
    }
    g_string_append(text, "\n\n");
}

static void append_agreements(GString *text, const GArray *agreements)
{
    if (agreements->len > 0)
        g_string_append(
            text, "  Measured less true, mm     Count    Bias    Limits of agreement   95% within   Within 20%\n");
    for (guint i = 0; i < agreements->len; i++) {
        const CtcAgreement *agreement = &g_array_index(agreements, CtcAgreement, i);
        g_autofree char *title = ctc_agreement_format_title(agreement);
        append_row_title(text, title, ROW_TITLE_WIDTH + 1);
        g_string_append_printf(text, "%5u %+7.2f", agreement->pairs->len, agreement->bias_mm);
        if (!isnan(agreement->lower_limit_mm))
            g_string_append_printf(text, " %+12.2f to %+6.2f %12.2f %12d", agreement->lower_limit_mm,
                                   agreement->upper_limit_mm, agreement->error_95_mm,
                                   agreement->within_20_percent_count);
        g_string_append_c(text, '\n');
    }
}

static void append_stalk_recognition(GString *text, const CtcPopulationMetrics *population)
{
    const int *called = population->morphology_confusion[CTC_MORPHOLOGY_PEDUNCULATED];
    int found_count = 0;
    for (CtcMorphology morphology = 0; morphology <= CTC_MORPHOLOGY_MASS; morphology++)
        found_count += called[morphology];
    if (found_count > 0)
        g_string_append_printf(text, "  Pedunculated polyps called so: %d of %d\n\n",
                               called[CTC_MORPHOLOGY_PEDUNCULATED], found_count);
}

static void append_population(GString *text, const CtcPopulationMetrics *population)
{
    g_string_append_printf(text, "\n%s, counted in each series\n\n", population->name);
    if (population->role == CTC_GROUND_TRUTH_LESION_IN_SEGMENT)
        g_string_append(text,
                        "  These have no slice, so a false mark can pass for one: the figures are upper bounds.\n\n");
    append_subgroups(text, population->subgroups[CTC_SLICE_CLASS_ANY], "All slices");
    if (has_lesions(population->subgroups[CTC_SLICE_CLASS_THIN]) &&
        has_lesions(population->subgroups[CTC_SLICE_CLASS_THICK])) {
        append_subgroups(text, population->subgroups[CTC_SLICE_CLASS_THIN], "Slices up to 3 mm");
        append_subgroups(text, population->subgroups[CTC_SLICE_CLASS_THICK], "Thicker slices");
    }
    append_subgroups_across_series(text, population->subgroups[CTC_SLICE_CLASS_ANY]);
    append_operating_points(text, population->classifiers);
    append_stalk_recognition(text, population);
    append_agreements(text, population->agreements);
}

static void append_false_marks(GString *text, const CtcFalseMarkMetrics *marks, const char *description)
{
    if (marks->series_count > 0)
        g_string_append_printf(text, "False marks a series, %s: %.2f (%.2f to %.2f) in %d series\n", description,
                               marks->rate.value, marks->rate.low, marks->rate.high, marks->series_count);
}

char *ctc_evaluation_format_text(const CtcEvaluation *evaluation)
{
    const CtcMetrics *metrics = evaluation->metrics;
    const CtcCohortCounts *cohort = &metrics->cohort;
    GString *text = g_string_new(nullptr);
    g_string_append_printf(text, "Model: %s\nPatients: %d; series analysed: %d of %d\n", evaluation->model_name,
                           cohort->patient_count, cohort->analyzed_series_count, cohort->series_count);
    if (evaluation->dataset != nullptr && evaluation->dataset->excluded_study_count > 0)
        g_string_append_printf(text, "Studies excluded because of their labels: %d\n",
                               evaluation->dataset->excluded_study_count);
    append_false_marks(text, &metrics->false_marks[CTC_CASE_UNALTERED], "on the unaltered scans");
    append_false_marks(text, &metrics->false_marks[CTC_CASE_IMPLANTED], "beside implants and decoys");
    append_false_marks(text, &metrics->false_marks[CTC_CASE_PHANTOM], "in phantoms");
    g_string_append_printf(text, "Second marks on a lesion: %d\n", metrics->repeated_mark_count);
    for (CtcImplantKind kind = 0; kind < CTC_IMPLANT_KIND_COUNT; kind++)
        if (metrics->decoy_counts[kind] > 0)
            g_string_append_printf(text, "Decoys marked, %s: %d of %d\n", ctc_implant_kind_get_name(kind),
                                   metrics->marked_decoy_counts[kind], metrics->decoy_counts[kind]);
    if (cohort->negative_patient_count > 0)
        g_string_append_printf(text, "Patients with neither lesion nor false mark: %d of %d\n",
                               cohort->true_negative_patient_count, cohort->negative_patient_count);
    for (guint i = 0; i < metrics->populations->len; i++)
        append_population(text, &g_array_index(metrics->populations, CtcPopulationMetrics, i));
    return g_string_free(text, false);
}
