#include <gtest/gtest.h>

#include "Engine/Detection/proposal_set.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/scenes.h"

namespace
{

// The ripples give far more seeds than the minimum that screening retains.
Lumen make_rippled_scene()
{
    Solid tube = make_tube_wall(30);
    Solid wall = [=](CtcVec3 p) { return tube(p) + 0.9f * sinf(0.7f * p.x) * sinf(22 * atan2f(p.y, p.z - 30)); };
    return make_scene(wall, make_sphere({10, 0, 0}, 5), 48);
}

// Evaluation and the CSV export include the dismissed seeds, and must describe the detections of an analysis.
TEST(SeedScreening, DismissedSeedsChangeNoDetection)
{
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    Lumen lumen = make_rippled_scene();
    std::vector<CtcDetection> detections[2];
    guint proposal_counts[2];
    for (bool includes_dismissed : {false, true}) {
        g_autoptr(CtcProposalSet) set =
            ctc_extract_proposals(lumen.get(), nullptr, ctc_model_get_wall_network(model), includes_dismissed);
        g_autoptr(GArray) passed = ctc_model_screen_samples(model, set->samples, CTC_CLASSIFIER_FUSED);
        ctc_proposal_set_complete_samples(set, passed);
        g_autoptr(GArray) predicted = ctc_model_predict_subset(model, set->samples, passed, CTC_CLASSIFIER_FUSED);
        detections[includes_dismissed] = copy_elements<CtcDetection>(predicted);
        proposal_counts[includes_dismissed] = set->proposals->len;
    }
    EXPECT_LT(proposal_counts[0], proposal_counts[1]);
    ASSERT_EQ(detections[0].size(), detections[1].size());
    ASSERT_FALSE(detections[0].empty());
    EXPECT_LT(ctc_vec3_get_distance(detections[0][0].center_mm, {10, 0, 2}), 2);
    for (size_t i = 0; i < detections[0].size(); i++) {
        EXPECT_EQ(detections[0][i].score, detections[1][i].score);
        EXPECT_EQ(detections[0][i].diameter_mm, detections[1][i].diameter_mm);
    }
}

TEST(SeedScreening, AModelOfFormat1StillScoresEverySeed)
{
    g_autoptr(CtcModel) built_in = ctc_model_load(nullptr, nullptr);
    g_autoptr(CtcModel) migrated = ctc_model_load(CTC_SOURCE_DIR "/UnitTests/Fixtures/Version1/site.model", nullptr);
    EXPECT_FALSE(ctc_model_scores_dismissed_seeds(built_in));
    EXPECT_TRUE(ctc_model_scores_dismissed_seeds(migrated));
}

} // namespace
