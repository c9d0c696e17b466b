#include "Engine/Training/lesion_match.h"

/* Slice numbers in public tables are often wrong by a few slices. */
constexpr float SLAB_MARGIN_MM = 10;
/* The standard deviations of a label's errors. The limits of ctc_ground_truth_is_hit() lie at about twice these. */
constexpr float MIN_Z_DEVIATION_MM = 2.5f;
constexpr float Z_DEVIATION_PER_DIAMETER = 0.25f;
constexpr float LOG_SIZE_DEVIATION = 0.35f;
constexpr float SEGMENT_DEVIATION = 0.6f;

static float compute_mismatch(const CtcGroundTruth *lesion, const CtcDetection *detection, CtcSegment segment)
{
    if (!ctc_ground_truth_is_hit(lesion, detection->center_mm, detection->diameter_mm, segment))
        return INFINITY;
    float distance_mm = ctc_ground_truth_compute_distance_mm(lesion, detection->center_mm);
    if (lesion->role == CTC_GROUND_TRUTH_LESION)
        return distance_mm;
    float diameter_mm = lesion->properties.diameter_mm;
    float z_score = distance_mm / ctc_max(MIN_Z_DEVIATION_MM, Z_DEVIATION_PER_DIAMETER * diameter_mm);
    /* An unknown size fits worse than any size that hits. */
    float size_score = (diameter_mm > 0 ? logf(detection->diameter_mm / diameter_mm) : 1) / LOG_SIZE_DEVIATION;
    float segment_score = (float)(segment != lesion->properties.segment) / SEGMENT_DEVIATION;
    return z_score * z_score + size_score * size_score + segment_score * segment_score;
}

CtcLesionMatch ctc_case_match_lesion(const CtcCase *scan_case, const CtcGroundTruth *lesion,
                                     const CtcDetection *detection, GHashTable *used_slices)
{
    size_t count = 0;
    CtcSegment segment = ctc_case_get_samples(scan_case, &count)[detection->sample_index].location.segment;
    if (lesion->role != CTC_GROUND_TRUTH_LESION_IN_SLICE || !lesion->uses_listed_slices)
        return (CtcLesionMatch){compute_mismatch(lesion, detection, segment), nullptr};
    CtcLesionMatch best = {INFINITY, nullptr};
    CtcGroundTruth lesion_in_slice = *lesion;
    for (guint i = 0; i < scan_case->ground_truths->len; i++) {
        const CtcGroundTruth *slice = &g_array_index(scan_case->ground_truths, CtcGroundTruth, i);
        if (slice->role != CTC_GROUND_TRUTH_LISTED_SLICE ||
            (used_slices != nullptr && g_hash_table_contains(used_slices, slice)))
            continue;
        lesion_in_slice.properties.center_mm = slice->properties.center_mm;
        float mismatch = compute_mismatch(&lesion_in_slice, detection, segment);
        if (mismatch < best.mismatch)
            best = (CtcLesionMatch){mismatch, slice};
    }
    return best;
}

bool ctc_ground_truth_slab_contains_point(const CtcGroundTruth *ground_truth, CtcVec3 point_mm)
{
    bool has_slab = ground_truth->role == CTC_GROUND_TRUTH_LISTED_SLICE ||
                    (ground_truth->role == CTC_GROUND_TRUTH_LESION_IN_SLICE && !ground_truth->uses_listed_slices);
    return has_slab && ctc_ground_truth_compute_distance_mm(ground_truth, point_mm) <
                           ground_truth->properties.diameter_mm / 2 + SLAB_MARGIN_MM;
}
