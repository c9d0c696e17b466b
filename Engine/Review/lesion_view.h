/* Lesions as the reader sees them: the candidates of the current result, merged with the stored lesions. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Engine/Review/growth.h"
#include "Engine/Review/review.h"

G_BEGIN_DECLS

/** Owns all that it points to. The members after @lesion are computed once and do not follow changes to it. */
typedef struct {
    CtcLesion *lesion; /* every observation has an anchor; uid is nullptr if no reader has touched the lesion */
    char *id;          /* of its first candidate, or else its uid */
    int number;        /* from 1; 0 for an untouched, unmarked candidate, and before numbering */
    bool marked;       /* one of its candidates is marked */
    bool added;        /* a reader added all of its observations */
    double score;      /* the maximum of its candidates; NAN if it has none */
    CtcLesionProperties properties; /* with the corrections applied */
    GArray *growths;         /* CtcGrowth, newest prior first; empty until assessment.h compares it with the priors */
    char *suggested_join_id; /* the id of a stored lesion that may be the same one, or nullptr; see duplicates.h */
} CtcLesionView;

/**
 * Returns a new array that owns a CtcLesionView for each lesion of @review and @result, including hidden marks.
 * The order is: marks by score, lesions without a candidate, unmarked candidates by score.
 */
[[nodiscard]] GPtrArray *ctc_build_lesion_views(const CtcReview *review, const CtcStudyResult *result);

/** Returns whether an observation of the anchored @lesion is associated with a candidate that has @lesion_number. */
bool ctc_lesion_has_candidate_number(const CtcLesion *lesion, int lesion_number);

/** Returns the element of @views whose id is @id, or nullptr. */
CtcLesionView *ctc_find_lesion_view(const GPtrArray *views, const char *id);

/**
 * Returns the nearest observation in @views that shows the same lesion in the same series as @observation, which needs
 * an anchor, and sets *@owner to its lesion. Returns nullptr if there is none. @views owns both results.
 */
CtcObservation *ctc_find_overlapping_observation(const GPtrArray *views, const CtcObservation *observation,
                                                 CtcLesion **owner);

G_END_DECLS
