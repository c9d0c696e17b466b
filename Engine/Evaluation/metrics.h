/* The metrics of an evaluation. Values are rounded to the precision of evaluation.json, so that the tables and the
 * plots agree with that file. An undefined value is NAN. */
#pragma once

#include "Engine/Evaluation/agreement.h"
#include "Engine/Evaluation/cohort_counts.h"
#include "Engine/Evaluation/froc.h"
#include "Engine/Evaluation/subgroup.h"

G_BEGIN_DECLS

/** Sensitivities, scores and estimated rates are rounded to this many decimal places. */
constexpr int CTC_EVALUATION_RATIO_DECIMALS = 4;
/** The false mark rate of a CtcOperatingPoint is rounded to this many decimal places. */
constexpr int CTC_OPERATING_POINT_RATE_DECIMALS = 2;

constexpr int CTC_FROC_POINT_COUNT = 14;
constexpr int CTC_OPERATING_POINT_COUNT = 4;

typedef struct {
    int count, found_count;
    CtcEstimate estimate;
} CtcSensitivity;

typedef struct {
    CtcSensitivity sensitivity;
    int missed_counts[CTC_DETECTION_FOUND]; /* by CtcDetectionOutcome */
    /* Only for CTC_CASE_UNALTERED and CTC_SLICE_CLASS_ANY: a lesion or a patient is found if any series marks it. */
    CtcSensitivity per_lesion, per_patient;
} CtcSubgroupMetrics;

typedef struct {
    float false_mark_rate; /* per series */
    CtcEstimate sensitivity;
} CtcFrocPoint;

typedef struct {
    double sensitivity;
    double false_mark_rate; /* the minimum per series that reaches the sensitivity */
} CtcOperatingPoint;

typedef struct {
    const char *name;
    CtcFrocPoint froc[CTC_FROC_POINT_COUNT];
    /* At the whole detector's sensitivity, and at 80%, 90% and 95%. */
    CtcOperatingPoint operating_points[CTC_OPERATING_POINT_COUNT];
} CtcClassifierMetrics;

/** The metrics of the lesions with one source of ground truth. Populations are never pooled. */
typedef struct {
    const char *name;
    CtcCaseOrigin origin;
    CtcGroundTruthRole role;
    bool resampled_by_patient;
    CtcSubgroupMetrics subgroups[CTC_SLICE_CLASS_COUNT][CTC_SUBGROUP_COUNT];
    CtcClassifierMetrics classifiers[CTC_CLASSIFIER_COUNT];
    GArray *agreements;                                                         /* CtcAgreement */
    int morphology_confusion[CTC_MORPHOLOGY_MASS + 1][CTC_MORPHOLOGY_MASS + 1]; /* by true, then predicted morphology */
    GPtrArray *lesions;                                                         /* CtcLesionOutcome */
} CtcPopulationMetrics;

typedef struct {
    int series_count, mark_count;
    CtcEstimate rate; /* per series */
} CtcFalseMarkMetrics;

typedef struct {
    const CtcOutcomes *outcomes;
    CtcCohortCounts cohort;
    CtcFalseMarkMetrics false_marks[CTC_CASE_PHANTOM + 1];                                 /* by CtcCaseOrigin */
    int decoy_counts[CTC_IMPLANT_KIND_COUNT], marked_decoy_counts[CTC_IMPLANT_KIND_COUNT]; /* by CtcImplantKind */
    int repeated_mark_count; /* false marks on a lesion that has another mark */
    GArray *populations;     /* CtcPopulationMetrics; only those with lesions */
} CtcMetrics;

/** Computes the metrics of @outcomes, which must outlive them unchanged. Free them with ctc_metrics_free(). */
[[nodiscard]] CtcMetrics *ctc_metrics_new(const CtcOutcomes *outcomes);
void ctc_metrics_free(CtcMetrics *metrics);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcMetrics, ctc_metrics_free)

G_END_DECLS
