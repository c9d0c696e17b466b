/* The lesions of a study that remain after the reader's decisions, as the worklist counts them. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Engine/Review/review.h"

G_BEGIN_DECLS

typedef struct {
    int count;
    double largest_diameter_mm; /* with the reader's corrections; NAN if count is 0 */
} CtcFindingsSummary;

/**
 * Summarizes the accepted lesions of @review and the marks of @result that it has not decided, even hidden ones.
 * If @result is nullptr, it summarizes only the accepted lesions, as they are stored.
 */
CtcFindingsSummary ctc_summarize_findings(const CtcReview *review, const CtcStudyResult *result);

G_END_DECLS
