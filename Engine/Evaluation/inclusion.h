/* The criteria by which lesions and cases are included in a metric. */
#pragma once

#include "Engine/Training/case.h"

G_BEGIN_DECLS

constexpr float CTC_THIN_SLICE_CLASS_MAX_MM = 3;

/** The slice thickness classes by which metrics are stratified. */
typedef enum : uint8_t {
    CTC_SLICE_CLASS_ANY,
    CTC_SLICE_CLASS_THIN,
    CTC_SLICE_CLASS_THICK,
    CTC_SLICE_CLASS_COUNT,
} CtcSliceClass;

/** Returns the static name of @slice_class in evaluation.json. */
static inline const char *ctc_slice_class_get_name(CtcSliceClass slice_class)
{
    static const char *const NAMES[] = {"Any", "Thin", "Thick"};
    return NAMES[slice_class];
}

/** Returns true if the slice thickness of @scan_case belongs to @slice_class. */
static inline bool ctc_case_is_in_slice_class(const CtcCase *scan_case, CtcSliceClass slice_class)
{
    return slice_class == CTC_SLICE_CLASS_ANY ||
           (scan_case->thickness_mm <= CTC_THIN_SLICE_CLASS_MAX_MM) == (slice_class == CTC_SLICE_CLASS_THIN);
}

/** Returns true if the diameter of @ground_truth is at least CTC_EVALUATED_LESION_MIN_MM. */
static inline bool ctc_ground_truth_has_reportable_size(const CtcGroundTruth *ground_truth)
{
    return ground_truth->properties.diameter_mm >= CTC_EVALUATED_LESION_MIN_MM;
}

G_END_DECLS
