#include "UnitTests/Review/review_fixture.h"

#include "Engine/Review/signing.h"

TEST(ReviewSigning, NeedsEveryMarkDecidedASignerAndTheWholeColonRead)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8, nullptr, false}});
    EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
    fixture.accept_lesion("A");
    EXPECT_EQ(fixture.try_action("'Action': 'Sign', 'Signer': 'Reader'"), ActionOutcome::Invalid);
    EXPECT_EQ(fixture.try_action("'Action': 'Sign', 'Signer': ' ', 'WholeColonRead': true"), ActionOutcome::Invalid);
    fixture.sign_report();
    EXPECT_EQ(fixture.get_view_value("State") + fixture.get_view_value("Signatures/0/Category"), "SignedC2a");
    EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
}

TEST(ReviewSigning, TheReportNumbersLesionsAsThePageDoes)
{
    ReviewFixture fixture({{"A", 0, 7}, {"B", 50, 8}, {"C", 100, 12}});
    fixture.accept_lesion("A");
    fixture.reject_lesion("B");
    fixture.accept_lesion("C");
    fixture.sign_report();
    EXPECT_NE(fixture.get_view_value("Text").find("Lesion 1: 7 mm sessile polyp in the sigmoid colon (supine).\n"
                                                  "Lesion 3: 12 mm sessile polyp in the sigmoid colon (supine).\n"),
              std::string::npos);
}

TEST(ReviewSigning, WaitsForTheAnalysis)
{
    ReviewFixture fixture;
    fixture.get_series(1)->status = CTC_STATUS_RUNNING;
    EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
    EXPECT_EQ(fixture.get_view_value("Blockers/0/Code") + fixture.get_view_value("Category"), "AnalysisPendingnull");
}

TEST(ReviewSigning, ListsTheChangesSinceSigning)
{
    ReviewFixture more_images, other_pixels, new_mark, new_text;
    for (ReviewFixture *fixture : {&more_images, &other_pixels, &new_mark, &new_text})
        fixture->sign_report();
    g_array_index(more_images.context.image_counts, guint, 0)++;
    replace_string(&other_pixels.get_series(0)->pixel_checksum, "other");
    new_mark.replace_result({{"A", 0, 8}});
    new_text.apply_action("'Action': 'EditReport', 'Comment': 'More.'");
    EXPECT_EQ(more_images.get_view_value("Changes") + other_pixels.get_view_value("Changes"),
              R"(["Images"]["Images"])");
    EXPECT_EQ(new_mark.get_view_value("Changes") + new_text.get_view_value("Changes"), R"(["Marks"]["Report"])");
    EXPECT_EQ(new_mark.get_view_value("State"), "ChangedSinceSigning");
}

TEST(ReviewSigning, NewIdsNewUidsAndAnUndoneEditAreNoChange)
{
    ReviewFixture fixture({{"A", 0, 8}});
    fixture.accept_lesion("A");
    fixture.sign_report();
    fixture.reject_lesion("A");
    fixture.accept_lesion("A");
    fixture.replace_result({{"Z", 0, 8}, {"Y", 90, 4, nullptr, false}});
    replace_string(&fixture.get_series(0)->series_uid, "9.9");
    ctc_review_rename_series(fixture.context.review, "1.1", "9.9");
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
}

TEST(ReviewSigning, AnAmendmentNamesTheReplacedReport)
{
    ReviewFixture fixture;
    fixture.sign_report();
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 12");
    fixture.sign_report();
    EXPECT_NE(fixture.get_view_value("Text").find("Replaces the report signed by Reader on "), std::string::npos);
    EXPECT_EQ(fixture.get_view_value("Signatures/0/Category") + fixture.get_view_value("Signatures/1/Category"),
              "C1C3");
}

TEST(ReviewSigning, AnImportedSignatureCopiesItsDecisionsOnce)
{
    ReviewFixture remote({{"A", 0, 12}}), local({{"A", 0, 12}});
    remote.accept_lesion("A");
    remote.sign_report();
    for (int repetition = 0; repetition < 2; repetition++) {
        ctc_review_import_signature(local.context.review, remote.context.review);
        EXPECT_EQ(local.get_view_value("Signatures/#"), "1");
    }
    EXPECT_EQ(local.get_view_value("State") + local.get_view_value("Lesions/0/Decision"), "SignedAccepted");
}

TEST(ReviewSigning, AnImportedSignatureOverwritesNoUnsignedWork)
{
    ReviewFixture remote({{"A", 0, 12}}), local({{"A", 0, 12}});
    remote.reject_lesion("A");
    remote.sign_report();
    local.accept_lesion("A");
    ctc_review_import_signature(local.context.review, remote.context.review);
    EXPECT_EQ(local.get_view_value("State") + local.get_view_value("Lesions/0/Decision"),
              "ChangedSinceSigningAccepted");
}

TEST(ReviewSigning, TheLaterOfTwoReportsAppliesInAnyImportOrder)
{
    ReviewFixture remote;
    remote.sign_report();
    g_autoptr(CtcReview) first = ctc_review_copy(remote.context.review);
    remote.apply_action("'Action': 'Add', 'DiameterMm': 12");
    remote.sign_report();
    for (const auto &order : {std::pair{first, remote.context.review}, std::pair{remote.context.review, first}}) {
        ReviewFixture local;
        ctc_review_import_signature(local.context.review, order.first);
        ctc_review_import_signature(local.context.review, order.second);
        EXPECT_EQ(local.get_view_value("State") + local.get_view_value("Category") +
                      local.get_view_value("Signatures/#"),
                  "SignedC32");
    }
}
