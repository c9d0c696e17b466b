#include "Engine/Training/labeled_dataset.h"

#include "Engine/Training/study_ground_truth.h"

void ctc_labeled_series_free(CtcLabeledSeries *series)
{
    g_free(series->patient_id);
    g_array_unref(series->ground_truths);
    g_free(series);
}

char *ctc_label_format_source(const char *file_path, int row_number)
{
    g_autofree char *name = g_filename_display_name(file_path != nullptr ? file_path : "");
    return row_number == 0 ? g_steal_pointer(&name)
                           : g_strdup_printf("%s%srow %d", name, file_path != nullptr ? ", " : "", row_number);
}

char *ctc_label_issue_format(const CtcLabelIssue *issue)
{
    g_autofree char *source = ctc_label_format_source(issue->file_path, issue->row_number);
    return g_strdup_printf("%s: %s%s", source, issue->message, issue->excludes_study ? ". The study is excluded" : "");
}

static void label_issue_clear(void *issue)
{
    g_free(((CtcLabelIssue *)issue)->message);
}

void ctc_labeled_dataset_add_issue(CtcLabeledDataset *dataset, const CtcLabel *label, bool excludes_study,
                                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const CtcLabelIssue *last =
        dataset->issues->len == 0 ? nullptr : &g_array_index(dataset->issues, CtcLabelIssue, dataset->issues->len - 1);
    CtcLabelIssue issue = {label->file_path, label->row_number, g_utf8_make_valid(message, -1), excludes_study};
    /* One row can give several labels. */
    if (last != nullptr && last->file_path == issue.file_path && last->row_number == issue.row_number &&
        g_str_equal(last->message, issue.message))
        label_issue_clear(&issue);
    else
        g_array_append_val(dataset->issues, issue);
}

/* Adds @label to the study that it names. If it names several, they are added to @ambiguous_studies. */
static void add_label_to_study(CtcLabeledDataset *dataset, const GPtrArray *studies, const CtcLabel *label,
                               GHashTable *ambiguous_studies)
{
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (guint i = 0; i < studies->len; i++)
        if (ctc_study_labels_match_label(studies->pdata[i], label))
            g_ptr_array_add(matches, studies->pdata[i]);
    if (matches->len == 1) {
        g_ptr_array_add(((CtcStudyLabels *)matches->pdata[0])->labels, (void *)label);
    } else if (matches->len > 1) {
        ctc_labeled_dataset_add_issue(dataset, label, true,
                                      "the patient has several CT studies: give StudyInstanceUID, or only one study");
        for (guint i = 0; i < matches->len; i++)
            g_hash_table_add(ambiguous_studies, matches->pdata[i]);
    } else if (dataset->unused_label_count++ == 0) {
        dataset->first_unused_source = ctc_label_format_source(label->file_path, label->row_number);
    }
}

static void move_series_to_dataset(CtcLabeledDataset *dataset, const CtcStudyLabels *study)
{
    bool anonymous = study->patient_id == nullptr || *study->patient_id == '\0';
    while (study->series->len > 0) {
        CtcLabeledSeries *series = g_ptr_array_steal_index(study->series, 0);
        series->patient_id = g_strdup(anonymous ? study->dicom_study->uid.text : study->patient_id);
        g_ptr_array_add(dataset->series, series);
    }
}

CtcLabeledDataset *ctc_labeled_dataset_new(const CtcCatalog *catalog, const GArray *labels)
{
    CtcLabeledDataset *dataset = g_new(CtcLabeledDataset, 1);
    *dataset = (CtcLabeledDataset){.series = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_labeled_series_free),
                                   .issues = g_array_new(false, false, sizeof(CtcLabelIssue))};
    g_array_set_clear_func(dataset->issues, label_issue_clear);
    g_autoptr(GPtrArray) studies = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_study_labels_free);
    for (guint i = 0; i < catalog->studies->len; i++)
        g_ptr_array_add(studies, ctc_study_labels_new(catalog->studies->pdata[i]));
    g_autoptr(GHashTable) ambiguous_studies = g_hash_table_new(nullptr, nullptr);
    for (guint i = 0; i < labels->len; i++)
        add_label_to_study(dataset, studies, &g_array_index(labels, CtcLabel, i), ambiguous_studies);
    for (guint i = 0; i < studies->len; i++) {
        const CtcStudyLabels *study = studies->pdata[i];
        bool is_ambiguous = g_hash_table_contains(ambiguous_studies, study);
        if (!is_ambiguous && study->labels->len == 0)
            dataset->unlabeled_study_count++;
        else if (!is_ambiguous && ctc_study_labels_build_ground_truth(study, labels, dataset))
            move_series_to_dataset(dataset, study);
        else
            dataset->excluded_study_count++;
    }
    return dataset;
}

void ctc_labeled_dataset_free(CtcLabeledDataset *dataset)
{
    g_ptr_array_unref(dataset->series);
    g_array_unref(dataset->issues);
    g_free(dataset->first_unused_source);
    g_free(dataset);
}
