#include "Engine/Review/attachment.h"
#include "Engine/Review/audit_trail_json.h"
#include "Engine/Review/combination.h"
#include "Engine/Review/patient_identity.h"
#include "Engine/Review/review_json.h"
#include "Engine/Review/series_move.h"
#include "Engine/Review/sr_import.h"
#include "Engine/Review/undo_json.h"
#include "UnitTests/Review/review_fixture.h"

#include <algorithm>

namespace
{

using Uids = std::vector<const char *>;

Uids terminate_list(Uids uids)
{
    uids.push_back(nullptr);
    return uids;
}

/* The review of a study in the archive, with the UIDs of its CT series. */
struct Study {
    ReviewFixture fixture;
    Uids uids = {"1.1", "1.2"};
    bool is_move_running = false;

    /* A study with an undecided 12 mm polyp A in series 1.1 and a 7 mm polyp B in series 1.2. */
    Study() : fixture({{"A", 10, 12}}, {{"B", 50, 7}})
    {
    }

    /* A study without marks. */
    explicit Study(const Uids &series_uids) : uids(series_uids)
    {
        for (size_t i = 0; i < uids.size(); i++)
            replace_string(&fixture.get_series(i)->series_uid, uids[i]);
    }

    CtcReview *get_review() const
    {
        return fixture.context.review;
    }

    /* Also checks that the outcome survives storing, and that a second reconciliation changes nothing. */
    void set_series(const Uids &present_uids)
    {
        uids = present_uids;
        ctc_review_reconcile_series(get_review(), terminate_list(uids).data(), is_move_running);
        g_autoptr(json_t) json = ctc_review_to_json(get_review());
        g_autoptr(CtcReview) decoded = ctc_review_from_json(json, nullptr);
        ASSERT_NE(decoded, nullptr);
        ctc_review_reconcile_series(decoded, terminate_list(uids).data(), is_move_running);
        EXPECT_TRUE(ctc_review_is_equal(decoded, get_review()));
    }

    void receive_series(const Study &source, const char *old_uid, const char *new_uid, bool is_other_patient,
                        bool is_modification = false)
    {
        uids.push_back(new_uid);
        Uids source_uids = terminate_list(source.uids), target_uids = terminate_list(uids);
        CtcSeriesMove move = {old_uid,          new_uid,        source_uids.data(), target_uids.data(),
                              is_other_patient, is_modification};
        for (int repetition = 0; repetition < 2; repetition++) {
            ctc_review_record_arrival(get_review(), source.get_review(), &move);
            ctc_review_record_departure(source.get_review(), &move);
            set_series(uids);
        }
    }

    void merge_study(const Study &source, bool is_other_patient)
    {
        receive_series(source, source.uids[0], "9.1", is_other_patient);
        receive_series(source, source.uids[1], "9.2", is_other_patient);
    }

    void end_move()
    {
        is_move_running = false;
        set_series(uids);
    }

    /* Applies the action with @members, and returns the members of the action that undoes it. */
    std::string apply_undoable_action(const std::string &members)
    {
        g_autoptr(CtcReview) original = ctc_review_copy(get_review());
        fixture.apply_action(members);
        set_series(uids);
        g_autoptr(CtcUndoRecord) record = ctc_record_undo(original, &fixture.context);
        g_autofree char *token = ctc_undo_record_to_token(record);
        return std::string("'Action': 'Undo', 'Token': '") + token + "'";
    }

    void set_pixel_checksums(const char *first, const char *second)
    {
        replace_string(&fixture.get_series(0)->pixel_checksum, first);
        replace_string(&fixture.get_series(1)->pixel_checksum, second);
    }

    /* Imports the review of @source as from an SR whose UIDs were changed outside the archive. */
    void import_moved_sr(const Study &source)
    {
        g_autoptr(CtcReview) embedded = ctc_review_copy(source.get_review());
        ctc_review_import_moved_sr(get_review(), embedded, fixture.context.result, fixture.context.image_counts);
        set_series(uids);
    }

    void accept_and_sign()
    {
        fixture.accept_lesion("A");
        fixture.accept_lesion("B");
        fixture.apply_action("'Action': 'EditReport', 'Comment': 'Two polyps'");
        fixture.sign_report();
    }

    /* Returns the members of the action that undoes it. */
    std::string resolve_conflict(const std::string &resolution)
    {
        return apply_undoable_action("'Action': 'ResolveConflict', 'Resolution': '" + resolution + "', 'Conflict': '" +
                                     fixture.get_view_value("Conflicts/0/Id") + "'");
    }

    /* Returns the accepted diameters, the signed category, the comment and the number of conflicts. */
    std::string describe_review() const
    {
        std::vector<int> diameters_mm;
        for (guint i = 0; i < get_review()->lesions->len; i++) {
            const auto *lesion = static_cast<const CtcLesion *>(get_review()->lesions->pdata[i]);
            if (lesion->decision == CTC_DECISION_ACCEPTED)
                diameters_mm.push_back((int)ctc_lesion_get_corrected_properties(lesion).diameter_mm);
        }
        std::ranges::sort(diameters_mm);
        std::string text;
        for (int diameter_mm : diameters_mm)
            text += std::to_string(diameter_mm) + " ";
        const CtcSignature *signature = ctc_review_get_latest_signature(get_review());
        return text + (signature != nullptr ? ctc_category_get_name(signature->category) : "unsigned") + " '" +
               get_review()->fields.texts[CTC_REPORT_TEXT_COMMENT] + "' " + fixture.get_view_value("Conflicts/#");
    }
};

TEST(Ownership, AnotherPatientsReviewIsNotShownAndLeavesWithItsSeries)
{
    Study source, target({"2.1", "2.2"});
    source.accept_and_sign();
    target.merge_study(source, true);
    EXPECT_EQ(target.describe_review(), "unsigned '' 1");
    EXPECT_EQ(target.fixture.get_view_value("Conflicts/0/Content"), "null");
    EXPECT_EQ(target.fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
    target.set_series({"2.1", "2.2"});
    EXPECT_EQ(target.describe_review(), "unsigned '' 0");
    EXPECT_EQ(target.fixture.get_view_value("State"), "Unread");
}

/* Accepts one lesion that measures 12 mm in series 1.1 and 7 mm in series 1.2. */
void accept_matched_lesion(Study &study)
{
    study.fixture.replace_result({{"A", 10, 12, "B"}}, {{"B", 50, 7, "A"}});
    study.fixture.accept_lesion("A");
}

TEST(Ownership, AMatchedLesionHasOnlyTheSizesOfTheSeriesThatArePresent)
{
    for (bool is_other_patient : {false, true}) {
        Study source, target(Uids{});
        accept_matched_lesion(source);
        target.receive_series(source, "1.1", "9.1", is_other_patient);
        source.set_series({"1.2"});
        EXPECT_EQ(source.describe_review(), "7 unsigned '' 0");
        EXPECT_EQ(target.describe_review(), "12 unsigned '' 0");
        EXPECT_EQ(target.fixture.get_view_value("Lesions/0/Sightings/#"), "1");
        source.set_series({"1.1", "1.2"});
        EXPECT_EQ(source.describe_review(), "12 unsigned '' 0");
    }
}

TEST(Ownership, ACorrectedSizeLeavesWithTheScanThatItWasTakenFrom)
{
    for (int corrected_mm : {14, 8}) {
        Study source, target(Uids{});
        accept_matched_lesion(source);
        source.fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': " +
                                    std::to_string(corrected_mm));
        source.fixture.sign_report();
        target.receive_series(source, "1.1", "9.1", false);
        source.set_series({"1.2"});
        EXPECT_EQ(source.describe_review().substr(0, 2), corrected_mm == 14 ? "7 " : "8 ");
        source.set_series({"1.1", "1.2"});
        EXPECT_EQ(source.fixture.get_view_value("State"), "Signed");
    }
}

std::string list_audit_details(const Study &study)
{
    g_autoptr(json_t) events = ctc_review_audit_view_to_json(study.get_review());
    std::string text;
    for (size_t i = 0; i < json_array_size(events); i++)
        text += std::string(ctc_json_get_string(json_array_get(events, i), "Details")) + ";";
    return text;
}

TEST(Ownership, AnnotationsAndTheirEventsReachNoOtherPatient)
{
    Study source, target(Uids{});
    for (const char *series_index : {"0", "1"})
        source.fixture.apply_action(std::string("'Action': 'AddBookmark', 'Point': [1, 2, 3], 'Series': ") +
                                    series_index);
    target.receive_series(source, "1.1", "9.1", true);
    source.set_series({"1.2"});
    EXPECT_EQ(source.fixture.get_view_value("Bookmarks/#"), "1");
    EXPECT_EQ(source.fixture.get_view_value("Bookmarks/0/Position"), "Prone");
    EXPECT_EQ(list_audit_details(source), ";Bookmark added (Prone);");
    EXPECT_EQ(target.fixture.get_view_value("Bookmarks/#"), "1");
    EXPECT_EQ(target.fixture.get_view_value("Bookmarks/0/Position"), "Supine");
    EXPECT_EQ(list_audit_details(target), "Bookmark added (Supine);");
}

TEST(Ownership, TheColonoscopyAndTheAuditTrailFollowACorrectedStudy)
{
    Study source, corrected(Uids{});
    source.accept_and_sign();
    source.fixture.apply_action("'Action': 'RecordColonoscopy', 'Colonoscopy': {'Date': '20240301', 'Findings': []}");
    std::string details = list_audit_details(source);
    corrected.receive_series(source, "1.1", "9.1", true, true);
    corrected.receive_series(source, "1.2", "9.2", true, true);
    EXPECT_EQ(corrected.fixture.get_view_value("Colonoscopy/Date"), "20240301");
    EXPECT_EQ(list_audit_details(corrected), details);
    source.set_series({});
    EXPECT_EQ(source.fixture.get_view_value("Colonoscopy"), "null");
}

TEST(Ownership, AnotherPatientsReviewStaysAConflictWhenModifyCopiesItsSeriesFirst)
{
    Study source, merged({"2.1", "2.2"}), modified(Uids{});
    source.accept_and_sign();
    merged.fixture.apply_action("'Action': 'EditReport', 'Comment': 'Normal'");
    merged.merge_study(source, true);
    modified.is_move_running = true;
    modified.receive_series(merged, "9.1", "8.1", false, true);
    modified.receive_series(merged, "9.2", "8.2", false, true);
    EXPECT_EQ(ctc_review_get_latest_signature(modified.get_review()), nullptr);
    modified.receive_series(merged, "2.1", "8.3", false, true);
    modified.receive_series(merged, "2.2", "8.4", false, true);
    modified.end_move();
    EXPECT_EQ(modified.describe_review(), "unsigned 'Normal' 1");
}

TEST(Ownership, ASplitOfAConflictGivesTheSameReviewInEitherOrderOfItsSeries)
{
    for (const Uids &order : {Uids{"9.1", "9.2", "2.1", "2.2"}, Uids{"2.1", "2.2", "9.1", "9.2"}})
        for (bool is_other_patient : {false, true}) {
            Study source, merged({"2.1", "2.2"}), part(Uids{});
            source.accept_and_sign();
            merged.fixture.apply_action("'Action': 'EditReport', 'Comment': 'Normal'");
            merged.merge_study(source, is_other_patient);
            part.is_move_running = true;
            const Uids NEW_UIDS = {"8.1", "8.2", "8.3", "8.4"};
            for (size_t i = 0; i < order.size(); i++)
                part.receive_series(merged, order[i], NEW_UIDS[i], false);
            part.end_move();
            EXPECT_EQ(part.describe_review(), "unsigned 'Normal' 1") << order[0] << " " << is_other_patient;
        }
}

TEST(Ownership, UndoRestoresAConflictAndRedoResolvesItAgain)
{
    for (const char *resolution : {"Combine", "Dismiss"}) {
        Study source, target({"2.1", "2.2"});
        source.accept_and_sign();
        target.merge_study(source, true);
        std::string undo = target.resolve_conflict(resolution), resolved = target.describe_review();
        std::string redo = target.apply_undoable_action(undo);
        EXPECT_EQ(target.describe_review(), "unsigned '' 1");
        undo = target.apply_undoable_action(redo);
        EXPECT_EQ(target.describe_review(), resolved);
        std::string undo_addition = target.apply_undoable_action("'Action': 'Add', 'DiameterMm': 15");
        EXPECT_EQ(target.fixture.try_action(undo), ActionOutcome::Conflict);
        target.apply_undoable_action(undo_addition);
        target.apply_undoable_action(undo);
        target.resolve_conflict("Combine");
        EXPECT_EQ(target.describe_review(), "7 12 C3 'Two polyps' 0");
    }
}

TEST(Ownership, CombiningTwoSizesOfOneLesionGivesTheLargerAndNeedsAReader)
{
    /* The corrections of the 12 mm lesion in the study and in its copy, and the expected diameter. */
    const std::tuple<const char *, const char *, double> CASES[] = {
        {"8", "11", 11}, {"11", "8", 11}, {"8", "null", 12}};
    for (const auto &[correction, copy_correction, expected_mm] : CASES) {
        const std::string CORRECT = "'Action': 'Correct', 'Lesion': 'A', 'DiameterMm': ";
        Study original, copy(Uids{});
        original.fixture.accept_lesion("A");
        original.fixture.apply_action(CORRECT + copy_correction);
        copy.merge_study(original, false);
        original.fixture.apply_action(CORRECT + correction);
        original.receive_series(copy, "9.1", "8.1", false);
        original.resolve_conflict("Combine");
        EXPECT_EQ(std::stod(original.fixture.get_view_value("Lesions/0/DiameterMm")), expected_mm);
        EXPECT_EQ(original.fixture.get_view_value("Lesions/0/Decision"), "null");
    }
}

TEST(Ownership, CombiningCopiesOfAJoinedLesionReservesItsNumberOnce)
{
    Study original, copy(Uids{});
    original.fixture.apply_action("'Action': 'Join', 'Lesion': 'A', 'Other': 'B'");
    copy.merge_study(original, false);
    original.receive_series(copy, "9.1", "8.1", false);
    ASSERT_EQ(original.fixture.get_view_value("Conflicts/#"), "0");
    original.receive_series(copy, "9.2", "8.2", false);
    ASSERT_EQ(original.get_review()->ownership.held_reviews->len, 0U);
    EXPECT_EQ(static_cast<const CtcLesion *>(original.get_review()->lesions->pdata[0])->joined_numbers->len, 1U);
}

TEST(Ownership, AnSrFromOutsideIsImportedOnlyWithAllOfItsImagesAndNoOthers)
{
    Study source, partial({"2.1", "2.2"}), corrected({"3.1", "3.2"}), mixed({"4.1", "4.2"});
    source.set_pixel_checksums("a", "b");
    source.accept_and_sign();
    partial.set_pixel_checksums("a", "c");
    partial.import_moved_sr(source);
    EXPECT_EQ(partial.describe_review(), "unsigned '' 0");
    corrected.set_pixel_checksums("a", "b");
    corrected.import_moved_sr(source);
    EXPECT_EQ(corrected.describe_review(), "7 12 C3 'Two polyps' 0");

    mixed.set_pixel_checksums("a", "b");
    mixed.uids.push_back(mixed.fixture.add_series(CTC_POSITION_SUPINE)->series_uid);
    mixed.import_moved_sr(source);
    EXPECT_EQ(mixed.describe_review(), "unsigned '' 1");
    EXPECT_EQ(mixed.fixture.get_view_value("Conflicts/0/Content"), "null");
    mixed.set_series({"1.3"});
    EXPECT_EQ(mixed.describe_review(), "unsigned '' 0");
}

TEST(Ownership, ACombinedReviewOfAnotherPatientStillLeavesWithItsSeries)
{
    Study source, target({"2.1", "2.2"});
    source.accept_and_sign();
    target.merge_study(source, true);
    target.resolve_conflict("Combine");
    EXPECT_EQ(target.describe_review(), "7 12 C3 'Two polyps' 0");
    target.set_series({"2.1", "2.2", "9.2"});
    EXPECT_EQ(target.describe_review(), "7 unsigned '' 1");
    target.set_series({"2.1", "2.2"});
    EXPECT_EQ(target.describe_review(), "unsigned '' 0");
}

TEST(Ownership, AReportSignedAfterAMergeIsWithheldOnceTheOtherPatientsSeriesAreGone)
{
    Study source, target({"2.1", "2.2"});
    target.merge_study(source, true);
    target.fixture.apply_action("'Action': 'Add', 'DiameterMm': 15");
    target.fixture.sign_report();
    target.set_series(target.uids);
    EXPECT_EQ(target.describe_review(), "15 C3 '' 0");
    target.set_series({"2.1", "2.2"});
    EXPECT_EQ(target.describe_review(), "unsigned '' 1");
    target.resolve_conflict("Combine");
    EXPECT_EQ(target.describe_review(), "15 C3 '' 0");
}

TEST(Ownership, TwoSignedReviewsConflictInEitherDirection)
{
    Study polyps, normal({"2.1", "2.2"}), other_normal({"3.1", "3.2"});
    polyps.accept_and_sign();
    normal.fixture.sign_report();
    other_normal.fixture.sign_report();
    normal.merge_study(polyps, false);
    EXPECT_EQ(normal.describe_review(), "C1 '' 1");
    EXPECT_EQ(normal.fixture.get_view_value("Conflicts/0/Content/Signatures/0/Category"), "C3");
    normal.resolve_conflict("Combine");
    EXPECT_EQ(normal.describe_review(), "7 12 C1 'Two polyps' 0");
    EXPECT_EQ(normal.fixture.get_view_value("State"), "ChangedSinceSigning");

    polyps.merge_study(other_normal, false);
    EXPECT_EQ(polyps.describe_review(), "7 12 C3 'Two polyps' 1");
    polyps.resolve_conflict("Dismiss");
    EXPECT_EQ(polyps.describe_review(), "7 12 C3 'Two polyps' 0");
}

TEST(Ownership, LesionsFollowASplitAndAreNotDuplicatedByMergingBack)
{
    Study original, part(Uids{});
    original.fixture.accept_lesion("A");
    original.fixture.accept_lesion("B");
    original.fixture.apply_action("'Action': 'EditReport', 'Comment': 'Draft'");
    part.receive_series(original, "1.2", "5.2", false);
    original.set_series({"1.1"});
    EXPECT_EQ(original.describe_review(), "12 unsigned 'Draft' 0");
    EXPECT_EQ(part.describe_review(), "7 unsigned 'Draft' 0");
    original.receive_series(part, "5.2", "6.2", false);
    EXPECT_EQ(original.describe_review(), "7 12 unsigned 'Draft' 0");
}

TEST(Ownership, ASplitToAnotherPatientWithholdsTheReportUnlessAllSeriesMove)
{
    Study original, part(Uids{});
    original.accept_and_sign();
    part.receive_series(original, "1.1", "5.1", true);
    EXPECT_EQ(part.describe_review(), "12 unsigned '' 1");
    part.receive_series(original, "1.2", "5.2", true);
    EXPECT_EQ(part.describe_review(), "7 12 C3 'Two polyps' 0");

    original.set_series({"1.2"});
    EXPECT_EQ(original.describe_review(), "7 unsigned '' 1");
    original.set_series({});
    EXPECT_EQ(original.describe_review(), "unsigned '' 0");
    original.set_series({"1.1", "1.2"});
    EXPECT_EQ(original.describe_review(), "7 12 C3 'Two polyps' 0");
}

TEST(Ownership, ContraryDecisionsOnOneLesionConflictAndCombineToUndecided)
{
    Study original, copy(Uids{});
    original.fixture.accept_lesion("A");
    copy.merge_study(original, false);
    original.fixture.reject_lesion("A");
    original.receive_series(copy, "9.1", "8.1", false);
    EXPECT_EQ(original.describe_review(), "unsigned '' 1");
    original.resolve_conflict("Combine");
    EXPECT_EQ(original.get_review()->lesions->len, 1U);
    EXPECT_EQ(original.fixture.get_view_value("Lesions/0/Decision"), "null");
}

TEST(Ownership, AnotherPatientsReviewStaysAConflictWhileTheStudysOwnSeriesAreAbsent)
{
    Study source, target({"2.1", "2.2"}), modified(Uids{});
    source.accept_and_sign();
    target.merge_study(source, true);
    target.set_series({"9.1", "9.2"});
    EXPECT_EQ(target.describe_review(), "unsigned '' 1");
    modified.receive_series(target, "9.1", "8.1", false, true);
    modified.receive_series(target, "9.2", "8.2", false, true);
    EXPECT_EQ(modified.describe_review(), "unsigned '' 1");
}

TEST(Ownership, ATextThatIsWrittenAfterAMergeLeavesWithItsSeries)
{
    Study source(Uids{"1.1"}), target(Uids{"2.1"});
    target.receive_series(source, "1.1", "9.1", true);
    target.set_series({"9.1"});
    target.fixture.apply_action("'Action': 'EditReport', 'Comment': 'Theirs'");
    target.set_series({"9.1"});
    target.set_series({"2.1"});
    EXPECT_EQ(target.describe_review(), "unsigned '' 0");
    target.fixture.apply_action("'Action': 'EditReport', 'Comment': 'Ours'");
    target.set_series({"2.1"});
    target.set_series({"9.1"});
    EXPECT_EQ(target.describe_review(), "unsigned '' 1");
    target.resolve_conflict("Combine");
    EXPECT_EQ(target.describe_review(), "unsigned 'Theirs' 0");
}

TEST(Ownership, ASeriesThatPassesThroughASignedStudyDoesNotTakeItsReport)
{
    Study signed_study, source(Uids{"2.1"}), target(Uids{"3.1"});
    signed_study.accept_and_sign();
    signed_study.receive_series(source, "2.1", "8.1", false);
    target.receive_series(signed_study, "8.1", "9.1", true);
    EXPECT_EQ(target.describe_review(), "unsigned '' 0");
}

TEST(Ownership, DismissingAReportLeavesTheLesionsOfAnAbsentSeries)
{
    Study original, part(Uids{});
    original.accept_and_sign();
    part.receive_series(original, "1.1", "5.1", true);
    original.set_series({"1.2"});
    original.resolve_conflict("Dismiss");
    original.set_series({"1.1", "1.2"});
    EXPECT_EQ(original.describe_review(), "7 12 unsigned '' 0");
}

TEST(Ownership, CombiningDoesNotExtendASignatureToOtherSeries)
{
    Study source, target({"2.1", "2.2"});
    source.accept_and_sign();
    target.fixture.sign_report();
    target.merge_study(source, false);
    target.resolve_conflict("Combine");
    target.set_series({"9.1", "9.2"});
    EXPECT_EQ(ctc_review_get_latest_signature(target.get_review()), nullptr);
}

TEST(PatientIdentity, NeedsAnEqualIdAndNoContradictingAttribute)
{
    const CtcPatientIdentity PATIENT = {"7", "North", "Müller^Anna", "F", "19500101"};
    const struct {
        CtcPatientIdentity other;
        bool is_same;
    } CASES[] = {
        {{"7", "", "MULLER^ANNA^MARIA", "", ""}, true},
        {{"7", "North", "Müller Anna", "F", ""}, true},
        {{"7", "North", "Weber^Anna", "F", "19500101"}, true},
        {{"7", "North", "Weber^Anna", "F", ""}, false},
        {{"7", "North", "Müller^Berta", "F", "19500101"}, false},
        {{"7", "North", "Müller^Anna", "M", ""}, false},
        {{"7", "South", "Müller^Anna", "F", "19500101"}, false},
        {{"7", "North", "Müller^Anna", "F", "19500102"}, false},
        {{"8", "North", "Müller^Anna", "F", "19500101"}, false},
    };
    for (const auto &[other, is_same] : CASES) {
        EXPECT_EQ(ctc_is_same_patient(&PATIENT, &other), is_same) << other.name << " " << other.birth_date;
        EXPECT_EQ(ctc_is_same_patient(&other, &PATIENT), is_same) << other.name << " " << other.birth_date;
    }
    const CtcPatientIdentity WITHOUT_ID = {"", "", "", "", ""};
    EXPECT_FALSE(ctc_is_same_patient(&WITHOUT_ID, &WITHOUT_ID));
}

} // namespace
