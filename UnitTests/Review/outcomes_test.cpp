#include "Engine/Review/follow_up.h"
#include "Engine/Review/label_export.h"
#include "Engine/Review/quality_counts.h"
#include "UnitTests/Review/review_fixture.h"

namespace
{

std::string format_finding(const std::string &lesion, bool is_found, const char *diameter_mm = "null",
                           const char *histology = "Unknown")
{
    return "{'Lesion': " + lesion + ", 'Found': " + (is_found ? "true" : "false") + ", 'DiameterMm': " + diameter_mm +
           ", 'Histology': '" + histology + "', 'Segment': 'Cecum'}";
}

std::string format_action(const std::string &findings, const char *date = "20240301")
{
    return std::string("'Action': 'RecordColonoscopy', 'Colonoscopy': {'Date': '") + date + "', 'Findings': [" +
           findings + "]}";
}

/* A to D are marks, and E is an unmarked candidate. All but D are signed, C as a lipoma. */
class Outcomes : public testing::Test
{
  protected:
    Outcomes() : fixture({{"A", 0, 12}, {"B", 40, 8}, {"C", 80, 15}, {"D", 120, 7}, {"E", 160, 5, nullptr, false}})
    {
        for (const char *id : {"A", "B", "C", "E"})
            fixture.accept_lesion(id);
        fixture.reject_lesion("D");
        fixture.apply_action("'Action': 'Correct', 'Lesion': 'C', 'Benign': 'Lipoma'");
        fixture.sign_report();
    }

    std::string quote_uid(int index) const
    {
        return "'" + fixture.get_view_value("Lesions/" + std::to_string(index) + "/Uid") + "'";
    }

    void record_colonoscopy()
    {
        fixture.apply_action(
            format_action(format_finding(quote_uid(0), true, "11", "Adenoma") + "," +
                          format_finding(quote_uid(1), false) + "," + format_finding(quote_uid(2), true) + "," +
                          format_finding("null", true, "9", "Serrated") + "," + format_finding("null", true, "3")));
    }

    /* Returns the name and the histology of each row of @kind. */
    std::string export_lesions(bool is_confirmed_only, CtcLabelKind kind = CTC_LABEL_LESION) const
    {
        g_autoptr(GArray) labels = g_array_new(false, false, sizeof(CtcLabel));
        g_autoptr(GStringChunk) strings = g_string_chunk_new(64);
        ctc_review_export_labels(&fixture.context, is_confirmed_only, labels, strings);
        std::string text;
        for (guint i = 0; i < labels->len; i++) {
            const CtcLabel &label = g_array_index(labels, CtcLabel, i);
            if (label.kind == kind)
                text += std::string(label.lesion_name) + ":" +
                        ctc_name_table_get_name(&CTC_HISTOLOGY_NAMES, label.histology) + " ";
        }
        return text;
    }

    ReviewFixture fixture;
};

TEST_F(Outcomes, OnlyPolypsOf6MmOrMoreAndOnlyMarksAreCounted)
{
    record_colonoscopy();
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
    CtcQualityCounts counts = ctc_review_compute_quality_counts(fixture.context.review);
    EXPECT_EQ(counts.category_counts[CTC_CATEGORY_C3], 1);
    EXPECT_EQ(counts.referred_count, 1);
    EXPECT_EQ(counts.confirmed_count, 1);
    EXPECT_EQ(counts.unconfirmed_count, 1);
    EXPECT_EQ(counts.missed_count, 1);
    EXPECT_EQ(counts.accepted_mark_count, 3);
    EXPECT_EQ(counts.rejected_mark_count, 1);
}

TEST_F(Outcomes, MarksAreCountedAsTheyWereSigned)
{
    fixture.reject_lesion("A");
    fixture.reject_lesion("B");
    fixture.accept_lesion("D");
    CtcQualityCounts counts = ctc_review_compute_quality_counts(fixture.context.review);
    EXPECT_EQ(counts.accepted_mark_count, 3);
    EXPECT_EQ(counts.rejected_mark_count, 1);
}

TEST_F(Outcomes, ARejectedMarkThatTheColonoscopyMayHaveFoundIsNoNegativeLabel)
{
    const std::string found = format_finding(quote_uid(0), true, "11", "Adenoma");
    fixture.reject_lesion("A");
    fixture.apply_action(format_action(found));
    EXPECT_EQ(export_lesions(true, CTC_LABEL_REJECTED), "4:Unknown ");
    for (const auto &[segment, expected] : {std::pair{"Transverse", "4:Unknown "}, std::pair{"Descending", ""}}) {
        fixture.apply_action(format_action(found + ", {'Lesion': null, 'Found': true, 'DiameterMm': 8, " +
                                           "'Histology': 'Adenoma', 'Segment': '" + segment + "'}"));
        EXPECT_EQ(export_lesions(true, CTC_LABEL_REJECTED), expected) << segment;
    }
}

TEST_F(Outcomes, LabelsHaveTheHistologyAndTheMissedLesions)
{
    EXPECT_EQ(export_lesions(false), "1:Unknown 2:Unknown 5:Unknown ");
    EXPECT_EQ(export_lesions(true), "");
    record_colonoscopy();
    EXPECT_EQ(export_lesions(false), "1:Adenoma 5:Unknown Missed1:Serrated Missed2:Unknown ");
    EXPECT_EQ(export_lesions(true), "1:Adenoma Missed1:Serrated Missed2:Unknown ");
}

TEST_F(Outcomes, AContradictoryResultIsRefused)
{
    const std::string found = format_finding(quote_uid(0), true);
    const std::string found_twice = found + "," + found;
    for (const std::string &action :
         {format_action(found, "20240230"), format_action(found, "29990101"), format_action(found_twice),
          format_action(format_finding(quote_uid(3), true)), format_action(format_finding("null", true)),
          format_action(format_finding(quote_uid(0), false, "8"))})
        EXPECT_EQ(fixture.try_action(action), ActionOutcome::Invalid) << action;
    ReviewFixture unsigned_study;
    EXPECT_EQ(unsigned_study.try_action(format_action("")), ActionOutcome::Invalid);
}

TEST_F(Outcomes, AResultDoesNotOverwriteOneThatItsAuthorHasNotSeen)
{
    std::string revision = fixture.get_view_value("Revision");
    record_colonoscopy();
    EXPECT_EQ(fixture.try_action(format_action("") + ", 'Revision': '" + revision + "'"), ActionOutcome::Conflict);
}

TEST(FollowUp, IsDueAfterTheShortestIntervalOfTheCategory)
{
    const std::pair<CtcCategory, const char *> CASES[] = {{CTC_CATEGORY_C1, "20290228"},
                                                          {CTC_CATEGORY_C2A, "20270228"},
                                                          {CTC_CATEGORY_C0, "20240229"},
                                                          {CTC_CATEGORY_C3, "20240229"}};
    for (const auto &[category, expected_text] : CASES) {
        GDate actual = ctc_compute_follow_up_date(ctc_parse_dicom_date("20240229"), category);
        GDate expected = ctc_parse_dicom_date(expected_text);
        EXPECT_EQ(g_date_compare(&actual, &expected), 0) << expected_text;
    }
}

} // namespace
