#include "UnitTests/Review/review_fixture.h"

#include <stdexcept>

TEST(Lesions, AMatchedPairIsOneLesionWithTheLargerDiameter)
{
    ReviewFixture fixture({{"A", 0, 8, "B"}}, {{"B", 50, 9.5, "A", false}});
    EXPECT_EQ(fixture.get_view_value("Lesions/#"), "1");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm"), "9.5");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Sightings/1/Files"), "files/1/B");
}

TEST(Lesions, ADecisionChangesNeitherOrderNorNumbers)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}, {"C", 100, 8, nullptr, false}});
    fixture.reject_lesion("B");
    EXPECT_EQ(fixture.get_view_value("Lesions/1/Id") + fixture.get_view_value("Lesions/1/Number") +
                  fixture.get_view_value("Lesions/2/Number"),
              "B2null");
}

TEST(Anchoring, DecisionsFollowTheLocationWhenIdsAreSwapped)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}});
    fixture.accept_lesion("A");
    fixture.reject_lesion("B");
    fixture.replace_result({{"A", 50.5, 8.4}, {"B", 1, 8}});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision") + fixture.get_view_value("Lesions/1/Decision"),
              "RejectedAccepted");
}

TEST(Anchoring, ARejectionAppliesToNoOtherCandidate)
{
    for (const CandidateSpec &other : {CandidateSpec{"A", 3, 8}, CandidateSpec{"A", 0, 12}, CandidateSpec{"A", 0, 5}}) {
        ReviewFixture fixture({{"A", 0, 8}});
        fixture.reject_lesion("A");
        fixture.replace_result({other}, {{"B", 0, 8}});
        EXPECT_EQ(fixture.get_view_value("Blockers/0/Message"), "2 marks are undecided.")
            << other.x_mm << " " << other.diameter_mm;
    }
}

TEST(Anchoring, ARejectionAppliesOnlyToTheNearestOfTwoCandidates)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.reject_lesion("A");
    fixture.replace_result({{"A", 1.5, 8}, {"B", 0.2, 8}});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision") + fixture.get_view_value("Lesions/1/Decision"),
              "nullRejected");
}

TEST(Anchoring, ARejectionAppliesAgainWhenItsCandidateReturns)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.reject_lesion("A");
    fixture.replace_result({});
    EXPECT_EQ(fixture.get_view_value("Lesions/#"), "0");
    fixture.replace_result({{"Z", 0, 8}});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision"), "Rejected");
}

TEST(Anchoring, AMatchThatArrivesLaterIsUndecidedAndOfferedForJoining)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.reject_lesion("A");
    fixture.replace_result({{"A", 0, 8, "B"}}, {{"B", 0, 8, "A"}});
    EXPECT_EQ(fixture.get_view_value("Lesions/1/Decision") + fixture.get_view_value("Lesions/1/SuggestedJoin"),
              "nullA");
}

TEST(Anchoring, AnAcceptedPolypPersistsWithoutItsCandidateOrItsImages)
{
    ReviewFixture fixture({{"A", 0, 12}});
    fixture.accept_lesion("A");
    fixture.replace_result({});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Sightings/0/Origin") + fixture.get_view_value("Category"), "EarlierC3");
    g_ptr_array_remove_index(fixture.context.result->series, 0);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Sightings/0/Origin") + fixture.get_view_value("Category"),
              "ImagesGoneC3");
}

TEST(Anchoring, TwoPositionsUnderOneUidKeepTheirOwnDecisions)
{
    ReviewFixture fixture({{"A", 0, 8}}, {{"B", 0, 8}});
    replace_string(&fixture.get_series(1)->series_uid, "1.1");
    fixture.reject_lesion("B");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision") + fixture.get_view_value("Lesions/1/Decision"),
              "nullRejected");
}

TEST(Anchoring, TheSamePixelsUnderANewUidKeepTheirDecisions)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.reject_lesion("A");
    replace_string(&fixture.get_series(0)->series_uid, "9.9");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision"), "Rejected");
}

TEST(Actions, ACorrectionPersistsThroughReanalysisUntilItIsReset)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': 11, 'Segment': 'Cecum'");
    fixture.replace_result({{"A", 0, 8.5}});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm"), "11");
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': null");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm") + fixture.get_view_value("Lesions/0/Segment"), "8.5Cecum");
}

TEST(Actions, ASplitMatchStaysSplitAndItsSecondPartNeedsADecision)
{
    ReviewFixture fixture({{"A", 0, 8, "B"}}, {{"B", 0, 8, "A"}});
    fixture.reject_lesion("A");
    fixture.apply_action("'Action': 'Split', 'Lesion': 'A'");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision") + fixture.get_view_value("Lesions/1/Decision") +
                  fixture.get_view_value("Lesions/1/SuggestedJoin"),
              "Rejectednullnull");
}

TEST(Actions, JoiningPropagatesAnAcceptanceButNoRejection)
{
    for (bool is_accepted : {true, false}) {
        ReviewFixture fixture({{"A", 0, 8}}, {{"B", 0, 8}});
        if (is_accepted)
            fixture.accept_lesion("B");
        else
            fixture.reject_lesion("B");
        fixture.apply_action("'Action': 'Join', 'Lesion': 'A', 'Other': 'B'");
        EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Lesions/0/Decision"),
                  is_accepted ? "1Accepted" : "1null");
    }
}

TEST(Actions, AddingAtACandidateAcceptsItInsteadOfCountingItTwice)
{
    ReviewFixture fixture({{"A", 0, 8, nullptr, false}});
    fixture.apply_action("'Action': 'Add', 'Series': 0, 'Point': [2, 0, 0]");
    EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Lesions/0/Id") +
                  fixture.get_view_value("Lesions/0/Decision"),
              "1AAccepted");
}

TEST(Actions, AddingAtARejectedLesionIsRefusedAndKeepsTheRejection)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.apply_action("'Action': 'Reject', 'Lesion': 'A', 'Reason': 'Stool'");
    for (std::string size : {"", ", 'DiameterMm': 9"}) {
        EXPECT_EQ(fixture.try_action("'Action': 'Add', 'Series': 0, 'Point': [2, 0, 0]" + size),
                  ActionOutcome::Invalid);
        EXPECT_NE(fixture.error_message.find("rejected"), std::string::npos);
    }
    EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Lesions/0/Reason"), "1Stool");
}

TEST(Actions, AddingAPolypAtTheCenterOfALargeUnmarkedCandidateKeepsThePolypsSize)
{
    ReviewFixture fixture({{"A", 0, 60, nullptr, false}});
    fixture.apply_action("'Action': 'Add', 'Series': 0, 'Point': [2, 0, 0]");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision") + fixture.get_view_value("Lesions/0/DiameterMm"),
              "Accepted7.0");
}

TEST(Actions, AnAddedPolypIsAssociatedWithALaterMarkAndKeepsItsMeasurement)
{
    ReviewFixture fixture;
    fixture.apply_action("'Action': 'Add', 'Series': 1, 'Point': [20, 0, 0]");
    fixture.replace_result({}, {{"A", 21, 9}});
    EXPECT_EQ(fixture.get_view_value("Lesions/#"), "1");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DiameterMm"), "7.0");
    fixture.apply_action("'Action': 'Remove', 'Lesion': '" + fixture.get_view_value("Lesions/0/Id") + "'");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Id") + fixture.get_view_value("Lesions/0/Decision"), "Anull");
}

TEST(Actions, AnAddedPolypTakesTheSegmentOfTheLoopThatItLiesIn)
{
    ReviewFixture fixture;
    for (const char *x_mm : {"28", "45", "200"})
        fixture.apply_action(std::string("'Action': 'Add', 'Series': 0, 'Point': [") + x_mm + ", 0, 0]");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Segment") + fixture.get_view_value("Lesions/1/Segment") +
                  fixture.get_view_value("Lesions/2/Segment"),
              "CecumSigmoidUnknown");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DistanceFromAnusMm"), "1500");
}

TEST(Actions, AViewFromBeforeANewAnalysisIsRefused)
{
    ReviewFixture fixture({{"A", 0, 8}});
    std::string stale_revision = fixture.get_view_value("Revision");
    fixture.replace_result({{"A", 70, 15}});
    EXPECT_EQ(
        fixture.try_action("'Action': 'Reject', 'Lesion': 'A', 'Reason': 'Fold', 'Revision': '" + stale_revision + "'"),
        ActionOutcome::Conflict);
}

TEST(Actions, AnInvalidRequestIsRefusedAndTheErrorNamesTheMember)
{
    const std::pair<const char *, const char *> CASES[] = {
        {"'Action': 'Delete'", "Delete"},
        {"'Action': 'Accept', 'Lesion': 'Z'", "Lesion"},
        {"'Action': 'Reject', 'Lesion': 'A'", "Reason"},
        {"'Action': 'Reject', 'Lesion': 'A', 'Reason': 'Whim'", "Reason"},
        {"'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': '9'", "DiameterMm"},
        {"'Action': 'Correct', 'Lesion': 'A', 'Size': 9", "Size"},
        {"'Action': 'Correct', 'Lesion': 'A', 'Segment': 'Ileum'", "Segment"},
        {"'Action': 'Join', 'Lesion': 'A', 'Other': 'A'", "itself"},
        {"'Action': 'Split', 'Lesion': 'A'", "split"},
        {"'Action': 'Remove', 'Lesion': 'A'", "Reject"},
        {"'Action': 'Add'", "DiameterMm"},
        {"'Action': 'Add', 'Series': 2, 'Point': [0, 0, 0]", "Series"},
        {"'Action': 'Add', 'Series': 0, 'Point': [0, 0]", "Point"},
        {"'Action': 'Pair', 'Lesion': 'A', 'Prior': 'none'", "Prior"},
        {"'Action': 'EditReport', 'Category': 'C2'", "Category"},
        {"'Action': 'EditReport', 'Comment': 5", "Comment"},
        {"'Action': 'EditReport', 'Comment': '\\u001b'", "Comment"},
    };
    ReviewFixture fixture({{"A", 0, 8}});
    for (const auto &[request, member_name] : CASES) {
        EXPECT_EQ(fixture.try_action(request), ActionOutcome::Invalid) << request;
        EXPECT_NE(fixture.error_message.find(member_name), std::string::npos) << fixture.error_message;
    }
}

TEST(Actions, AnUnmarkedCandidateThatWasCorrectedNeedsADecisionBeforeSigning)
{
    ReviewFixture fixture({{"A", 0, 8, nullptr, false}});
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': 14");
    EXPECT_EQ(fixture.get_view_value("Category") + " " + fixture.get_view_value("Blockers/0/Code"),
              "null UndecidedMarks");
    fixture.accept_lesion("A");
    fixture.apply_action("'Action': 'Reset', 'Lesion': 'A'");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Corrected/0") + " " + fixture.get_view_value("Blockers/0/Code"),
              "DiameterMm UndecidedMarks");
}

TEST(Actions, UndoingTheDecisionOnAnUnmarkedCandidateMakesItUnmarkedAgain)
{
    ReviewFixture fixture({{"A", 0, 8, nullptr, false}});
    fixture.accept_lesion("A");
    fixture.apply_action("'Action': 'Reset', 'Lesion': 'A'");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Number") + " " + fixture.get_view_value("Category"), "null C1");
}

TEST(ReviewFixture, ASetUpActionThatIsRefusedFailsTheTest)
{
    ReviewFixture fixture({{"A", 0, 8}});
    EXPECT_THROW(fixture.accept_lesion("Z"), std::runtime_error);
    EXPECT_THROW(fixture.sign_report(), std::runtime_error);
}

TEST(Actions, AStaleRevisionIsReportedBeforeAnInvalidValue)
{
    ReviewFixture fixture({{"A", 0, 8}});
    EXPECT_EQ(fixture.try_action("'Action': 'Reject', 'Lesion': 'A', 'Reason': 5, 'Revision': '0'"),
              ActionOutcome::Conflict);
}

TEST(SecondReader, MarksStayHiddenAndBlockSigningUntilRevealed)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.context.second_reader = true;
    fixture.apply_action("'Action': 'Add', 'Series': 0, 'Point': [80, 0, 0]");
    EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Blockers/#") +
                  fixture.get_view_value("Blockers/0/Code"),
              "11MarksHidden");
    EXPECT_EQ(fixture.try_action("'Action': 'Accept', 'Lesion': 'A'"), ActionOutcome::Invalid);
    fixture.apply_action("'Action': 'RevealMarks'");
    EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Blockers/0/Code"), "2UndecidedMarks");
}
