#include "Engine/Registration/match_evidence.h"

/* The dependent wall is within 45 degrees of gravity. */
constexpr float DEPENDENT_MIN_COSINE = 0.707f;
/* Keeps the odds finite for a score or threshold of 0 or 1. */
constexpr double MIN_PROBABILITY = 1e-9;

static double compute_odds(double probability)
{
    return MAX(probability, MIN_PROBABILITY) / MAX(1 - probability, MIN_PROBABILITY);
}

static bool may_be_stool(CtcMatchedCandidate candidate)
{
    return !candidate.has_stalk && ctc_vec3_dot(candidate.outward, candidate.gravity) > DEPENDENT_MIN_COSINE;
}

float ctc_compute_matched_score(CtcMatchedCandidate candidate, CtcMatchedCandidate match, float model_threshold,
                                float mark_threshold)
{
    double threshold_odds = compute_odds(model_threshold);
    /* Weak candidates are numerous and often match by chance, so they are no evidence. */
    double ratio =
        CLAMP(CTC_MATCH_MAX_ODDS_RATIO * compute_odds(match.score) / threshold_odds, 1, CTC_MATCH_MAX_ODDS_RATIO);
    /* Gravity turns by only 90 degrees between supine and decubitus, so one fixed point may be dependent in both. */
    bool has_moved = may_be_stool(candidate) && may_be_stool(match) &&
                     ctc_vec3_dot(candidate.outward, match.outward) < DEPENDENT_MIN_COSINE;
    double factor = has_moved ? 1 / ratio : ratio;
    float score = (float)(factor * candidate.score / (factor * candidate.score + (1.0 - candidate.score)));
    bool is_confident =
        compute_odds(ctc_max(candidate.score, match.score)) >= CTC_MATCH_MAX_ODDS_RATIO * threshold_odds;
    return is_confident && candidate.score >= mark_threshold ? ctc_max(score, mark_threshold) : score;
}
