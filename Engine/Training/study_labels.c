#include "Engine/Training/study_labels.h"

#include <string.h>

#include "Engine/Dicom/dataset.h"
#include "Engine/Dicom/nifti_series.h"

/* Returns attribute @tag of the first image of @stack, or "". The caller frees it. */
static char *read_stack_attribute(const CtcStack *stack, CtcTag tag)
{
    g_autoptr(CtcDataSet) header =
        stack->slices->len == 0 ? nullptr : ctc_dataset_read(ctc_stack_get_slice(stack, 0)->path, nullptr);
    return g_strstrip(g_strdup(ctc_dataset_get_text(header, tag)));
}

char *ctc_stack_read_patient_id(const CtcStack *stack)
{
    return ctc_stack_is_nifti(stack) ? ctc_nifti_get_patient_id(ctc_stack_get_slice(stack, 0)->path)
                                     : read_stack_attribute(stack, CTC_TAG_PATIENT_ID);
}

static CtcPosition read_described_position(const CtcStack *stack)
{
    if (ctc_stack_is_nifti(stack))
        return CTC_POSITION_UNKNOWN;
    g_autofree char *description = read_stack_attribute(stack, CTC_TAG_SERIES_DESCRIPTION);
    g_autofree char *text = g_utf8_make_valid(description, -1);
    bool is_supine = g_regex_match_simple("supi|\\bsup\\b", text, G_REGEX_CASELESS, 0);
    bool is_prone = g_regex_match_simple("pron|\\bprne?\\b", text, G_REGEX_CASELESS, 0);
    return is_supine == is_prone ? CTC_POSITION_UNKNOWN : is_supine ? CTC_POSITION_SUPINE : CTC_POSITION_PRONE;
}

/* If several series all have the same Patient Position, it may not have been changed when the patient was turned. Their
 * descriptions then take precedence. */
static void correct_positions(const GPtrArray *all_series)
{
    const CtcLabeledSeries *first = all_series->len > 1 ? all_series->pdata[0] : nullptr;
    for (guint i = 1; i < all_series->len; i++)
        if (((const CtcLabeledSeries *)all_series->pdata[i])->position != first->position)
            return;
    for (guint i = 0; first != nullptr && i < all_series->len; i++) {
        CtcLabeledSeries *series = all_series->pdata[i];
        CtcPosition described_position = read_described_position(series->stack);
        if (described_position != CTC_POSITION_UNKNOWN)
            series->position = described_position;
    }
}

CtcStudyLabels *ctc_study_labels_new(const CtcStudy *dicom_study)
{
    CtcStudyLabels *study = g_new(CtcStudyLabels, 1);
    *study = (CtcStudyLabels){.dicom_study = dicom_study,
                              .series = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_labeled_series_free),
                              .labels = g_ptr_array_new()};
    for (guint i = 0; i < dicom_study->stacks->len; i++) {
        const CtcStack *stack = dicom_study->stacks->pdata[i];
        if (g_error_matches(stack->error, CTC_ERROR, CTC_ERROR_NOT_CTC))
            continue;
        if (study->patient_id == nullptr && stack->slices->len > 0)
            study->patient_id = ctc_stack_read_patient_id(stack);
        CtcLabeledSeries *series = g_new(CtcLabeledSeries, 1);
        *series = (CtcLabeledSeries){.stack = stack,
                                     .position = stack->slices->len > 0 ? ctc_stack_get_slice(stack, 0)->position
                                                                        : CTC_POSITION_UNKNOWN,
                                     .ground_truths = g_array_new(false, false, sizeof(CtcGroundTruth))};
        g_ptr_array_add(study->series, series);
    }
    correct_positions(study->series);
    return study;
}

void ctc_study_labels_free(CtcStudyLabels *study)
{
    g_free(study->patient_id);
    g_ptr_array_unref(study->series);
    g_ptr_array_unref(study->labels);
    g_free(study);
}

static bool matches_series_uid(const CtcLabeledSeries *series, const CtcLabel *label)
{
    return label->series_uid == nullptr || strcmp(label->series_uid, series->stack->series_uid.text) == 0;
}

/* A UID takes precedence over the Patient ID, which spreadsheets reformat and anonymization changes. */
bool ctc_study_labels_match_label(const CtcStudyLabels *study, const CtcLabel *label)
{
    if (label->series_uid != nullptr) {
        for (guint i = 0; i < study->series->len; i++)
            if (matches_series_uid(study->series->pdata[i], label))
                return true;
        return false;
    }
    return study->series->len > 0 &&
           (label->study_uid != nullptr ? strcmp(label->study_uid, study->dicom_study->uid.text) == 0
                                        : g_strcmp0(label->patient_id, study->patient_id) == 0);
}

bool ctc_labeled_series_match_label(const CtcLabeledSeries *series, const CtcLabel *label)
{
    return matches_series_uid(series, label) &&
           (label->position == CTC_POSITION_UNKNOWN || label->position == series->position);
}

CtcLabeledSeries *ctc_study_labels_find_series(const CtcStudyLabels *study, const CtcLabel *label)
{
    CtcLabeledSeries *uid_match = nullptr, *full_match = nullptr;
    int uid_match_count = 0, full_match_count = 0;
    for (guint i = 0; i < study->series->len; i++) {
        CtcLabeledSeries *series = study->series->pdata[i];
        if (matches_series_uid(series, label)) {
            uid_match = series;
            uid_match_count++;
        }
        if (ctc_labeled_series_match_label(series, label)) {
            full_match = series;
            full_match_count++;
        }
    }
    if (uid_match_count == 1 && label->series_uid != nullptr)
        return uid_match;
    return full_match_count == 1 ? full_match : nullptr;
}
