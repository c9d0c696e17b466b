#include "UnitTests/Review/review_fixture.h"

namespace
{

void mark_as_thick(CtcSeriesResult *series)
{
    ctc_warnings_append_message(series->warnings, CTC_WARNING_THICK_SLICES, "The slices are 5 mm thick.");
}

/* Every other segment is adequately distended. */
void set_distension(CtcSeriesResult *series, CtcSegment segment, CtcDistension distension)
{
    series->colon = g_new0(CtcColonSummary, 1);
    series->colon->segments[segment].distension = distension;
}

} // namespace

TEST(ExamQuality, AnExtraThickOrFailedSeriesIsStatedButIsNoLimitation)
{
    ReviewFixture thick, failed, unreadable;
    mark_as_thick(thick.add_series(CTC_POSITION_SUPINE));
    failed.add_series(CTC_POSITION_PRONE)->status = CTC_STATUS_FAILED;
    unreadable.add_series(CTC_POSITION_UNKNOWN)->status = CTC_STATUS_FAILED;
    for (const ReviewFixture *fixture : {&thick, &failed, &unreadable}) {
        EXPECT_EQ(fixture->get_view_value("Category"), "C1");
        EXPECT_TRUE(fixture->get_view_value("Text").contains("A further series"));
    }
}

TEST(ExamQuality, APositionWithoutAnAdequateSeriesIsALimitation)
{
    ReviewFixture thick, failed;
    mark_as_thick(thick.get_series(1));
    mark_as_thick(thick.add_series(CTC_POSITION_PRONE));
    failed.get_series(1)->status = CTC_STATUS_FAILED;
    failed.add_series(CTC_POSITION_SUPINE);
    EXPECT_EQ(thick.get_view_value("Category") + failed.get_view_value("Category"), "C0C0");
}

TEST(ExamQuality, AnExtraReconstructionDoesNotOfferDecidedPolypsAgain)
{
    for (bool is_thick : {true, false}) {
        ReviewFixture fixture({{"A", 0, 8}, {"B", 50, 8}});
        fixture.accept_lesion("A");
        fixture.reject_lesion("B");
        CtcSeriesResult *extra =
            fixture.add_series(CTC_POSITION_SUPINE, {{"X", 1, is_thick ? 11 : 8.5, "A"}, {"Y", 51, 7, "B"}});
        if (is_thick)
            mark_as_thick(extra);
        EXPECT_EQ(fixture.get_view_value("Lesions/#") + fixture.get_view_value("Category"), "2C2a");
    }
}

TEST(ExamQuality, AThickSeriesSetsNoSizeButItsOwnMarksAreOffered)
{
    ReviewFixture fixture({{"A", 0, 11, "X"}, {"B", 90, 8}});
    mark_as_thick(fixture.get_series(0));
    fixture.add_series(CTC_POSITION_SUPINE, {{"X", 1, 8, "A"}});
    EXPECT_EQ(fixture.get_view_value("Lesions/0/Id") + fixture.get_view_value("Lesions/1/Id"), "BX");
    EXPECT_EQ(fixture.get_view_value("Lesions/1/DiameterMm"), "8.0");
}

TEST(ExamQuality, ASegmentThatNoPositionDistendsIsALimitation)
{
    const std::tuple<CtcSegment, CtcDistension, const char *> CASES[] = {
        {CTC_SEGMENT_SIGMOID, CTC_DISTENSION_POOR, "C0"},
        {CTC_SEGMENT_SIGMOID, CTC_DISTENSION_COLLAPSED, "C0"},
        {CTC_SEGMENT_SIGMOID, CTC_DISTENSION_ADEQUATE, "C1"},
        {CTC_SEGMENT_CECUM, CTC_DISTENSION_POOR, "C1"},
    };
    for (const auto &[prone_segment, prone_distension, expected_category] : CASES) {
        ReviewFixture fixture;
        set_distension(fixture.get_series(0), CTC_SEGMENT_SIGMOID, CTC_DISTENSION_POOR);
        set_distension(fixture.get_series(1), prone_segment, prone_distension);
        EXPECT_EQ(fixture.get_view_value("Category"), expected_category);
        EXPECT_EQ(fixture.get_view_value("Text").contains("No position distends the sigmoid colon adequately."),
                  g_str_equal(expected_category, "C0"));
    }
}

TEST(ExamQuality, AWarningAboutTheImageDataReachesTheReportWhateverTheReaderTypes)
{
    for (CtcWarningCode code :
         {CTC_WARNING_LOSSY_COMPRESSION, CTC_WARNING_OMITTED_IMAGES, CTC_WARNING_UNSPECIFIED_UNITS}) {
        ReviewFixture fixture;
        ctc_warnings_append_message(fixture.get_series(1)->warnings, code, "The ratio is 2.5. It may matter.");
        fixture.apply_action("'Action': 'EditReport', 'Technique': 'As usual.'");
        fixture.sign_report();
        EXPECT_EQ(fixture.get_view_value("Category"), "C1");
        EXPECT_TRUE(fixture.get_view_value("Text").contains("Image data\nProne: The ratio is 2.5. It may matter.\n"));
    }
}
