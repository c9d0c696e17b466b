/* Matches a model's detections with the ground truth: the outcome of each lesion, and the false positives. */
#pragma once

#include "Engine/Detection/prediction.h"
#include "Engine/Training/case.h"

G_BEGIN_DECLS

/* The score of a lesion that no detection hit. It is lower than every valid score. */
constexpr float CTC_NO_SCORE = -1.0f;

typedef enum : uint8_t {
    CTC_DETECTION_SERIES_NOT_ANALYZED,
    CTC_DETECTION_NO_CANDIDATE,
    CTC_DETECTION_REJECTED_BY_CT_COMMITTEE,
    CTC_DETECTION_BELOW_THRESHOLD,
    CTC_DETECTION_FOUND,
} CtcDetectionOutcome;

typedef struct {
    const CtcCase *source_case;
    const CtcGroundTruth *ground_truth;
    CtcDetectionOutcome outcome;
    float scores[CTC_CLASSIFIER_COUNT]; /* for each classifier, the score of the detection that hit the lesion */
    CtcDetection detection;             /* of CTC_CLASSIFIER_FUSED; valid from CTC_DETECTION_BELOW_THRESHOLD on */
    const CtcGroundTruth *listed_slice; /* the one that this detection lies in, if the lesion uses listed slices */
} CtcLesionOutcome;

typedef struct {
    const CtcCase *source_case;
    CtcClassifier classifier;
    CtcDetection detection;
    bool marked;
    const CtcGroundTruth *decoy; /* the decoy that the detection hits, or nullptr */
    bool hits_lesion;            /* one that a better detection has found */
} CtcFalsePositive;

/** The members point into the cases, which must outlive the outcomes. */
typedef struct {
    GPtrArray *cases;        /* CtcCase */
    GArray *lesions;         /* CtcLesionOutcome */
    GArray *false_positives; /* CtcFalsePositive, from the fully labeled cases */
} CtcOutcomes;

[[nodiscard]] CtcOutcomes *ctc_outcomes_new(void);
void ctc_outcomes_free(CtcOutcomes *outcomes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcOutcomes, ctc_outcomes_free)

/**
 * Adds @scan_case to @outcomes. @detections holds each classifier's array of CtcDetection, by descending score; a
 * fused detection is a mark if its score is at least @threshold. Matching is greedy and one-to-one: each detection
 * takes the best-fitting unmatched lesion that it hits, so a second detection of a lesion is a false positive.
 */
void ctc_outcomes_add_case(CtcOutcomes *outcomes, const CtcCase *scan_case,
                           GArray *const detections[CTC_CLASSIFIER_COUNT], float threshold);

G_END_DECLS
