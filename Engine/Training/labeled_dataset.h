/* Associates labels with the series that they refer to. */
#pragma once

#include "Engine/Dicom/catalog.h"
#include "Engine/Labels/labels.h"
#include "Engine/Training/case.h"

G_BEGIN_DECLS

/* One CT series of a labeled study. */
typedef struct {
    const CtcStack *stack;
    CtcPosition position;
    char *patient_id;      /* the study's UID if the images have none */
    GArray *ground_truths; /* CtcGroundTruth */
    bool fully_labeled;    /* ground_truths contains every lesion of the series */
} CtcLabeledSeries;

void ctc_labeled_series_free(CtcLabeledSeries *series);

/** A label that contradicts the images or another label, or a part of one that is ignored. */
typedef struct {
    const char *file_path; /* borrowed from the label */
    int row_number;        /* 0 if the file is not a table */
    char *message;
    bool excludes_study;
} CtcLabelIssue;

typedef struct {
    GPtrArray *series; /* CtcLabeledSeries */
    GArray *issues;    /* CtcLabelIssue */
    int unlabeled_study_count, excluded_study_count;
    int unused_label_count;    /* labels that name no study in the catalog */
    char *first_unused_source; /* the file and row of the first of them */
} CtcLabeledDataset;

/**
 * Associates @labels, an array of CtcLabel, with the series of @catalog. A study is excluded, with an issue, if one of
 * its labels is ambiguous or contradictory. Returns a dataset that points into @catalog; the caller frees it.
 */
[[nodiscard]] CtcLabeledDataset *ctc_labeled_dataset_new(const CtcCatalog *catalog, const GArray *labels);
void ctc_labeled_dataset_free(CtcLabeledDataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcLabeledDataset, ctc_labeled_dataset_free)

/** Records an issue of @label in @dataset, with the printf-style message @format. */
void ctc_labeled_dataset_add_issue(CtcLabeledDataset *dataset, const CtcLabel *label, bool excludes_study,
                                   const char *format, ...) G_GNUC_PRINTF(4, 5);

/** Returns @issue as one line, which the caller frees. */
[[nodiscard]] char *ctc_label_issue_format(const CtcLabelIssue *issue);

/** Returns text such as "labels.csv, row 3", without a nullptr @file_path or a @row_number of 0. The caller frees it.
 */
[[nodiscard]] char *ctc_label_format_source(const char *file_path, int row_number);

/** The prefix of the Patient ID of a copy with implants, so that no archive stores it under the real patient. */
constexpr char CTC_IMPLANTED_ID_PREFIX[] = "SYN-";

/** Returns the Patient ID of the first image of @stack, or "" if there is none. The caller frees it. */
[[nodiscard]] char *ctc_stack_read_patient_id(const CtcStack *stack);

G_END_DECLS
