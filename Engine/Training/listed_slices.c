#include "Engine/Training/listed_slices.h"

/* Reconstructions of one acquisition agree on a slice number if they place it within this distance. */
constexpr float MAX_SLICE_DISAGREEMENT_MM = 2.5f;
/* A segment passes through a slice if it has a candidate within this distance. */
constexpr float SEGMENT_SLAB_MM = 10;

bool ctc_stack_locate_slice_number(const CtcStack *stack, int number, CtcVec3 *center_mm)
{
    int match_count = 0;
    for (guint i = 0; i < stack->slices->len; i++) {
        const CtcSlice *slice = ctc_stack_get_slice(stack, (int)i);
        if ((slice->frame > 0 ? slice->frame : slice->instance_number) != number)
            continue;
        *center_mm = ctc_slice_get_point(slice, slice->columns / 2.0f, slice->rows / 2.0f);
        match_count++;
    }
    return match_count == 1;
}

/* Returns nullptr on success, and otherwise the reason why @listed cannot be located. */
static const char *add_listed_slice(const CtcStudyLabels *study, CtcListedSlice listed, float diameter_mm)
{
    g_autoptr(GPtrArray) matching_series = g_ptr_array_new();
    float min_z_mm = INFINITY, max_z_mm = -INFINITY;
    bool has_position = false;
    CtcVec3 center_mm = {};
    for (guint i = 0; i < study->series->len; i++) {
        CtcLabeledSeries *series = study->series->pdata[i];
        has_position |= series->position == listed.position;
        if (series->position != listed.position ||
            !ctc_stack_locate_slice_number(series->stack, listed.number, &center_mm))
            continue;
        g_ptr_array_add(matching_series, series);
        min_z_mm = ctc_min(min_z_mm, center_mm.z);
        max_z_mm = ctc_max(max_z_mm, center_mm.z);
    }
    if (matching_series->len == 0)
        return has_position ? "no series in that position has exactly one slice of that number"
                            : "the study has no series in that position";
    if (max_z_mm - min_z_mm > MAX_SLICE_DISAGREEMENT_MM)
        return "several series in that position have it, at different locations";
    center_mm.z = (min_z_mm + max_z_mm) / 2;
    CtcGroundTruth ground_truth = {.role = CTC_GROUND_TRUTH_LISTED_SLICE, .properties.diameter_mm = diameter_mm};
    ctc_ground_truth_set_center(&ground_truth, center_mm);
    for (guint i = 0; i < matching_series->len; i++)
        g_array_append_val(((CtcLabeledSeries *)matching_series->pdata[i])->ground_truths, ground_truth);
    return nullptr;
}

void ctc_study_labels_add_listed_slices(const CtcStudyLabels *study, const CtcLabel *label, float diameter_mm,
                                        CtcLabeledDataset *dataset)
{
    for (guint i = 0; i < label->listed_slices->len; i++) {
        CtcListedSlice listed = g_array_index(label->listed_slices, CtcListedSlice, i);
        const char *reason = add_listed_slice(study, listed, diameter_mm);
        if (reason != nullptr)
            ctc_labeled_dataset_add_issue(dataset, label, false, "%s slice %d is ignored: %s",
                                          ctc_position_get_name(listed.position), listed.number, reason);
    }
}

/* Returns 0 if @segment passes through @slice, 1 if an adjacent or unidentified one does, and otherwise 2. */
static int compute_segment_distance(const CtcCase *scan_case, const CtcGroundTruth *slice, CtcSegment segment)
{
    size_t count = 0;
    const CtcSample *samples = ctc_case_get_samples(scan_case, &count);
    int distance = 2;
    for (size_t i = 0; i < count; i++)
        if (ctc_ground_truth_compute_distance_mm(slice, samples[i].center_mm) <= SEGMENT_SLAB_MM)
            distance = MIN(distance, samples[i].location.segment == CTC_SEGMENT_UNKNOWN
                                         ? 1
                                         : abs((int)samples[i].location.segment - (int)segment));
    return distance;
}

/* Returns the rank of @lesion as the one in @slice; a higher one is preferred. Colonoscopy is often off by one segment,
 * so the size class takes precedence over that. */
static float rank_lesion(const CtcCase *scan_case, const CtcGroundTruth *slice, const CtcGroundTruth *lesion)
{
    float diameter_mm = lesion->properties.diameter_mm;
    int distance = compute_segment_distance(scan_case, slice, lesion->properties.segment);
    int size_class = diameter_mm >= CTC_LARGE_IMPLANT_MIN_MM      ? 3
                     : diameter_mm >= CTC_EVALUATED_LESION_MIN_MM ? 2
                                                                  : diameter_mm == 0;
    return (float)((distance <= 1) << 3 | size_class << 1 | (distance == 0)) + diameter_mm / (diameter_mm + 1);
}

void ctc_case_assign_listed_slices(CtcCase *scan_case)
{
    GArray *ground_truths = scan_case->ground_truths;
    for (guint i = 0; i < ground_truths->len; i++) {
        const CtcGroundTruth *slice = &g_array_index(ground_truths, CtcGroundTruth, i);
        CtcGroundTruth *best = nullptr;
        for (guint k = 0; slice->role == CTC_GROUND_TRUTH_LISTED_SLICE && k < ground_truths->len; k++) {
            CtcGroundTruth *lesion = &g_array_index(ground_truths, CtcGroundTruth, k);
            if (lesion->role == CTC_GROUND_TRUTH_LESION_IN_SEGMENT &&
                (best == nullptr || rank_lesion(scan_case, slice, lesion) > rank_lesion(scan_case, slice, best)))
                best = lesion;
        }
        if (best != nullptr)
            best->role = CTC_GROUND_TRUTH_LESION_IN_SLICE;
    }
}
