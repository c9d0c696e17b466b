#include "Engine/Review/audit_trail_json.h"
#include "Engine/Review/signing.h"
#include "UnitTests/Review/review_fixture.h"

namespace
{

const std::string SIGN_WITHOUT_REASON = "'Action': 'Sign', 'Signer': 'Reader', 'WholeColonRead': true";

/* Returns a line with the login, the action and the details of each event that readers see. */
std::string describe_trail(const CtcReview *review)
{
    g_autoptr(json_t) events = ctc_review_audit_view_to_json(review);
    std::string text;
    for (size_t i = 0; i < json_array_size(events); i++)
        for (const char *key : {"Login", "Action", "Details"})
            text += std::string(ctc_json_get_string(json_array_get(events, i), key)) + (key[0] == 'D' ? "\n" : "|");
    return text;
}

TEST(AuditTrail, NamesTheLoginAndTheChangeOfEachAction)
{
    ReviewFixture fixture({{"A", 10, 12}});
    fixture.context.user.login = "ann";
    fixture.accept_lesion("A");
    fixture.context.user.login = "bob";
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': 9, 'Confidence': 'Low'");
    fixture.apply_action("'Action': 'EditReport', 'Category': 'C3'");
    for (const char *text : {"Typ", "Typed"})
        fixture.apply_action(std::string("'Action': 'EditReport', 'Comment': '") + text + "'");
    EXPECT_EQ(describe_trail(fixture.context.review),
              "ann|Accept|Lesion 1: accepted, 12.0 mm, Sigmoid, Sessile\n"
              "bob|Correct|Lesion 1: accepted, 12.0 mm, Sigmoid, Sessile → accepted, 9.0 mm, Sigmoid, Sessile, "
              "Confidence Low\n"
              "bob|EditReport|Category: default → C3\n"
              "bob|EditReport|Comment: edited\n");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/DecidedBy/Login"), "ann");
}

TEST(AuditTrail, ASignatureIsImportedUnlessThisArchiveRequestedIt)
{
    ReviewFixture signing;
    signing.context.user = {"ann", "North", CTC_ROLE_SIGNER};
    g_autoptr(CtcReview) here = ctc_review_new();
    g_autoptr(CtcReview) elsewhere = ctc_review_new();
    signing.sign_report();
    ctc_review_record_signature_request(here, &signing.context);
    EXPECT_EQ(describe_trail(here), "");
    ctc_review_import_signature(here, signing.context.review);
    ctc_review_import_signature(elsewhere, signing.context.review);
    EXPECT_FALSE(ctc_review_get_latest_signature(here)->is_imported);
    EXPECT_EQ(describe_trail(here), "ann|Sign|Signed as C1 by Reader\n");
    EXPECT_TRUE(ctc_review_get_latest_signature(elsewhere)->is_imported);
    EXPECT_TRUE(describe_trail(elsewhere).starts_with("|ImportSignature|Signed as C1 by Reader at North on "));
}

TEST(Users, OnlyAnAmendmentNeedsAReason)
{
    ReviewFixture fixture;
    fixture.apply_action(SIGN_WITHOUT_REASON);
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 12");
    EXPECT_EQ(fixture.get_view_value("NeedsAmendmentReason"), "true");
    EXPECT_EQ(fixture.try_action(SIGN_WITHOUT_REASON + ", 'AmendmentReason': ' '"), ActionOutcome::Invalid);
    fixture.apply_action(SIGN_WITHOUT_REASON + ", 'AmendmentReason': 'A polyp was overlooked'");
    EXPECT_EQ(fixture.get_view_value("Signatures/1/AmendmentReason"), "A polyp was overlooked");
}

TEST(Users, ASupervisedReadersReportIsSignedOnlyByTheCountersignature)
{
    ReviewFixture fixture;
    fixture.context.user = {"trainee", nullptr, CTC_ROLE_SUPERVISED};
    fixture.apply_action("'Action': 'Sign', 'Signer': 'Trainee', 'WholeColonRead': true");
    EXPECT_EQ(fixture.get_view_value("State"), "AwaitingCountersignature");
    EXPECT_EQ(fixture.get_view_value("Signatures/#"), "0");
    EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
    fixture.context.user = {"ann", nullptr, CTC_ROLE_SIGNER};
    fixture.sign_report();
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
    EXPECT_EQ(fixture.get_view_value("Signatures/0/Login"), "ann");
    EXPECT_EQ(fixture.get_view_value("Signatures/0/DrafterLogin"), "trainee");
}

TEST(Users, AChangeAfterASubmissionIsNotAttributedToTheSupervisedReader)
{
    ReviewFixture fixture;
    fixture.context.user = {"trainee", nullptr, CTC_ROLE_SUPERVISED};
    fixture.sign_report();
    fixture.context.user = {"ann", nullptr, CTC_ROLE_SIGNER};
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 12");
    EXPECT_EQ(fixture.get_view_value("Preliminary"), "null");
    fixture.sign_report();
    EXPECT_EQ(ctc_review_get_latest_signature(fixture.context.review)->drafter, nullptr);
}

} // namespace
