#include "Engine/Training/training_samples.h"

#include "Engine/Training/lesion_match.h"

/* A candidate within this distance of a lesion that it does not hit can be the lesion's edge or stalk. */
constexpr float AMBIGUOUS_MARGIN_MM = 3.0f;

static bool is_ambiguous(const CtcGroundTruth *ground_truth, const CtcSample *sample)
{
    if (ctc_ground_truth_slab_contains_point(ground_truth, sample->center_mm))
        return true;
    /* A large candidate can contain a lesion that is far from its center. */
    float radius_mm = ground_truth->properties.extent.radius_mm + ctc_max(AMBIGUOUS_MARGIN_MM, sample->diameter_mm / 4);
    return (ground_truth->role == CTC_GROUND_TRUTH_LESION || ground_truth->role == CTC_GROUND_TRUTH_UNDECIDED) &&
           ctc_vec3_get_distance(sample->center_mm, ground_truth->properties.extent.center_mm) < radius_mm;
}

/* Sets the class and the regression targets of @labeled_sample. Returns false if its class is unknown. */
static bool assign_class_label(const CtcCase *scan_case, CtcLabeledSample *labeled_sample)
{
    const CtcSample *sample = labeled_sample->sample;
    bool ambiguous = false, known_negative = scan_case->fully_labeled;
    float nearest_mm = INFINITY;
    for (guint i = 0; i < scan_case->ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(scan_case->ground_truths, CtcGroundTruth, i);
        bool hit =
            ctc_ground_truth_is_hit(ground_truth, sample->center_mm, sample->diameter_mm, sample->location.segment);
        ambiguous |= is_ambiguous(ground_truth, sample);
        known_negative |=
            hit && (ground_truth->role == CTC_GROUND_TRUTH_DECOY || ground_truth->role == CTC_GROUND_TRUTH_REJECTED);
        labeled_sample->synthetic |=
            ground_truth->role == CTC_GROUND_TRUTH_DECOY &&
            ctc_vec3_get_distance(sample->center_mm, ground_truth->properties.extent.center_mm) <
                ground_truth->properties.extent.radius_mm;
        if (!hit || ground_truth->role != CTC_GROUND_TRUTH_LESION ||
            ctc_ground_truth_compute_distance_mm(ground_truth, sample->center_mm) >= nearest_mm)
            continue;
        nearest_mm = ctc_ground_truth_compute_distance_mm(ground_truth, sample->center_mm);
        labeled_sample->lesion_index = (int)i;
        labeled_sample->diameter_mm = ground_truth->properties.diameter_mm;
        labeled_sample->height_mm = ground_truth->properties.height_mm > 0 ? ground_truth->properties.height_mm : NAN;
        labeled_sample->morphology = ground_truth->morphology;
        labeled_sample->exact = ground_truth->synthetic;
    }
    return labeled_sample->lesion_index >= 0 || (known_negative && !ambiguous);
}

/* With fewer patients than folds, the folds are axial slabs. The same anatomy then stays in one fold in every round,
 * and approximately so in both positions. */
static int compute_slab_index(const CtcSample *sample, float min_z_mm, float max_z_mm)
{
    return (int)ctc_clamp(CTC_FOLD_COUNT * (sample->center_mm.z - min_z_mm) / ctc_max(max_z_mm - min_z_mm, 1), 0,
                          CTC_FOLD_COUNT - 1);
}

static void add_case_samples(GArray *labeled_samples, const CtcCase *scan_case, int series_id, int first_fold,
                             bool by_slab)
{
    size_t count = 0;
    const CtcSample *samples = ctc_case_get_samples(scan_case, &count);
    float min_z_mm = INFINITY, max_z_mm = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        min_z_mm = ctc_min(min_z_mm, samples[i].center_mm.z);
        max_z_mm = ctc_max(max_z_mm, samples[i].center_mm.z);
    }
    for (size_t i = 0; i < count; i++) {
        CtcLabeledSample labeled_sample = {
            .sample = samples + i,
            .series_id = series_id,
            .fold = (first_fold + (by_slab ? compute_slab_index(samples + i, min_z_mm, max_z_mm) : 0)) % CTC_FOLD_COUNT,
            .lesion_index = -1,
            .diameter_mm = NAN,
            .height_mm = NAN,
            .synthetic = scan_case->origin == CTC_CASE_PHANTOM};
        if (assign_class_label(scan_case, &labeled_sample))
            g_array_append_val(labeled_samples, labeled_sample);
    }
}

GArray *ctc_cases_build_training_samples(const GPtrArray *cases)
{
    g_autoptr(GHashTable) patient_indices = ctc_cases_index_patients(cases);
    GArray *labeled_samples = g_array_new(false, false, sizeof(CtcLabeledSample));
    for (guint i = 0; i < cases->len; i++) {
        const CtcCase *scan_case = cases->pdata[i];
        int first_fold =
            scan_case->origin == CTC_CASE_PHANTOM ? (int)i : ctc_case_get_patient_index(scan_case, patient_indices);
        add_case_samples(labeled_samples, scan_case, (int)i, first_fold,
                         g_hash_table_size(patient_indices) < CTC_FOLD_COUNT);
    }
    return labeled_samples;
}
