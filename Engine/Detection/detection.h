/* A scored and measured sample, and the merging of all those that show one lesion. */
#pragma once

#include <glib.h>

#include "Engine/Base/vec3.h"
#include "Engine/Model/morphology.h"

G_BEGIN_DECLS

typedef struct {
    int sample_index; /* into the array of samples */
    float score;      /* 0 to 1; calibrated only for CTC_CLASSIFIER_FUSED */
    CtcVec3 center_mm;
    float diameter_mm, height_mm;
    float predicted_error; /* the expected error of its segmentation and sizes, relative to its diameter */
    bool is_region;
    int region_id; /* as in CtcSample */
    CtcMorphology morphology;
    bool covers_region; /* after merging: it stands for its whole region, though its geometry is a proposal's */
} CtcDetection;

/** Returns the morphology of a lesion with the sizes of @detection, which @has_stalk or not. */
CtcMorphology ctc_detection_classify_morphology(const CtcDetection *detection, bool has_stalk);

/** Returns whether @detection has the size of a mass, but scores so far below @threshold that it is normal anatomy. */
bool ctc_detection_is_implausible_mass(const CtcDetection *detection, float threshold);

/**
 * Non-maximum suppression: sorts the CtcDetection elements of @detections by descending score, and retains one per
 * lesion. @threshold is the model's threshold.
 */
void ctc_merge_detections(GArray *detections, float threshold);

G_END_DECLS
