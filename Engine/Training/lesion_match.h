/* Whether, and how well, a candidate fits a known lesion. Training and evaluation share this rule. */
#pragma once

#include "Engine/Detection/detection.h"
#include "Engine/Training/case.h"

G_BEGIN_DECLS

typedef struct {
    /* INFINITY if the candidate does not hit the lesion. For a lesion with a point, the distance in mm. Otherwise the
     * sum of the squared standard scores of its errors in z, size and segment. */
    float mismatch;
    const CtcGroundTruth *listed_slice; /* the one that the candidate lies in, if the lesion uses listed slices */
} CtcLesionMatch;

/**
 * Matches @detection, a candidate of @scan_case, with @lesion. A lesion that uses listed slices takes the best of those
 * that are not in the set @used_slices, which may be nullptr.
 */
CtcLesionMatch ctc_case_match_lesion(const CtcCase *scan_case, const CtcGroundTruth *lesion,
                                     const CtcDetection *detection, GHashTable *used_slices);

/** Returns true if @point_mm may be on a lesion of @ground_truth: a listed slice, or a lesion with its own slice. */
bool ctc_ground_truth_slab_contains_point(const CtcGroundTruth *ground_truth, CtcVec3 point_mm);

G_END_DECLS
