#include "Engine/Evaluation/bootstrap_sample.h"

#include "Engine/Evaluation/inclusion.h"

/* With fewer patients than this, a bootstrap by patient gives no meaningful interval. */
constexpr int MIN_RESAMPLED_PATIENT_COUNT = 10;

CtcBootstrapSample *ctc_bootstrap_sample_new(const CtcOutcomes *outcomes, CtcCaseOrigin origin, CtcGroundTruthRole role,
                                             CtcCaseOrigin series_origin)
{
    CtcBootstrapSample *sample = g_new(CtcBootstrapSample, 1);
    *sample = (CtcBootstrapSample){.outcomes = outcomes,
                                   .patient_indices = ctc_cases_index_patients(outcomes->cases),
                                   .lesions = g_ptr_array_new(),
                                   .series = g_array_new(false, false, sizeof(CtcScoredItem)),
                                   .series_units = g_hash_table_new(nullptr, nullptr)};
    int patient_count = (int)g_hash_table_size(sample->patient_indices);
    sample->by_patient = origin != CTC_CASE_PHANTOM && patient_count >= MIN_RESAMPLED_PATIENT_COUNT;
    for (guint i = 0; i < outcomes->lesions->len; i++) {
        CtcLesionOutcome *lesion = &g_array_index(outcomes->lesions, CtcLesionOutcome, i);
        /* A real lesion is also present in every round of implants, but is counted only in the unaltered case. */
        if (lesion->source_case->origin == origin && lesion->ground_truth->role == role &&
            lesion->ground_truth->synthetic == (origin != CTC_CASE_UNALTERED))
            g_ptr_array_add(sample->lesions, lesion);
    }
    for (guint i = 0; i < outcomes->cases->len; i++) {
        CtcCase *scan_case = outcomes->cases->pdata[i];
        if (scan_case->origin != series_origin || !scan_case->analyzed || !scan_case->fully_labeled)
            continue;
        CtcScoredItem series = {0, sample->by_patient ? ctc_case_get_patient_index(scan_case, sample->patient_indices)
                                                      : (int)sample->series->len};
        g_array_append_val(sample->series, series);
        g_hash_table_insert(sample->series_units, scan_case, GINT_TO_POINTER(series.unit));
    }
    int split_index = sample->by_patient ? patient_count : (int)sample->series->len;
    sample->bootstrap =
        ctc_bootstrap_new(split_index + (sample->by_patient ? 0 : (int)sample->lesions->len), split_index);
    return sample;
}

void ctc_bootstrap_sample_free(CtcBootstrapSample *sample)
{
    g_hash_table_unref(sample->patient_indices);
    g_ptr_array_unref(sample->lesions);
    g_array_unref(sample->series);
    g_hash_table_unref(sample->series_units);
    ctc_bootstrap_free(sample->bootstrap);
    g_free(sample);
}

int ctc_bootstrap_sample_get_lesion_unit(const CtcBootstrapSample *sample, guint index)
{
    const CtcLesionOutcome *lesion = sample->lesions->pdata[index];
    return sample->by_patient ? ctc_case_get_patient_index(lesion->source_case, sample->patient_indices)
                              : (int)(sample->series->len + index);
}

GArray *ctc_bootstrap_sample_list_false_positives(const CtcBootstrapSample *sample, CtcClassifier classifier,
                                                  bool marked_only)
{
    GArray *items = g_array_new(false, false, sizeof(CtcScoredItem));
    for (guint i = 0; i < sample->outcomes->false_positives->len; i++) {
        const CtcFalsePositive *false_positive = &g_array_index(sample->outcomes->false_positives, CtcFalsePositive, i);
        void *unit = nullptr;
        if (false_positive->classifier != classifier || (marked_only && !false_positive->marked) ||
            !g_hash_table_lookup_extended(sample->series_units, false_positive->source_case, nullptr, &unit))
            continue;
        CtcScoredItem item = {false_positive->detection.score, GPOINTER_TO_INT(unit)};
        g_array_append_val(items, item);
    }
    return items;
}

CtcFroc *ctc_bootstrap_sample_build_froc(const CtcBootstrapSample *sample, CtcClassifier classifier)
{
    GArray *lesions = g_array_new(false, false, sizeof(CtcScoredItem));
    for (guint i = 0; i < sample->lesions->len; i++) {
        const CtcLesionOutcome *lesion = sample->lesions->pdata[i];
        CtcScoredItem item = {lesion->scores[classifier], ctc_bootstrap_sample_get_lesion_unit(sample, i)};
        if (ctc_ground_truth_has_reportable_size(lesion->ground_truth))
            g_array_append_val(lesions, item);
    }
    return ctc_froc_new(lesions, ctc_bootstrap_sample_list_false_positives(sample, classifier, false),
                        g_array_ref(sample->series));
}
