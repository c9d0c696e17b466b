/* The state of a study's review, as the worklist shows it. */
#pragma once

#include "Engine/Review/findings_summary.h"
#include "Engine/Review/quality_counts.h"

typedef struct {
    CtcReviewState state;
    CtcCategory category; /* of the latest signature */
    bool marks_hidden;
    bool has_findings; /* false if the review has no lesion, so that the findings are the marks */
    CtcFindingsSummary findings;
    /* For the audit of outcomes. The reader is an interned string, or nullptr without a signed report. */
    CtcQualityCounts counts;
    const char *reader;
    /* The review has lesions or a signature and is not known to be unchanged since signing, or its series have moved.
     * The other members are provisional until ctc_review_update_summary(). */
    bool needs_update;
} CtcReviewSummary;

/**
 * Reads the summary of @study_id, whose analysis has @status and @result_id, which may be nullptr. It has no side
 * effect and does not load the result, so it is cheap enough for every row of the worklist.
 */
CtcReviewSummary ctc_review_read_summary(const char *study_id, CtcStatus status, const char *result_id);

/**
 * Compares @study_id with its latest signature, caches the outcome in the study's metadata for @status and @result_id,
 * and returns the resulting summary.
 */
CtcReviewSummary ctc_review_update_summary(const char *study_id, CtcStatus status, const char *result_id);
