#include "Engine/Review/segment_grades.h"

#include <math.h>

#include "Engine/Model/series_selection.h"

/* A smaller volume in the whole colon is a dense speck, and no sign of oral contrast. */
constexpr double MIN_TAGGED_FLUID_ML = 5;
/* Fluid that fills more of a segment than this in every position submerges some wall in all of them. */
constexpr double MAX_TAGGED_FRACTION = 0.5;

static const char *const ASPECT_NAMES[] = {
    [CTC_ASPECT_PREPARATION] = "Preparation",
    [CTC_ASPECT_TAGGING] = "Tagging",
    [CTC_ASPECT_DISTENSION] = "Distension",
    [CTC_ASPECT_DIVERTICULOSIS] = "Diverticulosis",
};

static const char *const GRADE_NAMES[] = {
    [CTC_GRADE_UNSET] = "",
    [CTC_GRADE_ADEQUATE] = "Adequate",
    [CTC_GRADE_LIMITED] = "Limited",
    [CTC_GRADE_INADEQUATE] = "Inadequate",
    [CTC_GRADE_NONE] = "None",
    [CTC_GRADE_MILD] = "Mild",
    [CTC_GRADE_MODERATE] = "Moderate",
    [CTC_GRADE_SEVERE] = "Severe",
};

const CtcNameTable CTC_ASPECT_NAMES = CTC_NAME_TABLE(ASPECT_NAMES);
const CtcNameTable CTC_GRADE_NAMES = CTC_NAME_TABLE(GRADE_NAMES);

bool ctc_aspect_has_grade(CtcSegmentAspect aspect, CtcGrade grade)
{
    if (aspect == CTC_ASPECT_DIVERTICULOSIS)
        return grade >= CTC_GRADE_NONE;
    return grade <= (aspect == CTC_ASPECT_TAGGING ? CTC_GRADE_NONE : CTC_GRADE_INADEQUATE);
}

static CtcGrade grade_distension(const CtcSegmentResult *segment)
{
    static const CtcGrade GRADES[] = {
        [CTC_DISTENSION_ADEQUATE] = CTC_GRADE_ADEQUATE,
        [CTC_DISTENSION_POOR] = CTC_GRADE_LIMITED,
        [CTC_DISTENSION_COLLAPSED] = CTC_GRADE_INADEQUATE,
        [CTC_DISTENSION_UNKNOWN] = CTC_GRADE_UNSET,
    };
    return GRADES[segment->distension];
}

static bool has_fluid_measurement(const CtcSegmentResult *segment)
{
    return segment->distension != CTC_DISTENSION_UNKNOWN && !isnan(segment->untagged_fraction);
}

static CtcGrade grade_preparation(const CtcSegmentResult *segment)
{
    if (!has_fluid_measurement(segment))
        return CTC_GRADE_UNSET;
    if (segment->untagged_fraction > CTC_UNTAGGED_UNSEEN_FRACTION)
        return CTC_GRADE_INADEQUATE;
    return segment->untagged_fraction >= CTC_UNTAGGED_MIN_FRACTION || segment->tagged_fraction > MAX_TAGGED_FRACTION
               ? CTC_GRADE_LIMITED
               : CTC_GRADE_ADEQUATE;
}

static CtcGrade grade_tagging(const CtcSegmentResult *segment, bool is_exam_tagged)
{
    if (!has_fluid_measurement(segment))
        return CTC_GRADE_UNSET;
    if (!is_exam_tagged)
        return CTC_GRADE_NONE;
    if (segment->untagged_fraction > CTC_UNTAGGED_UNSEEN_FRACTION)
        return CTC_GRADE_INADEQUATE;
    return segment->untagged_fraction >= CTC_UNTAGGED_MIN_FRACTION ? CTC_GRADE_LIMITED : CTC_GRADE_ADEQUATE;
}

static CtcGrade select_better_grade(CtcGrade a, CtcGrade b)
{
    return a == CTC_GRADE_UNSET || b == CTC_GRADE_UNSET ? MAX(a, b) : MIN(a, b);
}

/* One position that shows a segment well suffices, whereas untagged fluid in any position shows a lack of tagging. */
CtcSegmentGrades ctc_propose_segment_grades(const CtcStudyResult *result)
{
    g_autoptr(GPtrArray) colons = g_ptr_array_new();
    bool is_exam_tagged = false;
    for (guint i = 0; i < result->series->len; i++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, i);
        if (series->colon == nullptr || ctc_is_series_superseded(result, series))
            continue;
        g_ptr_array_add(colons, series->colon);
        is_exam_tagged |= series->colon->fluid_ml >= MIN_TAGGED_FLUID_ML;
    }
    CtcSegmentGrades grades = {};
    for (guint i = 0; i < colons->len; i++)
        for (int segment_index = 0; segment_index < CTC_SEGMENT_COUNT; segment_index++) {
            const CtcSegmentResult *segment = &((const CtcColonSummary *)colons->pdata[i])->segments[segment_index];
            CtcGrade *row = grades.values[segment_index];
            row[CTC_ASPECT_PREPARATION] = select_better_grade(row[CTC_ASPECT_PREPARATION], grade_preparation(segment));
            row[CTC_ASPECT_DISTENSION] = select_better_grade(row[CTC_ASPECT_DISTENSION], grade_distension(segment));
            row[CTC_ASPECT_TAGGING] = MAX(row[CTC_ASPECT_TAGGING], grade_tagging(segment, is_exam_tagged));
        }
    return grades;
}

CtcSegmentGrades ctc_segment_grades_merge_values(CtcSegmentGrades base, const CtcSegmentGrades *overrides)
{
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++)
        for (int aspect = 0; aspect < CTC_ASPECT_COUNT; aspect++)
            if (overrides->values[segment][aspect] != CTC_GRADE_UNSET)
                base.values[segment][aspect] = overrides->values[segment][aspect];
    return base;
}
