#include "Engine/Training/candidate_selection.h"

#include "Engine/Detection/prediction.h"
#include "Engine/Training/lesion_match.h"

/* A lesion can be hidden in one position. Far below the threshold, a candidate that fits is more often normal wall. */
constexpr float MIN_SCORE_FRACTION = 0.02f;
/* A candidate with this fraction of the selected one's weight may be the lesion instead, so it is not a negative. */
constexpr float UNDECIDED_WEIGHT_FRACTION = 0.2f;

typedef struct {
    CtcCase *scan_case;
    GArray *detections; /* CtcDetection that have not been selected */
    GHashTable *used_slices;
} Selection;

typedef struct {
    CtcGroundTruth *lesion;
    guint detection_index;
    const CtcGroundTruth *listed_slice;
    float weight;
} Pair;

static bool needs_point(const CtcGroundTruth *ground_truth)
{
    return ground_truth->role == CTC_GROUND_TRUTH_LESION_IN_SLICE && ground_truth->properties.diameter_mm > 0;
}

static bool is_in_any_slab(const CtcCase *scan_case, CtcVec3 point_mm)
{
    for (guint i = 0; i < scan_case->ground_truths->len; i++)
        if (ctc_ground_truth_slab_contains_point(&g_array_index(scan_case->ground_truths, CtcGroundTruth, i), point_mm))
            return true;
    return false;
}

/* The second stage is skipped, since the lesions that it rejects are those from which a model has most to learn. */
static GArray *score_slab_candidates(const CtcCase *scan_case, const CtcModel *model)
{
    g_autoptr(GArray) samples = ctc_case_copy_samples(scan_case);
    g_autoptr(GArray) indices = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < (int)samples->len; i++)
        if (is_in_any_slab(scan_case, g_array_index(samples, CtcSample, i).center_mm))
            g_array_append_val(indices, i);
    GArray *detections = ctc_model_predict_subset(model, samples, indices, CTC_CLASSIFIER_FUSED);
    for (guint i = detections->len; i-- > 0;)
        if (g_array_index(detections, CtcDetection, i).score < MIN_SCORE_FRACTION * ctc_model_get_threshold(model))
            g_array_remove_index(detections, i);
    return detections;
}

static Pair create_pair(const Selection *selection, CtcGroundTruth *lesion, guint detection_index)
{
    const CtcDetection *detection = &g_array_index(selection->detections, CtcDetection, detection_index);
    CtcLesionMatch match = ctc_case_match_lesion(selection->scan_case, lesion, detection, selection->used_slices);
    return (Pair){lesion, detection_index, match.listed_slice, detection->score * expf(-match.mismatch / 2)};
}

/* The result has no lesion if no candidate fits any. */
static Pair find_best_pair(const Selection *selection)
{
    Pair best = {};
    for (guint i = 0; i < selection->scan_case->ground_truths->len; i++) {
        CtcGroundTruth *lesion = &g_array_index(selection->scan_case->ground_truths, CtcGroundTruth, i);
        for (guint k = 0; needs_point(lesion) && k < selection->detections->len; k++) {
            Pair pair = create_pair(selection, lesion, k);
            if (pair.weight > best.weight)
                best = pair;
        }
    }
    return best;
}

/* Locates the lesion of @pair, and appends a CtcGroundTruth for each of its other probable candidates to @undecided. */
static void apply_pair(const Selection *selection, Pair pair, GArray *undecided)
{
    for (guint i = 0; i < selection->detections->len; i++) {
        if (i == pair.detection_index ||
            create_pair(selection, pair.lesion, i).weight < UNDECIDED_WEIGHT_FRACTION * pair.weight)
            continue;
        const CtcDetection *detection = &g_array_index(selection->detections, CtcDetection, i);
        CtcGroundTruth alternative = {.role = CTC_GROUND_TRUTH_UNDECIDED,
                                      .properties.diameter_mm = detection->diameter_mm};
        ctc_ground_truth_set_center(&alternative, detection->center_mm);
        g_array_append_val(undecided, alternative);
    }
    pair.lesion->role = CTC_GROUND_TRUTH_LESION;
    ctc_ground_truth_set_center(pair.lesion,
                                g_array_index(selection->detections, CtcDetection, pair.detection_index).center_mm);
    g_hash_table_add(selection->used_slices, (void *)pair.listed_slice);
    g_array_remove_index(selection->detections, pair.detection_index);
}

CtcSelectionCounts ctc_case_select_slice_candidates(CtcCase *scan_case, const CtcModel *prior_model)
{
    GArray *ground_truths = scan_case->ground_truths;
    CtcSelectionCounts counts = {};
    for (guint i = 0; i < ground_truths->len; i++)
        counts.lesion_count += needs_point(&g_array_index(ground_truths, CtcGroundTruth, i));
    if (counts.lesion_count == 0 || !scan_case->analyzed)
        return counts;
    g_autoptr(GArray) detections = score_slab_candidates(scan_case, prior_model);
    g_autoptr(GHashTable) used_slices = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GArray) undecided = g_array_new(false, false, sizeof(CtcGroundTruth));
    const Selection selection = {scan_case, detections, used_slices};
    for (Pair pair = find_best_pair(&selection); pair.lesion != nullptr; pair = find_best_pair(&selection)) {
        apply_pair(&selection, pair, undecided);
        counts.located_count++;
    }
    /* The slabs of the remaining slices stay excluded from the negatives. */
    for (guint i = ground_truths->len; i-- > 0;)
        if (g_hash_table_contains(used_slices, &g_array_index(ground_truths, CtcGroundTruth, i)))
            g_array_remove_index(ground_truths, i);
    g_array_append_vals(ground_truths, undecided->data, undecided->len);
    return counts;
}
