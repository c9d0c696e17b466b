/* The grades of preparation, tagging, distension and diverticulosis in each segment of the colon. */
#pragma once

#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_ASPECT_PREPARATION,
    CTC_ASPECT_TAGGING,
    CTC_ASPECT_DISTENSION,
    CTC_ASPECT_DIVERTICULOSIS,
} CtcSegmentAspect;

constexpr int CTC_ASPECT_COUNT = CTC_ASPECT_DIVERTICULOSIS + 1;

/** The grades of one aspect are ordered from the best to the worst. */
typedef enum : uint8_t {
    CTC_GRADE_UNSET, /* null in JSON */
    CTC_GRADE_ADEQUATE,
    CTC_GRADE_LIMITED,
    CTC_GRADE_INADEQUATE,
    CTC_GRADE_NONE,
    CTC_GRADE_MILD,
    CTC_GRADE_MODERATE,
    CTC_GRADE_SEVERE,
} CtcGrade;

constexpr int CTC_GRADE_COUNT = CTC_GRADE_SEVERE + 1;

/** The names in JSON. That of CTC_GRADE_UNSET is "". */
extern const CtcNameTable CTC_ASPECT_NAMES, CTC_GRADE_NAMES;

/** Plain data. All zero means that no grade is set. */
typedef struct {
    CtcGrade values[CTC_SEGMENT_COUNT][CTC_ASPECT_COUNT];
} CtcSegmentGrades;

/** Returns whether @grade, which is not CTC_GRADE_UNSET, is one of the grades of @aspect. */
bool ctc_aspect_has_grade(CtcSegmentAspect aspect, CtcGrade grade);

/** Returns the grades that the measurements of @result propose. What was not measured stays unset. */
CtcSegmentGrades ctc_propose_segment_grades(const CtcStudyResult *result);

/** Returns @base with each grade replaced that is set in @overrides. */
CtcSegmentGrades ctc_segment_grades_merge_values(CtcSegmentGrades base, const CtcSegmentGrades *overrides);

G_END_DECLS
