/* Synthesizes a scan with implants and a random transform, and keeps its ground truth consistent. */
#pragma once

#include "Engine/Simulation/Lesions/ground_truth.h"

G_BEGIN_DECLS

typedef struct {
    CtcImplantOptions implants; /* its seed also determines the transform */
    bool transformed;           /* also change the scan's proportions, noise, kernel, tagging and voxel size */
} CtcSynthesisOptions;

/**
 * Applies @synthesis to @scan, whose voxels and spacing are overwritten with intermediate values.
 * @ground_truths is an array of CtcGroundTruth: implants avoid its elements, which are transformed with the scan, and
 * the implants are appended to it. @thickness_mm is updated to the new slice thickness.
 * Returns a new volume, which the caller frees. Returns nullptr and sets @error if no colon is found.
 */
[[nodiscard]] CtcVolume *ctc_synthesize_scan(CtcVolume *scan, const CtcSynthesisOptions *synthesis,
                                             GArray *ground_truths, float *thickness_mm, GError **error);

G_END_DECLS
