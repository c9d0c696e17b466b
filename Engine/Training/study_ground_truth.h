/* Converts the labels of a study to the ground truth of its series. */
#pragma once

#include "Engine/Training/study_labels.h"

G_BEGIN_DECLS

/**
 * Sets the ground truths and `fully_labeled` of each series of @study. Its labels are elements of @all_labels, whose
 * indices become lesion IDs. Reports each label that contradicts the images or another label to @dataset, and returns
 * false if there is one.
 */
[[nodiscard]] bool ctc_study_labels_build_ground_truth(const CtcStudyLabels *study, const GArray *all_labels,
                                                       CtcLabeledDataset *dataset);

G_END_DECLS
