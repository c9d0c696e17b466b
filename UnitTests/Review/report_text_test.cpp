#include <cmath>

#include "Engine/Review/translation.h"
#include "UnitTests/Review/review_fixture.h"

namespace
{

/* Returns the text of the section with @title, or "absent". */
std::string get_section(const ReviewFixture &fixture, const std::string &title)
{
    for (int i = 0; i < std::stoi(fixture.get_view_value("Sections/#")); i++)
        if (fixture.get_view_value("Sections/" + std::to_string(i) + "/Title") == title)
            return fixture.get_view_value("Sections/" + std::to_string(i) + "/Text");
    return "absent";
}

/* Gives each series a colon whose segments are all distended and dry, with @fluid_ml of tagged fluid. */
void add_colons(ReviewFixture &fixture, double fluid_ml)
{
    for (size_t i = 0; i < 2; i++) {
        fixture.get_series(i)->colon = g_new0(CtcColonSummary, 1);
        fixture.get_series(i)->colon->fluid_ml = fluid_ml;
    }
}

CtcSegmentResult &get_segment(ReviewFixture &fixture, size_t series_index, CtcSegment segment)
{
    return fixture.get_series(series_index)->colon->segments[segment];
}

constexpr const char *ANEURYSM = "'ExtracolonicFindings': [{'Description': 'Aortic aneurysm.', 'SizeMm': 54.5, "
                                 "'Recommendation': 'Vascular referral.'}]";

} // namespace

TEST(ReportText, OpensWithTheImpressionAndTheRecommendation)
{
    ReviewFixture fixture({{"A", 0, 12}});
    fixture.accept_lesion("A");
    EXPECT_TRUE(fixture.get_view_value("Text").starts_with(
        "CT colonography report\n\nImpression\nC-RADS 2023 category C3: polyp, possibly advanced adenoma.\n"
        "Lesion 1: 12 mm sessile polyp in the sigmoid colon.\n\nRecommendation\nColonoscopy with polypectomy.\n"));
}

TEST(ReportText, NeverCallsALesionOf30MmAPolyp)
{
    for (std::string morphology : {"'Sessile'", "'Pedunculated'", "'Flat'", "null"})
        for (double diameter_mm : {29.4, 29.5}) {
            ReviewFixture fixture;
            fixture.apply_action("'Action': 'Add', 'Morphology': " + morphology +
                                 ", 'DiameterMm': " + std::to_string(diameter_mm));
            bool is_mass = diameter_mm > 29.4;
            EXPECT_EQ(get_section(fixture, "Findings").contains("mass"), is_mass) << morphology;
            EXPECT_EQ(fixture.get_view_value("Text").contains("polyp"), !is_mass) << morphology;
        }
}

TEST(ReportText, TheFlexureAndTheSegmentNeverContradictEachOther)
{
    ReviewFixture fixture({{"A", 0, 12}});
    fixture.accept_lesion("A");
    const std::string correct = "'Action': 'Correct', 'Lesion': 'A', ";
    fixture.apply_action(correct + "'Flexure': 'Splenic'");
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Segment"), "Transverse");
    fixture.apply_action(correct + "'Segment': 'Descending'");
    EXPECT_TRUE(get_section(fixture, "Impression").contains("at the splenic flexure"));
    fixture.apply_action(correct + "'Segment': 'Cecum'");
    EXPECT_TRUE(get_section(fixture, "Impression").contains("in the cecum"));
    EXPECT_EQ(fixture.try_action(correct + "'Segment': 'Descending', 'Flexure': 'Hepatic'"), ActionOutcome::Invalid);
}

TEST(ReportText, ABenignFindingSuggestsNoPolypectomyNowOrAsAPrior)
{
    ReviewFixture fixture({{"A", 0, 35}}), later;
    fixture.accept_lesion("A");
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'Benign': 'Lipoma', 'Flexure': 'Hepatic', "
                         "'Confidence': 'High'");
    EXPECT_EQ(fixture.get_view_value("Category"), "C1");
    EXPECT_TRUE(get_section(fixture, "Findings").starts_with("Lesion 1: 35 mm lipoma at the hepatic flexure"));
    EXPECT_TRUE(get_section(fixture, "Findings").contains("High confidence."));
    EXPECT_FALSE(fixture.get_view_value("Text").contains("polypectomy"));
    fixture.sign_report();
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'Benign': null");
    later.replace_priors(fixture);
    EXPECT_TRUE(get_section(later, "Earlier study").contains("35 mm lipoma"));
}

TEST(ReportText, QualifiesADistanceFromTheAnusOnlyIfItStatesOne)
{
    ReviewFixture fixture({{"A", 0, 8}});
    ctc_series_result_get_candidate(fixture.get_series(0), 0)->distance_from_anus_mm = 452;
    fixture.accept_lesion("A");
    EXPECT_TRUE(get_section(fixture, "Findings").contains("45 cm from the anus"));
    EXPECT_TRUE(get_section(fixture, "Findings").ends_with("reads longer than a colonoscope's."));
    fixture.apply_action("'Action': 'Correct', 'Lesion': 'A', 'Segment': 'Cecum'");
    EXPECT_FALSE(get_section(fixture, "Findings").contains("anus"));
}

TEST(ReportText, ProposesTheBestPositionsPreparationAndDistensionAndTheWorstTagging)
{
    ReviewFixture fixture, untagged, old_result;
    add_colons(fixture, 80);
    get_segment(fixture, 0, CTC_SEGMENT_SIGMOID).distension = CTC_DISTENSION_COLLAPSED;
    get_segment(fixture, 1, CTC_SEGMENT_SIGMOID).distension = CTC_DISTENSION_POOR;
    get_segment(fixture, 0, CTC_SEGMENT_CECUM).untagged_fraction = 0.2;
    get_segment(fixture, 0, CTC_SEGMENT_RECTUM).tagged_fraction = 0.7;
    get_segment(fixture, 1, CTC_SEGMENT_RECTUM).tagged_fraction = 0.6;
    EXPECT_EQ(get_section(fixture, "Quality"),
              "Preparation: limited (rectum); adequate (sigmoid colon, descending colon, transverse colon, ascending "
              "colon, cecum).\nTagging: limited (cecum); adequate (rectum, sigmoid colon, descending colon, transverse "
              "colon, ascending colon).\nDistension: limited (sigmoid colon); adequate (rectum, descending colon, "
              "transverse colon, ascending colon, cecum).");
    add_colons(untagged, 0);
    EXPECT_TRUE(get_section(untagged, "Quality").contains("Tagging: none (all segments)."));
    add_colons(old_result, 80);
    for (size_t i = 0; i < 2; i++)
        for (CtcSegmentResult &segment : old_result.get_series(i)->colon->segments)
            segment.untagged_fraction = segment.tagged_fraction = NAN;
    EXPECT_EQ(get_section(old_result, "Quality"), "Distension: adequate (all segments).");
}

TEST(ReportText, AReadersGradeReplacesTheProposalAndCanLimitTheExam)
{
    ReviewFixture fixture;
    add_colons(fixture, 80);
    fixture.apply_action("'Action': 'EditReport', 'Segments': {'Sigmoid': {'Diverticulosis': 'Severe'}}");
    EXPECT_EQ(fixture.get_view_value("Category"), "C1");
    fixture.apply_action("'Action': 'EditReport', 'Segments': {'Cecum': {'Preparation': 'Inadequate'}}");
    EXPECT_EQ(fixture.get_view_value("Category"), "C0");
    EXPECT_TRUE(get_section(fixture, "Quality").starts_with("Preparation: inadequate (cecum); adequate (rectum"));
    EXPECT_EQ(get_section(fixture, "Diverticulosis"), "Present: severe (sigmoid colon).");
    fixture.sign_report();
    fixture.apply_action("'Action': 'EditReport', 'Segments': null");
    EXPECT_EQ(fixture.get_view_value("State") + fixture.get_view_value("Category"), "ChangedSinceSigningC1");
}

TEST(ReportText, RefusesInvalidDetailsByNameAndChangesNothing)
{
    const std::pair<std::string, std::string> CASES[] = {
        {"'Segments': {'Sigmoide': {}}", "Segments.Sigmoide"},
        {"'Segments': {'Cecum': {'Distension': 'Mild'}}", "Cecum.Distension"},
        {"'Segments': {'Cecum': 'Adequate'}", "Segments.Cecum"},
        {"'ExtracolonicFindings': [{'Description': ' '}]", "[0].Description"},
        {"'ExtracolonicFindings': [{'Description': 'A\\u001c'}]", "[0].Description"},
        {"'ExtracolonicFindings': [{'Description': 'Cyst', 'SizeMm': -4}]", "[0].SizeMm"},
        {"'ExtracolonicFindings': [{'Description': 'Cyst', 'Size': 4}]", "[0].Size"},
    };
    ReviewFixture fixture;
    for (const auto &[members, path] : CASES) {
        EXPECT_EQ(fixture.try_action("'Action': 'EditReport', 'Comment': 'Lost', " + members), ActionOutcome::Invalid);
        EXPECT_TRUE(fixture.error_message.contains(path)) << fixture.error_message;
    }
    EXPECT_EQ(fixture.get_view_value("Report/Comment"), "");
}

TEST(ReportText, E4NeedsAFindingWhoseRecommendationIsBesideTheColons)
{
    ReviewFixture fixture, uncategorized;
    fixture.apply_action("'Action': 'EditReport', 'Extracolonic': 'E4'");
    EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Invalid);
    fixture.apply_action("'Action': 'EditReport', 'ExtracolonicFindings': [{'Description': 'Aortic aneurysm'}]");
    EXPECT_EQ(fixture.get_view_value("Blockers/0/Code"), "ExtracolonicIncomplete");
    fixture.apply_action(std::string("'Action': 'EditReport', ") + ANEURYSM);
    fixture.sign_report();
    EXPECT_TRUE(get_section(fixture, "Impression").ends_with("Extracolonic, E4: Aortic aneurysm, 54.5 mm."));
    EXPECT_EQ(get_section(fixture, "Recommendation"),
              "Colon: Continue routine screening, every 5 to 10 years.\nAortic aneurysm, 54.5 mm: Vascular referral.");
    uncategorized.apply_action(std::string("'Action': 'EditReport', ") + ANEURYSM);
    EXPECT_EQ(uncategorized.try_action(SIGN_ACTION), ActionOutcome::Invalid);
}

TEST(ReportText, AnOverrideNeedsAReason)
{
    ReviewFixture fixture;
    fixture.apply_action("'Action': 'EditReport', 'Category': 'C1'");
    EXPECT_EQ(fixture.get_view_value("Blockers/#"), "0");
    fixture.apply_action("'Action': 'EditReport', 'Category': 'C2b', 'CategoryReason': ' '");
    EXPECT_EQ(fixture.get_view_value("Blockers/0/Code"), "CategoryReasonMissing");
    fixture.apply_action("'Action': 'EditReport', 'CategoryReason': 'A stricture.'");
    EXPECT_EQ(fixture.try_action(SIGN_ACTION), ActionOutcome::Applied);
}

TEST(ReportText, StatesTheDoseOnlyIfTheStudyHasOne)
{
    ReviewFixture fixture;
    EXPECT_EQ(get_section(fixture, "Dose"), "absent");
    fixture.context.dose = {2, {3.14, 2.06}, 251.6};
    EXPECT_EQ(get_section(fixture, "Dose"), "CTDIvol per scan: 3.1; 2.1 mGy. Total DLP: 252 mGy·cm.");
}

TEST(ReportText, ASignedReportKeepsItsWordsWhenTheCatalogChanges)
{
    ReviewFixture fixture;
    fixture.apply_action("'Action': 'EditReport', 'Extracolonic': 'E4', 'ExtracolonicFindings': "
                         "[{'Description': '{recommendation} %s', 'SizeMm': 5.5, 'Recommendation': 'CT.'}]");
    ctc_translations_set_message("1.5", "1,5");
    ctc_translations_set_message("Recommendation", "Empfehlung");
    ctc_translations_set_message("{finding}: {recommendation}", "{recommendation} wegen {finding}");
    fixture.sign_report();
    ctc_translations_clear();
    EXPECT_EQ(fixture.get_view_value("State") + fixture.get_view_value("Sections/1/Key"), "SignedRecommendation");
    EXPECT_TRUE(get_section(fixture, "Empfehlung").ends_with("\nCT. wegen {recommendation} %s, 5,5 mm"));
}
