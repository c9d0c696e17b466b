#include "UnitTests/Review/review_fixture.h"

namespace
{

void correct_diameter(ReviewFixture &fixture, const std::string &lesion_id, const std::string &diameter_mm)
{
    fixture.apply_action("'Action': 'Correct', 'Lesion': '" + lesion_id + "', 'DiameterMm': " + diameter_mm);
}

/* Returns the Id and the Number of each lesion, such as "A1 B2". An Id that is a uid is shown as "+". */
std::string list_numbers(const ReviewFixture &fixture)
{
    std::string text;
    for (int i = 0; i < std::stoi(fixture.get_view_value("Lesions/#")); i++) {
        std::string path = "Lesions/" + std::to_string(i), id = fixture.get_view_value(path + "/Id");
        text += (i > 0 ? " " : "") + (id.size() == 1 ? id : "+") + fixture.get_view_value(path + "/Number");
    }
    return text;
}

} // namespace

TEST(Join, GivesTheLargerDiameterWhetherMeasuredOrCorrected)
{
    /* The measured diameter and the correction of A, then of B, and the expected diameter. */
    const std::tuple<double, const char *, double, const char *, double> CASES[] = {
        {7, "11", 8, "null", 11},  {7, "11", 9, "8", 11},   {7, "8", 11, "null", 11},
        {14, "6", 11, "null", 11}, {14, "11", 13, "8", 11},
    };
    for (const auto &[a_mm, a_correction, b_mm, b_correction, expected_mm] : CASES)
        for (const std::string members : {"'Lesion': 'A', 'Other': 'B'", "'Lesion': 'B', 'Other': 'A'"}) {
            ReviewFixture fixture({{"A", 0, a_mm}}, {{"B", 0, b_mm}});
            correct_diameter(fixture, "A", a_correction);
            correct_diameter(fixture, "B", b_correction);
            fixture.accept_lesion("A");
            fixture.apply_action("'Action': 'Join', " + members);
            EXPECT_EQ(std::stod(fixture.get_view_value("Lesions/0/DiameterMm")), expected_mm)
                << a_mm << " " << b_mm << " " << members;
            EXPECT_EQ(fixture.get_view_value("Category"), "C3");
        }
}

TEST(Join, RetainsAMassAndThePairingsOfBothLesions)
{
    ReviewFixture fixture({{"A", 0, 20}}, {{"B", 0, 18}});
    fixture.pair_lesion("A", fixture.add_prior_study({"P", 0, 7}));
    fixture.pair_lesion("B", fixture.add_prior_study({"Q", 0, 9}, "20260131"));
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'Morphology': 'Flat'");
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'B', 'Morphology': 'Mass'");
    fixture.accept_lesion("A");
    fixture.apply_action("'Action': 'Join', 'Lesion': 'A', 'Other': 'B'");
    EXPECT_EQ(fixture.get_view_value("Category") + " " + fixture.get_view_value("Lesions/0/Pairings/#"), "C4 2");
}

TEST(Remeasurement, AnAcceptedSizeStaysUntilTheReaderChooses)
{
    for (const auto &[choice, expected_category] : {std::pair{"null", "C2a"}, std::pair{"10.2", "C3"}}) {
        ReviewFixture fixture({{"A", 0, 10.2}});
        fixture.accept_lesion("A");
        fixture.replace_result({{"A", 0.5, 9.1}});
        fixture.accept_lesion("A");
        EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm") + fixture.get_view_value("Category"), "10.2C3");
        EXPECT_EQ(fixture.get_view_value("Lesions/0/RemeasuredDiameterMm"), "9.1");
        EXPECT_EQ(fixture.get_view_value("Blockers/0/Code"), "SizeChanged");
        EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
        correct_diameter(fixture, "A", choice);
        EXPECT_EQ(fixture.get_view_value("Lesions/0/RemeasuredDiameterMm"), "null");
        fixture.sign_report();
        EXPECT_EQ(fixture.get_view_value("Category"), expected_category);
    }
}

TEST(Remeasurement, AChangeThatCannotAlterTheCategoryIsShownButDoesNotBlock)
{
    ReviewFixture fixture({{"A", 0, 7.2}});
    fixture.accept_lesion("A");
    fixture.replace_result({{"A", 0, 7.9}});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/RemeasuredDiameterMm"), "7.9");
    fixture.sign_report();
    EXPECT_TRUE(fixture.get_view_value("Text").contains("Lesion 1: 7 mm"));
}

TEST(Remeasurement, ARejectionAppliesToTheRemeasuredCandidate)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.accept_lesion("A");
    fixture.replace_result({{"A", 2.5, 12}});
    fixture.reject_lesion("A");
    EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Category"), "1C1");
}

TEST(Duplicates, APolypAcceptedAgainInALatePositionBlocksSigningUntilItIsResolved)
{
    for (const auto &[action, expected_category] : {std::pair{"Join", "C2a"}, std::pair{"Distinguish", "C3"}}) {
        ReviewFixture fixture({{"A", 0, 8}, {"C", 50, 7}});
        fixture.accept_lesion("A");
        fixture.accept_lesion("C");
        fixture.replace_result({{"A", 0, 8, "B"}, {"C", 50, 7}}, {{"B", 0, 8, "A"}});
        fixture.accept_lesion("B");
        EXPECT_EQ(fixture.get_view_value("Lesions/1/SuggestedJoin"), "A");
        EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
        EXPECT_EQ(fixture.error_message, "Lesions 1 and 3 may be one polyp: join them, or keep them separate.");
        fixture.apply_action(std::string("'Lesion': 'B', 'Other': 'A', 'Action': '") + action + "'");
        fixture.sign_report();
        EXPECT_EQ(fixture.get_view_value("Category"), expected_category);
    }
}

TEST(Duplicates, APolypThatTheReaderAddedIsMatchedThroughItsCandidate)
{
    ReviewFixture fixture;
    fixture.apply_action("'Action': 'Add', 'Series': 0, 'Point': [200, 0, 0], 'DiameterMm': 7");
    fixture.replace_result({{"A", 200, 7, "B"}}, {{"B", 0, 7, "A"}});
    fixture.accept_lesion("B");
    EXPECT_EQ(fixture.get_view_value("Blockers/0/Code"), "PossibleDuplicate");
}

TEST(Duplicates, WithoutCandidatesTheLocationAlongTheColonDecides)
{
    /* The first point is in the sigmoid colon; 0 is in the cecum. */
    for (const auto &[x_mm, expected_count] : {std::pair{"42", "1"}, std::pair{"0", "0"}}) {
        ReviewFixture fixture;
        fixture.apply_action("'Action': 'Add', 'Series': 0, 'Point': [45, 0, 0], 'DiameterMm': 7");
        fixture.apply_action(std::string("'Action': 'Add', 'Series': 1, 'DiameterMm': 8, 'Point': [") + x_mm +
                             ", 0, 0]");
        EXPECT_EQ(fixture.get_view_value("Blockers/#"), expected_count);
    }
}

TEST(Duplicates, ThePartsOfASplitAreDistinct)
{
    ReviewFixture fixture({{"A", 0, 8, "B"}}, {{"B", 0, 8, "A"}});
    fixture.apply_action("'Action': 'Split', 'Lesion': 'A'");
    fixture.accept_lesion("A");
    fixture.accept_lesion("B");
    EXPECT_EQ(fixture.get_view_value("Blockers/#"), "0");
}

TEST(Numbering, NoActionRenumbersAnotherLesion)
{
    ReviewFixture fixture({{"A", 0, 8, "B"}, {"C", 50, 8}, {"D", 100, 8}, {"E", 150, 8}, {"F", 200, 8, nullptr, false}},
                          {{"B", 0, 8, "A"}});
    fixture.apply_action("'Action': 'Split', 'Lesion': 'A'");
    EXPECT_EQ(list_numbers(fixture), "A1 B5 C2 D3 E4 Fnull");
    fixture.apply_action("'Action': 'Join', 'Lesion': 'C', 'Other': 'D'");
    fixture.accept_lesion("F");
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 7");
    EXPECT_EQ(list_numbers(fixture), "A1 B5 C2 E4 +7 F6");
    fixture.apply_action("'Action': 'Split', 'Lesion': 'C'");
    fixture.apply_action("'Action': 'Reset', 'Lesion': 'F'");
    EXPECT_EQ(list_numbers(fixture), "A1 B5 C2 D3 E4 +7 Fnull");
}

TEST(Numbering, ADecidedLesionKeepsItsNumberThroughReanalysis)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.accept_lesion("A");
    fixture.replace_result({{"A", 50, 8}, {"B", 0, 8}});
    EXPECT_EQ(list_numbers(fixture), "A2 B1");
}

TEST(Numbering, ALesionThatVersion010SignedKeepsItsSignedNumberThroughReanalysis)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}});
    fixture.accept_lesion("A");
    fixture.accept_lesion("B");
    fixture.sign_report();
    /* That version stored no numbers, and no uids in a report. */
    const CtcReview *review = fixture.context.review;
    g_array_set_size(review->mark_numbers, 0);
    for (guint i = 0; i < review->lesions->len; i++) {
        static_cast<CtcLesion *>(review->lesions->pdata[i])->number = 0;
        replace_string(&static_cast<CtcReportedLesion *>(review->signed_report->lesions->pdata[i])->uid, nullptr);
    }
    fixture.replace_result({{"A", 100, 8}, {"B", 50, 8}, {"C", 0, 8}});
    EXPECT_EQ(list_numbers(fixture), "A3 B2 C1");
    fixture.accept_lesion("A");
    EXPECT_EQ(list_numbers(fixture), "A3 B2 C1");
}

TEST(Numbering, AnUndecidedMarkKeepsItsNumberWhenOtherMarksAppearOrDisappear)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}, {"C", 100, 8}});
    fixture.accept_lesion("C");
    fixture.replace_result({{"A", 150, 8}, {"B", 50, 8}, {"C", 100, 8}, {"D", 200, 8}});
    EXPECT_EQ(list_numbers(fixture), "A4 B2 C3 D5");
}

TEST(Numbering, RemovingALesionThatWasAddedBeforeTheMarksWereRevealedRenumbersNoMark)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}});
    fixture.context.second_reader = true;
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 7");
    fixture.apply_action("'Action': 'RevealMarks'");
    fixture.apply_action("'Action': 'Remove', 'Lesion': '" + fixture.get_view_value("Lesions/2/Id") + "'");
    EXPECT_EQ(list_numbers(fixture), "A2 B3");
}

TEST(Join, RetainsTheUidOfTheSignedLesion)
{
    for (const std::string members : {"'Lesion': 'A', 'Other': 'B'", "'Lesion': 'B', 'Other': 'A'"}) {
        ReviewFixture fixture({{"A", 0, 8}}, {{"B", 0, 8}});
        fixture.reject_lesion("A");
        fixture.accept_lesion("B");
        fixture.sign_report();
        std::string signed_uid = fixture.get_view_value("Lesions/1/Uid");
        fixture.apply_action("'Action': 'Join', " + members);
        EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Lesions/0/Uid"), "1" + signed_uid);
    }
}
