/* Bland-Altman agreement between the measured and the true sizes of the detected lesions. */
#pragma once

#include "Engine/Evaluation/inclusion.h"

G_BEGIN_DECLS

/** Lengths in an evaluation are rounded to this many decimal places. */
constexpr int CTC_EVALUATION_MM_DECIMALS = 2;

typedef enum : uint8_t {
    CTC_SIZE_POLYP_DIAMETER,
    CTC_SIZE_POLYP_HEIGHT, /* excludes pedunculated polyps, whose height depends on the direction of the stalk */
    CTC_SIZE_MASS_DIAMETER,
    CTC_SIZE_MEASURE_COUNT,
} CtcSizeMeasure;

typedef struct {
    double true_mm, measured_mm;
} CtcSizePair;

/** An error is the measured minus the true size. The deviation and the limits are NAN for a single pair. */
typedef struct {
    CtcSizeMeasure measure;
    CtcSliceClass slice_class;
    GArray *pairs; /* CtcSizePair; never empty */
    double bias_mm, deviation_mm, lower_limit_mm, upper_limit_mm;
    double error_95_mm; /* the 95th percentile of the absolute errors */
    int within_20_percent_count;
} CtcAgreement;

/**
 * Returns a CtcAgreement for each measure, in thin and in thick slices, that has a detected lesion among @lesions, an
 * array of CtcLesionOutcome pointers. The caller unrefs the array, which owns the pairs.
 */
[[nodiscard]] GArray *ctc_compute_agreements(const GPtrArray *lesions);

/** Returns the static name of @measure in evaluation.json. */
const char *ctc_size_measure_get_name(CtcSizeMeasure measure);

/** Returns a title for @agreement, such as "Diameter, thin slices". The caller frees it. */
[[nodiscard]] char *ctc_agreement_format_title(const CtcAgreement *agreement);

G_END_DECLS
