/* Accumulates the labels of one study, and converts them to the ground truth of its series. */
#pragma once

#include "Engine/Labels/labels.h"
#include "Engine/Training/labeled_dataset.h"

G_BEGIN_DECLS

typedef struct {
    const CtcStudy *dicom_study;
    char *patient_id;
    GPtrArray *series; /* CtcLabeledSeries, one for each CT series */
    GPtrArray *labels; /* CtcLabel, in the order of the files; borrowed from one array */
} CtcStudyLabels;

/** Returns the new, still unlabeled state of @dicom_study. Free it with ctc_study_labels_free(). */
[[nodiscard]] CtcStudyLabels *ctc_study_labels_new(const CtcStudy *dicom_study);
void ctc_study_labels_free(CtcStudyLabels *study);

/** Returns true if @label names @study, or one of its series. */
bool ctc_study_labels_match_label(const CtcStudyLabels *study, const CtcLabel *label);

/** Returns true if the series UID and the position of @label, where it has them, are those of @series. */
bool ctc_labeled_series_match_label(const CtcLabeledSeries *series, const CtcLabel *label);

/**
 * Returns the only series of @study that @label can refer to, or nullptr. The position in the DICOM header is sometimes
 * wrong, so it is not checked where the series UID suffices.
 */
CtcLabeledSeries *ctc_study_labels_find_series(const CtcStudyLabels *study, const CtcLabel *label);

G_END_DECLS
