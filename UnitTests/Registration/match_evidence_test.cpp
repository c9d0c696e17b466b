#include <gtest/gtest.h>

#include "Engine/Registration/match_evidence.h"

namespace
{

// Its odds are 1 : 4.
constexpr float THRESHOLD = 0.2f;
constexpr CtcVec3 POSTERIOR = {0, 1, 0}, ANTERIOR = {0, -1, 0}, LEFT = {1, 0, 0};

CtcMatchedCandidate make_supine(float score, CtcVec3 outward)
{
    return {score, outward, POSTERIOR, false};
}

CtcMatchedCandidate make_prone(float score, CtcVec3 outward, bool has_stalk = false)
{
    return {score, outward, ANTERIOR, has_stalk};
}

float compute_score(CtcMatchedCandidate candidate, CtcMatchedCandidate match)
{
    return ctc_compute_matched_score(candidate, match, THRESHOLD, THRESHOLD);
}

TEST(MatchEvidence, TheGainGrowsWithTheOddsOfTheMatchUpToAFactorOfThree)
{
    for (auto [match_score, expected] : {std::pair{0.01f, 0.1f}, {1 / 7.0f, 2 / 11.0f}, {0.2f, 0.25f}, {1.0f, 0.25f}})
        EXPECT_NEAR(compute_score(make_supine(0.1f, POSTERIOR), make_prone(match_score, POSTERIOR)), expected, 1e-6)
            << match_score;
}

TEST(MatchEvidence, ACandidateThatMovedToTheDependentWallLosesUnlessItHasAStalk)
{
    EXPECT_NEAR(compute_score(make_supine(0.25f, POSTERIOR), make_prone(0.25f, ANTERIOR)), 0.1, 1e-6);
    EXPECT_NEAR(compute_score(make_supine(0.25f, POSTERIOR), make_prone(0.25f, ANTERIOR, true)), 0.5, 1e-6);
    EXPECT_FLOAT_EQ(compute_score(make_supine(0.25f, POSTERIOR), make_prone(0.01f, ANTERIOR)), 0.25f);
}

TEST(MatchEvidence, AFixedPointThatIsDependentInSupineAndDecubitusHasNotMoved)
{
    CtcVec3 first = ctc_vec3_normalize({0.9f, 1, 0}), second = ctc_vec3_normalize({1, 0.9f, 0});
    EXPECT_NEAR(compute_score(make_supine(0.25f, first), {0.25f, second, LEFT, false}), 0.5, 1e-6);
    EXPECT_NEAR(compute_score(make_supine(0.25f, POSTERIOR), {0.25f, LEFT, LEFT, false}), 0.1, 1e-6);
}

TEST(MatchEvidence, ALossRemovesNoMarkOfAPairWithAConfidentMark)
{
    EXPECT_FLOAT_EQ(compute_score(make_supine(0.25f, POSTERIOR), make_prone(0.5f, ANTERIOR)), THRESHOLD);
    EXPECT_FLOAT_EQ(
        ctc_compute_matched_score(make_supine(0.9f, POSTERIOR), make_prone(0.9f, ANTERIOR), THRESHOLD, 0.85f), 0.85f);
    EXPECT_LT(compute_score(make_supine(0.19f, POSTERIOR), make_prone(0.5f, ANTERIOR)), 0.19f);
}

TEST(MatchEvidence, ScoresAndThresholdsOfZeroAndOneGiveProbabilities)
{
    for (float threshold : {0, 1})
        for (float score : {0, 1})
            EXPECT_EQ(
                ctc_compute_matched_score(make_supine(score, LEFT), make_prone(score, LEFT), threshold, threshold),
                score);
}

} // namespace
