#include "UnitTests/Review/review_fixture.h"

namespace
{

/* An 8 mm polyp A, accepted and paired with the signed 5.5 mm polyp P of `earlier`. */
class Priors : public testing::Test
{
  protected:
    void SetUp() override
    {
        earlier.accept_lesion("P");
        earlier.sign_report();
        current.replace_priors(earlier);
        current.accept_lesion("A");
        current.pair_lesion("A", current.get_view_value("Priors/0/Lesions/0/Id"));
        ASSERT_EQ(current.get_view_value("Category"), "C3");
    }

    std::string reload_priors_and_get_category()
    {
        current.replace_priors(earlier);
        return current.get_view_value("Category");
    }

    ReviewFixture earlier{{{"P", 0, 5.5}}}, current{{{"A", 0, 8}}};
};

constexpr const char *CORRECT_PRIOR = "'Action': 'Correct', 'Lesion': 'P', 'DiameterMm': 7.8";

} // namespace

/* The limits are those of Docs/model-card.md. */
TEST(Growth, OnlyAChangeBeyondTheRepeatabilityRaisesASmallPolypToC3)
{
    const std::tuple<double, double, const char *, const char *> CASES[] = {
        {7, 80, "1.0 25.0", "C2a"},     {6.4, 62.5, "1.6 60.0", "C2a"}, {6.1, 80, "1.9 25.0", "C2a"},
        {6, 80, "2.0 25.0", "C3"},      {7.5, 51, "0.5 96.0", "C2a"},   {7.5, 50, "0.5 100.0", "C3"},
        {9.2, NAN, "-1.2 null", "C2a"},
    };
    for (const auto &[diameter_mm, volume_mm3, expected_change, expected_category] : CASES) {
        ReviewFixture fixture({{"A", 0, 8}});
        fixture.accept_lesion("A");
        fixture.pair_lesion("A", fixture.add_prior_study({"P", 0, diameter_mm, nullptr, true, volume_mm3}));
        EXPECT_EQ(fixture.get_view_value("Lesions/0/Prior/DiameterChangeMm") + " " +
                      fixture.get_view_value("Lesions/0/Prior/VolumeChangePercent"),
                  expected_change);
        EXPECT_EQ(fixture.get_view_value("Category"), expected_category) << expected_change;
    }
}

TEST_F(Priors, GrowthFollowsACorrectionOfThePrior)
{
    earlier.apply_action(CORRECT_PRIOR);
    earlier.sign_report();
    EXPECT_EQ(reload_priors_and_get_category(), "C2a");
    EXPECT_TRUE(current.get_view_value("Text").contains("No growth since 2024-01-31: diameter +0.2 mm."));
}

TEST_F(Priors, GrowthEndsWhileThePriorIsRejected)
{
    earlier.reject_lesion("P");
    earlier.sign_report();
    EXPECT_EQ(reload_priors_and_get_category(), "C2a");
    EXPECT_EQ(current.get_view_value("Lesions/0/Prior"), "null");
    EXPECT_EQ(current.get_view_value("Lesions/0/UnavailablePriors/0/StudyDate"), "20240131");
    earlier.accept_lesion("P");
    earlier.sign_report();
    EXPECT_EQ(reload_priors_and_get_category(), "C3");
}

TEST_F(Priors, GrowthEndsWhenThePriorIsDeleted)
{
    g_ptr_array_set_size(current.context.priors, 0);
    EXPECT_EQ(current.get_view_value("Category"), "C2a");
    EXPECT_FALSE(current.get_view_value("Text").contains("grown"));
}

TEST_F(Priors, ASignatureFreezesGrowth)
{
    current.sign_report();
    g_ptr_array_set_size(current.context.priors, 0);
    EXPECT_EQ(current.get_view_value("State") + current.get_view_value("Category"), "SignedC3");
    EXPECT_TRUE(current.get_view_value("Text").contains("Has grown since 2024-01-31: diameter +2.5 mm"));
}

TEST_F(Priors, ASignedPriorOffersWhatWasSigned)
{
    earlier.replace_result({{"P", 0, 7}});
    earlier.apply_action(CORRECT_PRIOR);
    earlier.apply_action("'Action': 'Add', 'DiameterMm': 20");
    EXPECT_EQ(reload_priors_and_get_category(), "C3");
    EXPECT_EQ(current.get_view_value("Priors/0/Lesions/#"), "1");
    EXPECT_EQ(current.get_view_value("Priors/0/Lesions/0/DiameterMm"), "5.5");
    earlier.sign_report();
    EXPECT_EQ(reload_priors_and_get_category(), "C2a");
    EXPECT_EQ(current.get_view_value("Priors/0/Lesions/#"), "2");
}

TEST_F(Priors, ALesionHasTheNumberThatWasSigned)
{
    earlier.reject_lesion("P");
    earlier.apply_action("'Action': 'Add', 'DiameterMm': 7.5");
    earlier.sign_report();
    current.replace_priors(earlier);
    EXPECT_EQ(current.get_view_value("Priors/0/Lesions/0/Number"), "2");
}

TEST_F(Priors, APairingFindsItsLesionInAReportWithoutUids)
{
    auto *reported = (CtcReportedLesion *)earlier.context.review->signed_report->lesions->pdata[0];
    replace_string(&reported->uid, nullptr);
    earlier.reject_lesion("P");
    EXPECT_EQ(reload_priors_and_get_category(), "C3");
}

TEST_F(Priors, PairingsWithTwoStudiesAreIndependent)
{
    std::string older_id = current.get_view_value("Priors/0/Lesions/0/Id");
    std::string newer_id = current.add_prior_study({"Q", 0, 7}, "20260131");
    current.pair_lesion("A", newer_id);
    EXPECT_EQ(current.get_view_value("Lesions/0/Pairings/0/Id"), newer_id);
    EXPECT_EQ(current.get_view_value("Lesions/0/Pairings/1/Id"), older_id);
    EXPECT_EQ(current.get_view_value("Category"), "C3");
    current.apply_action("'Action': 'Unpair', 'Lesion': 'A', 'Prior': '" + older_id + "'");
    EXPECT_EQ(current.get_view_value("Lesions/0/Prior/Id"), newer_id);
    EXPECT_EQ(current.get_view_value("Category"), "C2a");
}

TEST_F(Priors, APairingReplacesTheOneWithTheSameStudy)
{
    earlier.apply_action("'Action': 'Add', 'DiameterMm': 7.5");
    earlier.sign_report();
    current.replace_priors(earlier);
    current.pair_lesion("A", current.get_view_value("Priors/0/Lesions/1/Id"));
    EXPECT_EQ(current.get_view_value("Lesions/0/Pairings/#") + current.get_view_value("Category"), "1C2a");
}
