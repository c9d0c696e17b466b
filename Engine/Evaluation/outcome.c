#include "Engine/Evaluation/outcome.h"

#include "Engine/Training/lesion_match.h"

CtcOutcomes *ctc_outcomes_new(void)
{
    CtcOutcomes *outcomes = g_new(CtcOutcomes, 1);
    *outcomes = (CtcOutcomes){g_ptr_array_new(), g_array_new(false, false, sizeof(CtcLesionOutcome)),
                              g_array_new(false, false, sizeof(CtcFalsePositive))};
    return outcomes;
}

void ctc_outcomes_free(CtcOutcomes *outcomes)
{
    g_ptr_array_unref(outcomes->cases);
    g_array_unref(outcomes->lesions);
    g_array_unref(outcomes->false_positives);
    g_free(outcomes);
}

static bool is_detection_hit(const CtcCase *scan_case, const CtcDetection *detection,
                             const CtcGroundTruth *ground_truth)
{
    return !isinf(ctc_case_match_lesion(scan_case, ground_truth, detection, nullptr).mismatch);
}

static CtcLesionOutcome create_unmatched_outcome(const CtcCase *scan_case, const CtcGroundTruth *ground_truth)
{
    CtcLesionOutcome lesion = {.source_case = scan_case, .ground_truth = ground_truth};
    for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++)
        lesion.scores[classifier] = CTC_NO_SCORE;
    lesion.outcome = scan_case->analyzed ? CTC_DETECTION_NO_CANDIDATE : CTC_DETECTION_SERIES_NOT_ANALYZED;
    size_t count = 0;
    const CtcSample *samples = ctc_case_get_samples(scan_case, &count);
    for (size_t i = 0; i < count; i++) {
        const CtcDetection candidate = {
            .sample_index = (int)i, .center_mm = samples[i].center_mm, .diameter_mm = samples[i].diameter_mm};
        if (is_detection_hit(scan_case, &candidate, ground_truth))
            lesion.outcome = CTC_DETECTION_REJECTED_BY_CT_COMMITTEE;
    }
    return lesion;
}

/* Returns the best lesion from @first_index on that @classifier has not yet matched, or nullptr. A point takes
 * precedence over a slice, and a slice over a segment. The listed slice that it takes is added to @used_slices. */
static CtcLesionOutcome *match_lesion(GArray *lesions, guint first_index, const CtcDetection *detection,
                                      CtcClassifier classifier, GHashTable *used_slices)
{
    static_assert(CTC_GROUND_TRUTH_LESION < CTC_GROUND_TRUTH_LESION_IN_SLICE &&
                  CTC_GROUND_TRUTH_LESION_IN_SLICE < CTC_GROUND_TRUTH_LESION_IN_SEGMENT);
    CtcLesionOutcome *best = nullptr;
    CtcLesionMatch best_match = {};
    for (guint i = first_index; i < lesions->len; i++) {
        CtcLesionOutcome *lesion = &g_array_index(lesions, CtcLesionOutcome, i);
        CtcGroundTruthRole role = lesion->ground_truth->role;
        CtcLesionMatch match = ctc_case_match_lesion(lesion->source_case, lesion->ground_truth, detection, used_slices);
        if (lesion->scores[classifier] != CTC_NO_SCORE || isinf(match.mismatch))
            continue;
        if (best == nullptr || role < best->ground_truth->role ||
            (role == best->ground_truth->role && match.mismatch < best_match.mismatch)) {
            best = lesion;
            best_match = match;
        }
    }
    g_hash_table_add(used_slices, (void *)best_match.listed_slice);
    if (best != nullptr && classifier == CTC_CLASSIFIER_FUSED)
        best->listed_slice = best_match.listed_slice;
    return best;
}

static const CtcGroundTruth *find_hit(const CtcCase *scan_case, const CtcDetection *detection, CtcGroundTruthRole role)
{
    for (guint i = 0; i < scan_case->ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(scan_case->ground_truths, CtcGroundTruth, i);
        if (ground_truth->role == role && is_detection_hit(scan_case, detection, ground_truth))
            return ground_truth;
    }
    return nullptr;
}

void ctc_outcomes_add_case(CtcOutcomes *outcomes, const CtcCase *scan_case,
                           GArray *const detections[CTC_CLASSIFIER_COUNT], float threshold)
{
    g_ptr_array_add(outcomes->cases, (CtcCase *)scan_case);
    guint first_index = outcomes->lesions->len;
    for (guint i = 0; i < scan_case->ground_truths->len; i++) {
        const CtcGroundTruth *ground_truth = &g_array_index(scan_case->ground_truths, CtcGroundTruth, i);
        if (!ctc_ground_truth_is_lesion(ground_truth))
            continue;
        CtcLesionOutcome lesion = create_unmatched_outcome(scan_case, ground_truth);
        g_array_append_val(outcomes->lesions, lesion);
    }
    for (CtcClassifier classifier = 0; classifier < CTC_CLASSIFIER_COUNT; classifier++) {
        g_autoptr(GHashTable) used_slices = g_hash_table_new(nullptr, nullptr);
        for (guint i = 0; i < detections[classifier]->len; i++) {
            const CtcDetection *detection = &g_array_index(detections[classifier], CtcDetection, i);
            bool marked = classifier == CTC_CLASSIFIER_FUSED && detection->score >= threshold;
            CtcLesionOutcome *lesion = match_lesion(outcomes->lesions, first_index, detection, classifier, used_slices);
            if (lesion != nullptr)
                lesion->scores[classifier] = detection->score;
            if (lesion != nullptr && classifier == CTC_CLASSIFIER_FUSED) {
                lesion->detection = *detection;
                lesion->outcome = marked ? CTC_DETECTION_FOUND : CTC_DETECTION_BELOW_THRESHOLD;
            }
            if (lesion == nullptr && scan_case->fully_labeled &&
                find_hit(scan_case, detection, CTC_GROUND_TRUTH_UNDECIDED) == nullptr) {
                CtcFalsePositive false_positive = {scan_case,
                                                   classifier,
                                                   *detection,
                                                   marked,
                                                   find_hit(scan_case, detection, CTC_GROUND_TRUTH_DECOY),
                                                   find_hit(scan_case, detection, CTC_GROUND_TRUTH_LESION) != nullptr};
                g_array_append_val(outcomes->false_positives, false_positive);
            }
        }
    }
}
