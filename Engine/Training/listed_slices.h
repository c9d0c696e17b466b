/* The slices that a table lists for a patient, without saying which lesion each shows. */
#pragma once

#include "Engine/Training/study_labels.h"

G_BEGIN_DECLS

/** Sets @center_mm to the center of the slice of @stack with @number. Returns false if there is none, or several. */
[[nodiscard]] bool ctc_stack_locate_slice_number(const CtcStack *stack, int number, CtcVec3 *center_mm);

/**
 * Adds the listed slices of @label to the ground truths of the series of @study in their position. They get
 * @diameter_mm, which should be that of the largest lesion. Slices that cannot be located are reported to @dataset.
 */
void ctc_study_labels_add_listed_slices(const CtcStudyLabels *study, const CtcLabel *label, float diameter_mm,
                                        CtcLabeledDataset *dataset);

/**
 * If @scan_case has fewer listed slices than lesions, decides which lesions have one: for each slice, the largest
 * lesion whose segment passes through it. That depends on the anatomy alone, never on what a model has marked.
 */
void ctc_case_assign_listed_slices(CtcCase *scan_case);

G_END_DECLS
