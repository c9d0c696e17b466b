#include "Engine/Training/study_ground_truth.h"

#include "Engine/Training/listed_slices.h"

typedef struct {
    const CtcStudyLabels *study;
    const CtcLabel *first_label; /* of all studies */
    CtcLabeledDataset *dataset;
    GHashTable *lesion_ids; /* from lesion name to lesion_id */
    int unnamed_unlocated_count;
} Builder;

static const CtcLabel *get_label(const Builder *builder, guint index)
{
    return builder->study->labels->pdata[index];
}

static bool has_location(const CtcLabel *label)
{
    return label->has_point || label->has_slice;
}

/* Returns why @label and @other cannot both be true, or nullptr. An empty mask says nothing about other series. */
static const char *find_conflict(const CtcLabel *label, const CtcLabel *other)
{
    bool is_lesion = label->kind == CTC_LABEL_LESION;
    const CtcLabel *negative = is_lesion ? other : label, *lesion = is_lesion ? label : other;
    if (negative->kind == CTC_LABEL_NEGATIVE && negative->mask_path == nullptr && lesion->kind == CTC_LABEL_LESION)
        return "the study is labelled both Negative and with a lesion";
    /* The lesions of one row of a TCIA table share its array of slices. */
    if (is_lesion && other->kind == CTC_LABEL_LESION && label->listed_slices != other->listed_slices)
        return "the patient's lesions are listed twice";
    return nullptr;
}

/* Reports the first conflict between two labels. Returns false if there is one. */
static bool check_no_conflict(const Builder *builder)
{
    const CtcLabel *first_lesion = nullptr, *first_negative = nullptr;
    for (guint i = 0; i < builder->study->labels->len; i++) {
        const CtcLabel *label = get_label(builder, i), *others[] = {first_lesion, first_negative};
        for (size_t k = 0; k < G_N_ELEMENTS(others); k++) {
            const char *conflict = others[k] == nullptr ? nullptr : find_conflict(label, others[k]);
            if (conflict == nullptr)
                continue;
            g_autofree char *other_source = ctc_label_format_source(others[k]->file_path, others[k]->row_number);
            ctc_labeled_dataset_add_issue(builder->dataset, label, true, "%s, here and in %s", conflict, other_source);
            return false;
        }
        if (first_lesion == nullptr && label->kind == CTC_LABEL_LESION)
            first_lesion = label;
        if (first_negative == nullptr && label->kind == CTC_LABEL_NEGATIVE && label->mask_path == nullptr)
            first_negative = label;
    }
    return true;
}

/* Returns the position, from 1, of the lesion's first label among all labels, negated if the lesion has no name. */
static int assign_lesion_id(Builder *builder, const CtcLabel *label)
{
    int number = (int)(label - builder->first_label) + 1;
    if (label->lesion_name == nullptr)
        return -number;
    if (!g_hash_table_contains(builder->lesion_ids, label->lesion_name))
        g_hash_table_insert(builder->lesion_ids, label->lesion_name, GINT_TO_POINTER(number));
    return GPOINTER_TO_INT(g_hash_table_lookup(builder->lesion_ids, label->lesion_name));
}

static CtcGroundTruth create_ground_truth(Builder *builder, const CtcLabel *label)
{
    return (CtcGroundTruth){
        .role = label->kind == CTC_LABEL_REJECTED    ? CTC_GROUND_TRUTH_REJECTED
                : label->kind == CTC_LABEL_UNDECIDED ? CTC_GROUND_TRUTH_UNDECIDED
                : label->has_point                   ? CTC_GROUND_TRUTH_LESION
                : label->has_slice                   ? CTC_GROUND_TRUTH_LESION_IN_SLICE
                                                     : CTC_GROUND_TRUTH_LESION_IN_SEGMENT,
        .uses_listed_slices = label->listed_slices != nullptr,
        .properties = {.diameter_mm = label->diameter_mm, .height_mm = label->height_mm, .segment = label->segment},
        .has_morphology = label->has_morphology,
        .morphology = label->morphology,
        .histology = label->histology,
        .lesion_id = label->kind == CTC_LABEL_LESION ? assign_lesion_id(builder, label) : 0,
    };
}

static bool contains_lesion(const CtcLabeledSeries *series, int lesion_id)
{
    for (guint i = 0; i < series->ground_truths->len && lesion_id != 0; i++)
        if (g_array_index(series->ground_truths, CtcGroundTruth, i).lesion_id == lesion_id)
            return true;
    return false;
}

static bool contains_point(const CtcStack *stack, CtcVec3 point_mm)
{
    CtcVec3 voxel = ctc_grid_locate_point(&stack->grid, point_mm);
    return ctc_grid_contains_voxel(&stack->grid, (int)lroundf(voxel.x), (int)lroundf(voxel.y), (int)lroundf(voxel.z));
}

/* Returns nullptr on success, and otherwise how @label contradicts the study. The location in an unreadable series is
 * not validated, because its lesions count as missed. */
static const char *add_located_label(Builder *builder, const CtcLabel *label)
{
    CtcLabeledSeries *series = ctc_study_labels_find_series(builder->study, label);
    if (series == nullptr)
        return "the label does not identify exactly one CT series of the study: give SeriesInstanceUID or Position";
    CtcVec3 center_mm = label->point_mm;
    bool is_readable = series->stack->error == nullptr;
    if (is_readable && label->has_point && !contains_point(series->stack, center_mm))
        return label->mask_path != nullptr
                   ? "the mask's lesion is outside the series"
                   : "the point is outside the series: X, Y and Z are patient (LPS) millimetres";
    if (is_readable && !label->has_point && !ctc_stack_locate_slice_number(series->stack, label->slice, &center_mm))
        return "the series has no slice of that number, or several";
    CtcGroundTruth ground_truth = create_ground_truth(builder, label);
    if (contains_lesion(series, ground_truth.lesion_id))
        return "an earlier row already locates this Lesion in this series";
    ctc_ground_truth_set_center(&ground_truth, center_mm);
    g_array_append_val(series->ground_truths, ground_truth);
    return nullptr;
}

static int count_role(const CtcLabeledSeries *series, CtcGroundTruthRole role)
{
    int count = 0;
    for (guint i = 0; i < series->ground_truths->len; i++)
        count += g_array_index(series->ground_truths, CtcGroundTruth, i).role == role;
    return count;
}

/* Adds @label to each series that it may refer to and that does not locate the lesion. The study has @lesion_count
 * lesions; with as many listed slices, each has one. */
static void add_unlocated_lesion(Builder *builder, const CtcLabel *label, int lesion_count)
{
    const CtcLabeledSeries *only_series = ctc_study_labels_find_series(builder->study, label);
    const CtcGroundTruth common = create_ground_truth(builder, label);
    bool is_used = false;
    for (guint i = 0; i < builder->study->series->len; i++) {
        CtcLabeledSeries *series = builder->study->series->pdata[i];
        CtcGroundTruth ground_truth = common;
        bool has_slice = count_role(series, CTC_GROUND_TRUTH_LISTED_SLICE) >= lesion_count;
        if (has_slice)
            ground_truth.role = CTC_GROUND_TRUTH_LESION_IN_SLICE;
        if ((series != only_series && !ctc_labeled_series_match_label(series, label)) ||
            (!has_slice && label->segment == CTC_SEGMENT_UNKNOWN))
            continue;
        is_used = true;
        if (!contains_lesion(series, ground_truth.lesion_id))
            g_array_append_val(series->ground_truths, ground_truth);
    }
    builder->unnamed_unlocated_count += label->lesion_name == nullptr;
    if (!is_used)
        ctc_labeled_dataset_add_issue(builder->dataset, label, false, "a lesion is not counted: %s",
                                      label->segment == CTC_SEGMENT_UNKNOWN ? "it has no point, slice or segment"
                                                                            : "the study has no such series");
}

static void add_unlocated_lesions(Builder *builder)
{
    g_autoptr(GPtrArray) lesions = g_ptr_array_new();
    float max_diameter_mm = 0;
    for (guint i = 0; i < builder->study->labels->len; i++) {
        const CtcLabel *label = get_label(builder, i);
        if (label->kind != CTC_LABEL_LESION || has_location(label))
            continue;
        g_ptr_array_add(lesions, (void *)label);
        max_diameter_mm = ctc_max(max_diameter_mm, label->diameter_mm);
    }
    for (guint i = 0; i < lesions->len; i++) {
        const CtcLabel *label = lesions->pdata[i];
        if (i == 0 && label->listed_slices != nullptr)
            ctc_study_labels_add_listed_slices(builder->study, label, max_diameter_mm, builder->dataset);
        add_unlocated_lesion(builder, label, (int)lesions->len);
    }
}

static int count_located_lesions(const CtcLabeledSeries *series, bool has_name)
{
    int count = 0;
    for (guint i = 0; i < series->ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(series->ground_truths, CtcGroundTruth, i);
        count += ground_truth->role != CTC_GROUND_TRUTH_LESION_IN_SEGMENT &&
                 (has_name ? ground_truth->lesion_id > 0 : ground_truth->lesion_id < 0);
    }
    return count;
}

/* Every lesion of a study is present in all its series, so a series is fully labeled only if it locates each one. */
static void set_completeness(const Builder *builder)
{
    bool is_listed = false, is_partial = false;
    for (guint i = 0; i < builder->study->labels->len; i++) {
        CtcLabelKind kind = get_label(builder, i)->kind;
        is_listed |= kind == CTC_LABEL_LESION || kind == CTC_LABEL_NEGATIVE;
        is_partial |= kind == CTC_LABEL_PARTIAL;
    }
    const GPtrArray *all_series = builder->study->series;
    int max_unnamed_count = 0;
    for (guint i = 0; i < all_series->len; i++)
        max_unnamed_count = MAX(max_unnamed_count, count_located_lesions(all_series->pdata[i], false));
    for (guint i = 0; i < all_series->len; i++) {
        CtcLabeledSeries *series = all_series->pdata[i];
        series->fully_labeled =
            is_listed && !is_partial &&
            count_located_lesions(series, true) == (int)g_hash_table_size(builder->lesion_ids) &&
            count_located_lesions(series, false) == max_unnamed_count + builder->unnamed_unlocated_count;
    }
}

bool ctc_study_labels_build_ground_truth(const CtcStudyLabels *study, const GArray *all_labels,
                                         CtcLabeledDataset *dataset)
{
    g_autoptr(GHashTable) lesion_ids = g_hash_table_new(g_str_hash, g_str_equal);
    Builder builder = {study, &g_array_index(all_labels, CtcLabel, 0), dataset, lesion_ids, 0};
    bool is_consistent = check_no_conflict(&builder);
    for (guint i = 0; i < study->labels->len; i++) {
        const CtcLabel *label = get_label(&builder, i);
        if (label->issue != nullptr)
            ctc_labeled_dataset_add_issue(dataset, label, label->excludes_study, "%s", label->issue);
        const char *contradiction =
            has_location(label) && label->kind != CTC_LABEL_PARTIAL ? add_located_label(&builder, label) : nullptr;
        if (contradiction != nullptr)
            ctc_labeled_dataset_add_issue(dataset, label, true, "%s", contradiction);
        is_consistent &= contradiction == nullptr && !label->excludes_study;
    }
    if (!is_consistent)
        return false;
    add_unlocated_lesions(&builder);
    set_completeness(&builder);
    return true;
}
