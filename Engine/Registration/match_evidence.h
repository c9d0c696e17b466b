/* Adjusts a candidate's score by its match in another patient position. */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

/** One of two matched candidates. Both vectors are unit vectors in the patient's true axes, or zero if unknown. */
typedef struct {
    float score;
    CtcVec3 outward; /* from the centerline to the candidate */
    CtcVec3 gravity;
    bool has_stalk;
} CtcMatchedCandidate;

/** The maximum factor by which a match raises or lowers the odds of a score. */
constexpr float CTC_MATCH_MAX_ODDS_RATIO = 3;

/**
 * Returns the score of @candidate given its @match. The odds rise, unless the two lie on the dependent wall in both
 * positions and have no stalk, as stool does; then they fall. The factor grows with the odds of @match, and is largest
 * from those of @model_threshold on. If either is a confident mark, a score does not fall below @mark_threshold.
 */
float ctc_compute_matched_score(CtcMatchedCandidate candidate, CtcMatchedCandidate match, float model_threshold,
                                float mark_threshold);

G_END_DECLS
