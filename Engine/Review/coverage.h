/* The fraction of the colon's wall that the viewer has displayed. */
#pragma once

#include "Engine/Review/context.h"

G_BEGIN_DECLS

typedef struct {
    CtcPosition position;
    double percent; /* by area, rounded down to 0.1 */
} CtcPositionCoverage;

/** Returns the percentage of its wall that @coverage has seen, rounded down to 0.1. */
double ctc_compute_coverage_percent(const CtcAnnotation *coverage);

/** Returns whether @annotation is the coverage of a wall that the result of @context has. */
bool ctc_is_current_coverage(const CtcAnnotation *annotation, const CtcReviewContext *context);

/**
 * Returns a new array with a CtcPositionCoverage for each position of @context that has any current coverage, in the
 * order of CtcPosition. A position with several series has the highest of their percentages.
 */
[[nodiscard]] GArray *ctc_summarize_coverage(const CtcReviewContext *context);

G_END_DECLS
