/* Two readers on one review: which actions conflict, and what Undo restores. */
#include "Engine/Review/review_json.h"
#include "Engine/Review/undo_json.h"
#include "UnitTests/Review/review_fixture.h"

namespace
{

constexpr const char *ACCEPT_A = "'Action': 'Accept', 'Lesion': 'A'";

ActionOutcome try_action_on_revision(ReviewFixture &fixture, const std::string &revision, const std::string &members)
{
    return fixture.try_action(members + ", 'Revision': '" + revision + "'");
}

/* Applies @first, and then tries @second with the Revision from before @first. */
ActionOutcome try_concurrent_actions(ReviewFixture &fixture, const std::string &first, const std::string &second)
{
    std::string revision = fixture.get_view_value("Revision");
    fixture.apply_action(first);
    return try_action_on_revision(fixture, revision, second);
}

std::string format_edit(const std::string &field, const std::string &value)
{
    return "'Action': 'EditReport', '" + field + "': '" + value + "'";
}

/* Applies the action with @members, and returns the members of the action that undoes it. */
std::string apply_undoable_action(ReviewFixture &fixture, const std::string &members)
{
    g_autoptr(CtcReview) original = ctc_review_copy(fixture.context.review);
    fixture.apply_action(members);
    g_autoptr(CtcUndoRecord) record = ctc_record_undo(original, &fixture.context);
    if (record == nullptr)
        throw std::runtime_error("The action {" + members + "} has no undo record.");
    g_autofree char *token = ctc_undo_record_to_token(record);
    return std::string("'Action': 'Undo', 'Token': '") + token + "'";
}

/* Omits the audit trail, which an Undo extends. */
std::string format_review(const ReviewFixture &fixture)
{
    g_autoptr(CtcReview) review = ctc_review_copy(fixture.context.review);
    g_ptr_array_set_size(review->audit_trail, 0);
    g_autofree char *text = ctc_review_format_json(review);
    return text;
}

} // namespace

TEST(ConcurrentActions, TwoEditsConflictOnlyIfTheyChangeTheSameField)
{
    struct Field {
        std::string name, first_value, second_value;
    };
    const Field FIELDS[] = {{"Indication", "a", "b"},     {"Technique", "a", "b"},      {"Comment", "a", "b"},
                            {"Recommendation", "a", "b"}, {"CategoryReason", "a", "b"}, {"Category", "C1", "C3"},
                            {"Extracolonic", "E3", "E4"}};
    for (const Field &first : FIELDS)
        for (const Field &second : FIELDS) {
            SCOPED_TRACE(first.name + " and " + second.name);
            ReviewFixture fixture;
            bool is_same_field = first.name == second.name;
            EXPECT_EQ(try_concurrent_actions(fixture, format_edit(first.name, first.first_value),
                                             format_edit(second.name, second.second_value)),
                      is_same_field ? ActionOutcome::Conflict : ActionOutcome::Applied);
            EXPECT_EQ(fixture.get_view_value("Report/" + first.name), first.first_value);
            EXPECT_EQ(fixture.get_view_value("Report/" + second.name),
                      is_same_field ? first.first_value : second.second_value);
        }
}

TEST(ConcurrentActions, ADecisionAndAnEditDoNotConflictInEitherOrder)
{
    const std::string EDIT = format_edit("Comment", "Text");
    for (bool is_edit_first : {false, true}) {
        ReviewFixture fixture({{"A", 0, 8}});
        EXPECT_EQ(try_concurrent_actions(fixture, is_edit_first ? EDIT : ACCEPT_A, is_edit_first ? ACCEPT_A : EDIT),
                  ActionOutcome::Applied);
        EXPECT_EQ(fixture.get_view_value("Report/Comment") + fixture.get_view_value("Lesions/0/Decision"),
                  "TextAccepted");
    }
}

TEST(ConcurrentActions, AnEditSurvivesANewAnalysisAndCanBeRepeated)
{
    ReviewFixture fixture({{"A", 0, 8}});
    std::string revision = fixture.get_view_value("Revision");
    fixture.replace_result({{"A", 70, 15}});
    for (int i = 0; i < 2; i++)
        EXPECT_EQ(try_action_on_revision(fixture, revision, format_edit("Comment", "Text")), ActionOutcome::Applied);
}

TEST(ConcurrentActions, TwoDecisionsConflict)
{
    ReviewFixture fixture({{"A", 0, 8}});
    EXPECT_EQ(try_concurrent_actions(fixture, ACCEPT_A, "'Action': 'Reset', 'Lesion': 'A'"), ActionOutcome::Conflict);
}

TEST(ConcurrentActions, ActionsConflictOnlyIfTheyNameTheSameLesion)
{
    const std::string JOIN_A_B = "'Action': 'Join', 'Lesion': 'A', 'Other': 'B'",
                      ACCEPT_B = "'Action': 'Accept', 'Lesion': 'B'";
    const std::string ACCEPT_E = "'Action': 'Accept', 'Lesion': 'E'", RESET_E = "'Action': 'Reset', 'Lesion': 'E'";
    const std::tuple<std::string, std::string, ActionOutcome> CASES[] = {
        {ACCEPT_A, ACCEPT_B, ActionOutcome::Applied},
        {ACCEPT_A, RESET_E, ActionOutcome::Applied},
        {RESET_E, JOIN_A_B, ActionOutcome::Applied},
        {"'Action': 'Add', 'DiameterMm': 9", ACCEPT_A, ActionOutcome::Applied},
        {ACCEPT_B, JOIN_A_B, ActionOutcome::Conflict},
        {JOIN_A_B, ACCEPT_B, ActionOutcome::Conflict},
        {RESET_E, ACCEPT_E, ActionOutcome::Conflict},
        {"'Action': 'Correct', 'Lesion': 'E', 'DiameterMm': 6", RESET_E, ActionOutcome::Conflict},
    };
    for (const auto &[first, second, expected] : CASES) {
        ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 7}, {"E", 90, 5, nullptr, false}});
        fixture.apply_action(ACCEPT_E);
        EXPECT_EQ(try_concurrent_actions(fixture, first, second), expected) << first << " and " << second;
    }
}

TEST(ConcurrentActions, ASignatureConflictsWithAnEditInEitherOrder)
{
    ReviewFixture edited_first, signed_first;
    EXPECT_EQ(try_concurrent_actions(edited_first, format_edit("Comment", "a"), SIGN_ACTION), ActionOutcome::Conflict);
    EXPECT_EQ(try_concurrent_actions(signed_first, SIGN_ACTION, format_edit("Comment", "a")), ActionOutcome::Conflict);
}

TEST(ConcurrentActions, ASignatureConflictsWithANewPrior)
{
    ReviewFixture fixture;
    std::string revision = fixture.get_view_value("Revision");
    fixture.add_prior_study({"A", 0, 8});
    EXPECT_EQ(try_action_on_revision(fixture, revision, SIGN_ACTION), ActionOutcome::Conflict);
}

TEST(Undo, RestoresTheReviewBeforeEachActionOfASequence)
{
    ReviewFixture fixture({{"A", 0, 8, "C"}, {"B", 50, 7}, {"E", 90, 5, nullptr, false}}, {{"C", 0, 9, "A"}});
    std::string prior_id = fixture.add_prior_study({"A", 0, 6});
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 12");
    fixture.apply_action("'Action': 'Add', 'DiameterMm': 13.0");
    const std::string ACTIONS[] = {
        "'Action': 'RevealMarks'",
        "'Action': 'Remove', 'Lesion': '" + fixture.get_view_value("Lesions/2/Id") + "'",
        ACCEPT_A,
        "'Action': 'Reject', 'Lesion': 'A', 'Reason': 'Fold'",
        ACCEPT_A,
        "'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': 11.0, 'Segment': 'Cecum'",
        "'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': 11",
        "'Action': 'Pair', 'Lesion': 'A', 'Prior': '" + prior_id + "'",
        "'Action': 'Pair', 'Lesion': 'B', 'Prior': '" + prior_id + "'",
        "'Action': 'Split', 'Lesion': 'A'",
        "'Action': 'Join', 'Lesion': 'B', 'Other': 'C'",
        "'Action': 'Accept', 'Lesion': 'E'",
        "'Action': 'Reset', 'Lesion': 'E'",
        "'Action': 'Add', 'Series': 0, 'Point': [200, 0, 0]",
    };
    std::vector<std::pair<std::string, std::string>> history;
    for (const std::string &action : ACTIONS) {
        std::string review = format_review(fixture);
        history.emplace_back(review, apply_undoable_action(fixture, action));
    }
    for (; !history.empty(); history.pop_back()) {
        fixture.apply_action(history.back().second);
        EXPECT_EQ(format_review(fixture), history.back().first) << ACTIONS[history.size() - 1];
    }
}

TEST(Undo, KeepsLaterWorkOnOtherLesionsAndFields)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 7}});
    std::string undo = apply_undoable_action(fixture, ACCEPT_A);
    std::string revision = fixture.get_view_value("Revision");
    fixture.reject_lesion("B");
    fixture.apply_action(format_edit("Comment", "Theirs"));
    EXPECT_EQ(try_action_on_revision(fixture, revision, undo), ActionOutcome::Applied);
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Decision") + fixture.get_view_value("Lesions/1/Decision") +
                  fixture.get_view_value("Report/Comment"),
              "nullRejectedTheirs");
}

TEST(Undo, IsRefusedAfterLaterWorkThatItWouldOverwriteOrDuplicate)
{
    const std::string ACCEPT_E = "'Action': 'Accept', 'Lesion': 'E'";
    const std::pair<std::string, std::string> CASES[] = {
        {"'Action': 'Correct', 'Lesion': 'E', 'DiameterMm': 6", "'Action': 'Correct', 'Lesion': 'E', 'DiameterMm': 7"},
        {"'Action': 'Reject', 'Lesion': 'E', 'Reason': 'Fold'", ACCEPT_E},
        {"'Action': 'Reset', 'Lesion': 'E'", ACCEPT_E},
        {"'Action': 'Correct', 'Lesion': 'E', 'DiameterMm': 6", SIGN_ACTION},
    };
    for (const auto &[action, later_action] : CASES) {
        ReviewFixture fixture({{"E", 90, 5, nullptr, false}});
        fixture.apply_action(ACCEPT_E);
        std::string undo = apply_undoable_action(fixture, action);
        fixture.apply_action(later_action);
        EXPECT_EQ(fixture.try_action(undo), ActionOutcome::Conflict) << action << " and then " << later_action;
    }
}

TEST(Undo, DoesNotPairOnePriorWithTwoLesions)
{
    ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 7}});
    std::string prior_id = fixture.add_prior_study({"A", 0, 6});
    fixture.pair_lesion("A", prior_id);
    std::string undo = apply_undoable_action(fixture, "'Action': 'Pair', 'Lesion': 'A', 'Prior': null");
    fixture.pair_lesion("B", prior_id);
    EXPECT_EQ(fixture.try_action(undo), ActionOutcome::Conflict);
}

TEST(Undo, IsRefusedForAnotherResultAndForAMalformedToken)
{
    ReviewFixture fixture({{"A", 0, 8}});
    std::string undo = apply_undoable_action(fixture, ACCEPT_A);
    fixture.replace_result({{"A", 70, 15}});
    EXPECT_EQ(fixture.try_action(undo), ActionOutcome::Conflict);
    for (const char *token : {"''", "'e30='", "'?'", "5", "null"}) {
        EXPECT_EQ(fixture.try_action(std::string("'Action': 'Undo', 'Token': ") + token), ActionOutcome::Invalid);
        EXPECT_TRUE(fixture.error_message.starts_with("Token must be")) << fixture.error_message;
    }
}
