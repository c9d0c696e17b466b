/* The current findings of a study and the category that follows from them, regardless of any signature. */
#pragma once

#include "Engine/Review/context.h"
#include "Engine/Review/crads.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_BLOCKER_NOT_A_SIGNER,
    CTC_BLOCKER_ALREADY_SUBMITTED,
    CTC_BLOCKER_ANALYSIS_PENDING,
    CTC_BLOCKER_MARKS_HIDDEN,
    CTC_BLOCKER_UNDECIDED_MARKS,
    CTC_BLOCKER_SIZE_CHANGED,
    CTC_BLOCKER_POSSIBLE_DUPLICATE,
    CTC_BLOCKER_ALREADY_SIGNED,
    CTC_BLOCKER_REVIEW_CONFLICT,
    CTC_BLOCKER_CATEGORY_REASON_MISSING,
    CTC_BLOCKER_EXTRACOLONIC_INCOMPLETE,
} CtcBlockerCode;

/** A condition that prevents signing. */
typedef struct {
    CtcBlockerCode code;
    char message[128];
} CtcBlocker;

/** Owns all that it points to. */
typedef struct {
    GPtrArray *lesions;     /* CtcLesionView, as ctc_build_visible_lesion_views() returns them */
    GPtrArray *limitations; /* strings */
    GArray *blockers;       /* CtcBlocker */
    CtcSuggestion suggestion;
    CtcSegmentGrades proposed_grades;

    /* What the report will say: the reader's entry, or else the default. */
    CtcCategory category;
    char *recommendation, *technique;
    CtcSegmentGrades grades;
} CtcAssessment;

/** Returns a new array that owns the numbered CtcLesionView of each lesion of @context that is not a hidden mark. */
[[nodiscard]] GPtrArray *ctc_build_visible_lesion_views(const CtcReviewContext *context);

/** Returns the assessment of @context. Release it with ctc_assessment_clear(). */
[[nodiscard]] CtcAssessment ctc_compute_assessment(const CtcReviewContext *context);
void ctc_assessment_clear(CtcAssessment *assessment);

/** Appends a blocker with @code and a copy of @message to @assessment. */
void ctc_assessment_add_blocker(CtcAssessment *assessment, CtcBlockerCode code, const char *message);

/** Appends a blocker to @assessment for each accepted lesion that has a clearly different size now, or may count twice.
 */
void ctc_assessment_add_lesion_blockers(CtcAssessment *assessment);

/** Returns the message of the first blocker of @assessment, which owns it, or nullptr if there is none. */
const char *ctc_assessment_get_blocker_message(const CtcAssessment *assessment);

G_END_DECLS
