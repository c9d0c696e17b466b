#include "UnitTests/Review/review_fixture.h"

namespace
{

std::string add_lesions_and_get_category(ReviewFixture &fixture, const std::vector<double> &diameters_mm)
{
    for (double diameter_mm : diameters_mm)
        fixture.apply_action("'Action': 'Add', 'DiameterMm': " + std::to_string(diameter_mm));
    return fixture.get_view_value("Category");
}

void add_warning(GArray *warnings, CtcWarningCode code)
{
    ctc_warnings_append_message(warnings, code, "A warning.");
}

} // namespace

TEST(Category, FollowsCRadsInWholeMillimeters)
{
    const std::pair<std::vector<double>, const char *> CASES[] = {
        {{}, "C1"},        {{5.4, 5, 5}, "C1"}, {{5.5}, "C2a"}, {{9.4, 6, 5}, "C2a"},
        {{6, 6, 6}, "C3"}, {{9.5}, "C3"},       {{29.4}, "C3"}, {{29.5}, "C4"},
    };
    for (const auto &[diameters_mm, expected] : CASES) {
        ReviewFixture fixture;
        EXPECT_EQ(add_lesions_and_get_category(fixture, diameters_mm), expected)
            << testing::PrintToString(diameters_mm);
    }
}

TEST(Category, OnlyAcceptedLesionsCountAndAPairCountsOnce)
{
    ReviewFixture fixture({{"A", 0, 8, "B"}, {"C", 50, 7}, {"D", 100, 20}}, {{"B", 0, 8, "A"}});
    fixture.accept_lesion("A");
    fixture.accept_lesion("C");
    EXPECT_EQ(fixture.get_view_value("Category"), "null");
    fixture.reject_lesion("D");
    EXPECT_EQ(fixture.get_view_value("Category"), "C2a");
}

TEST(Category, AFailedIncompleteOrSinglePositionExamIsNeverNormal)
{
    ReviewFixture failed, incomplete, collapsed, single, unanalyzed;
    failed.get_series(0)->status = CTC_STATUS_FAILED;
    add_warning(incomplete.get_series(0)->warnings, CTC_WARNING_MISSING_SLICES);
    add_warning(collapsed.context.result->warnings, CTC_WARNING_COLLAPSED_IN_ALL_POSITIONS);
    single.get_series(1)->status = CTC_STATUS_SKIPPED;
    g_ptr_array_set_size(unanalyzed.context.result->series, 0);
    for (ReviewFixture *fixture : {&failed, &incomplete, &collapsed, &single, &unanalyzed}) {
        EXPECT_EQ(add_lesions_and_get_category(*fixture, {}), "C0");
        EXPECT_EQ(fixture->get_view_value("Text").find("No polyp"), std::string::npos);
        EXPECT_EQ(add_lesions_and_get_category(*fixture, {7}), "C0");
        EXPECT_EQ(add_lesions_and_get_category(*fixture, {12}), "C3");
    }
}

TEST(Category, AWronglyEnteredPositionIsNoLimitation)
{
    ReviewFixture fixture;
    add_warning(fixture.get_series(0)->warnings, CTC_WARNING_WRONG_POSITION);
    EXPECT_EQ(add_lesions_and_get_category(fixture, {}), "C1");
}

TEST(Category, ASegmentThatTheOtherPositionShowsIsNoLimitation)
{
    ReviewFixture fixture;
    add_warning(fixture.get_series(0)->warnings, CTC_WARNING_COLLAPSED_SEGMENT);
    EXPECT_EQ(fixture.get_view_value("Category"), "C1");
    EXPECT_NE(fixture.get_view_value("Technique").find("Supine. A warning. Prone."), std::string::npos);
}

TEST(Category, AnOverrideSetsTheRecommendationAndIsStatedInTheReport)
{
    ReviewFixture fixture;
    fixture.apply_action("'Action': 'EditReport', 'Category': 'C2b', 'CategoryReason': 'Diverticular stricture.'");
    EXPECT_EQ(fixture.get_view_value("Suggestion/Category") + fixture.get_view_value("Category"), "C1C2b");
    EXPECT_NE(fixture.get_view_value("Recommendation").find("5 years"), std::string::npos);
    EXPECT_NE(fixture.get_view_value("Text").find("in place of the suggested C1. Diverticular stricture."),
              std::string::npos);
}

TEST(Category, TheReportNamesAnEarlierPolypUntilItIsPairedWithAnAcceptedOne)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.pair_lesion("A", fixture.add_prior_study({"P", 0, 7}));
    fixture.reject_lesion("A");
    EXPECT_EQ(fixture.get_view_value("Sections/6/Text"),
              "CT colonography of 2024-01-31, category C2a.\nNot paired with a finding of today: 7 mm sessile polyp in "
              "the sigmoid colon.");
    fixture.accept_lesion("A");
    EXPECT_EQ(fixture.get_view_value("Sections/6/Text"), "CT colonography of 2024-01-31, category C2a.");
}

TEST(Category, APriorPairsWithOnlyOneCurrentLesion)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}});
    std::string prior_id = fixture.add_prior_study({"P", 0, 6});
    fixture.pair_lesion("A", prior_id);
    fixture.pair_lesion("B", prior_id);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Prior"), "null");
    EXPECT_EQ(fixture.get_view_value("Lesions/1/Prior/Id"), prior_id);
}

TEST(Category, CountsAsMmNamesALimitThatOnlyRoundingReaches)
{
    const std::pair<double, const char *> CASES[] = {{5.4, "null"}, {5.5, "6"},     {6, "null"}, {7.6, "null"},
                                                     {9.5, "10"},   {10.2, "null"}, {29.9, "30"}};
    for (const auto &[diameter_mm, expected] : CASES) {
        ReviewFixture fixture({{"A", 0, diameter_mm}});
        EXPECT_EQ(fixture.get_view_value("Lesions/0/CountsAsMm"), expected) << diameter_mm;
    }
}
