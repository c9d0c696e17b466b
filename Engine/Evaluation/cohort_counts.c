#include "Engine/Evaluation/cohort_counts.h"

#include "Engine/Evaluation/inclusion.h"

typedef struct {
    bool analyzed, may_have_lesion, has_false_mark;
} PatientState;

static bool is_known_negative(const CtcCase *scan_case)
{
    for (guint i = 0; i < scan_case->ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(scan_case->ground_truths, CtcGroundTruth, i);
        if (ctc_ground_truth_is_lesion(ground_truth) &&
            (ctc_ground_truth_has_reportable_size(ground_truth) || ground_truth->properties.diameter_mm == 0))
            return false;
    }
    return scan_case->fully_labeled;
}

CtcCohortCounts ctc_count_cohort(const CtcOutcomes *outcomes)
{
    g_autoptr(GHashTable) patient_indices = ctc_cases_index_patients(outcomes->cases);
    CtcCohortCounts counts = {.patient_count = (int)g_hash_table_size(patient_indices)};
    g_autofree PatientState *patients = g_new0(PatientState, counts.patient_count + 1);
    for (guint i = 0; i < outcomes->cases->len; i++) {
        const CtcCase *scan_case = outcomes->cases->pdata[i];
        if (scan_case->origin != CTC_CASE_UNALTERED)
            continue;
        counts.series_count++;
        counts.analyzed_series_count += scan_case->analyzed;
        PatientState *patient = &patients[ctc_case_get_patient_index(scan_case, patient_indices)];
        patient->analyzed |= scan_case->analyzed;
        patient->may_have_lesion |= !is_known_negative(scan_case);
    }
    for (guint i = 0; i < outcomes->false_positives->len; i++) {
        const CtcFalsePositive *false_positive = &g_array_index(outcomes->false_positives, CtcFalsePositive, i);
        if (false_positive->marked && false_positive->source_case->origin == CTC_CASE_UNALTERED)
            patients[ctc_case_get_patient_index(false_positive->source_case, patient_indices)].has_false_mark = true;
    }
    for (int i = 0; i < counts.patient_count; i++) {
        bool is_negative = patients[i].analyzed && !patients[i].may_have_lesion;
        counts.negative_patient_count += is_negative;
        counts.true_negative_patient_count += is_negative && !patients[i].has_false_mark;
    }
    return counts;
}
