#include "Engine/Review/coverage.h"
#include "UnitTests/Review/review_fixture.h"

namespace
{

std::string encode_base64(const std::vector<uint8_t> &bytes)
{
    g_autofree char *text = g_base64_encode(bytes.data(), bytes.size());
    return text;
}

/* The markers of a JPEG with one component, followed by @padding_size bytes in place of its scan. */
std::string format_snapshot_action(int width, int height, size_t padding_size = 0)
{
    std::vector<uint8_t> jpeg = {0xFF, 0xD8, 0xFF, 0xFE, 0, 3, 'x', 0xFF, 0xC0, 0, 11, 8};
    jpeg.insert(jpeg.end(),
                {uint8_t(height >> 8), uint8_t(height), uint8_t(width >> 8), uint8_t(width), 1, 1, 0x11, 0});
    jpeg.resize(jpeg.size() + padding_size);
    jpeg.insert(jpeg.end(), {0xFF, 0xD9});
    return "'Action': 'AddSnapshot', 'Series': 0, 'Point': [1, 2, 3], 'Image': '" + encode_base64(jpeg) + "'";
}

std::string format_coverage_action(const std::vector<uint8_t> &seen, int sample_count = 12, const char *wall = "a")
{
    return std::string("'Action': 'AddCoverage', 'Series': 0, 'Wall': '") + wall +
           "', 'SampleCount': " + std::to_string(sample_count) + ", 'Seen': '" + encode_base64(seen) + "'";
}

class Coverage : public testing::Test
{
  protected:
    Coverage()
    {
        fixture.context.wall_keys = wall_keys;
        g_ptr_array_add(wall_keys, (char *)"a");
        g_ptr_array_add(wall_keys, (char *)"b");
    }
    ~Coverage() override
    {
        g_ptr_array_unref(wall_keys);
    }
    GPtrArray *wall_keys = g_ptr_array_new();
    ReviewFixture fixture;
};

TEST_F(Coverage, IsTheUnionOfWhatWasSeenRoundedDown)
{
    fixture.apply_action(format_coverage_action({0b0011'1111, 0}));
    fixture.apply_action(format_coverage_action({0b1111'0000, 0}) + ", 'Revision': 'stale'");
    EXPECT_EQ(fixture.get_view_value("Coverage/#"), "1");
    EXPECT_EQ(fixture.get_view_value("Coverage/0/Percent"), "66.6");
    g_autoptr(GArray) summary = ctc_summarize_coverage(&fixture.context);
    ASSERT_EQ(summary->len, 1);
    EXPECT_EQ(g_array_index(summary, CtcPositionCoverage, 0).position, CTC_POSITION_SUPINE);
}

TEST_F(Coverage, ChangesNeitherTheRevisionNorTheState)
{
    std::string revision = fixture.get_view_value("Revision");
    fixture.apply_action(format_coverage_action({1, 0}));
    fixture.context.review->serial++;
    EXPECT_EQ(fixture.get_view_value("Revision"), revision);
    EXPECT_EQ(fixture.get_view_value("State"), "Unread");
    fixture.sign_report();
    std::string text = fixture.get_view_value("Text");
    fixture.apply_action(format_coverage_action({0xFF, 0x0F}));
    EXPECT_EQ(fixture.get_view_value("Coverage/0/Percent"), "100");
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
    EXPECT_EQ(fixture.get_view_value("Text"), text);
}

TEST_F(Coverage, OfAnEarlierWallIsNeitherShownNorExtended)
{
    fixture.apply_action(format_coverage_action({0xFF, 0}));
    wall_keys->pdata[0] = (char *)"c";
    EXPECT_EQ(fixture.get_view_value("Coverage/#"), "0");
    EXPECT_EQ(fixture.try_action(format_coverage_action({0xFF, 0})), ActionOutcome::Conflict);
    fixture.apply_action(format_coverage_action({0b111, 0}, 12, "c"));
    EXPECT_EQ(fixture.get_view_value("Coverage/0/Percent"), "25");
    EXPECT_EQ(fixture.context.review->annotations->len, 1);
}

TEST_F(Coverage, NeedsExactlyOneBitForEachSample)
{
    for (const std::string &action : {format_coverage_action({1}), format_coverage_action({1, 0x10}),
                                      format_coverage_action({}, 0), format_coverage_action({1, 0, 0})})
        EXPECT_EQ(fixture.try_action(action), ActionOutcome::Invalid) << action;
}

TEST(Annotations, ASnapshotChangesASignedReportAndABookmarkDoesNot)
{
    ReviewFixture fixture;
    fixture.sign_report();
    fixture.apply_action("'Action': 'AddBookmark', 'Series': 1, 'Point': [1, 2, 3], 'Text': 'Fold'");
    std::string bookmark = "'Annotation': '" + fixture.get_view_value("Bookmarks/0/Id") + "'";
    fixture.apply_action("'Action': 'EditAnnotation', 'Text': 'Valve', " + bookmark);
    EXPECT_EQ(fixture.get_view_value("Bookmarks/0/Text"), "Valve");
    EXPECT_EQ(fixture.get_view_value("Bookmarks/0/Position"), "Prone");
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
    fixture.apply_action(format_snapshot_action(640, 480));
    EXPECT_EQ(fixture.get_view_value("Snapshots/0/Width"), "640");
    EXPECT_EQ(fixture.get_view_value("Changes"), R"(["Report"])");
    fixture.apply_action("'Action': 'RemoveAnnotation', 'Annotation': '" + fixture.get_view_value("Snapshots/0/Id") +
                         "'");
    EXPECT_EQ(fixture.get_view_value("State"), "Signed");
}

TEST(Annotations, SnapshotsAreBoundedInSizeAndNumber)
{
    ReviewFixture fixture;
    const std::string PNG = "'Action': 'AddSnapshot', 'Series': 0, 'Point': [1, 2, 3], 'Image': 'iVBORw0KGgoAAAANSUhE'";
    for (const std::string &action : {format_snapshot_action(1025, 8), format_snapshot_action(8, 8, 80 << 10), PNG}) {
        EXPECT_EQ(fixture.try_action(action), ActionOutcome::Invalid);
        EXPECT_NE(fixture.error_message.find("a JPEG of at most 80 KiB"), std::string::npos);
    }
    for (int i = 0; i < 6; i++)
        fixture.apply_action(format_snapshot_action(1024, 1024));
    EXPECT_EQ(fixture.try_action(format_snapshot_action(8, 8)), ActionOutcome::Invalid);
    EXPECT_EQ(fixture.error_message, "A study can hold at most 6 snapshots.");
}

TEST(Annotations, CenterlineCorrectionsReachTheEngineInTheirOrder)
{
    ReviewFixture fixture;
    const std::string ACTION = "'Action': 'AddCenterlineCorrection', 'Point': [1, 2, 3], ";
    fixture.apply_action(ACTION + "'Series': 1, 'Kind': 'Boundary', 'Segment': 'Descending'");
    fixture.apply_action(ACTION + "'Series': 0, 'Kind': 'Exclude'");
    EXPECT_EQ(fixture.try_action(ACTION + "'Series': 0, 'Kind': 'Boundary'"), ActionOutcome::Invalid);
    EXPECT_EQ(fixture.try_action(ACTION + "'Series': 2, 'Kind': 'Include'"), ActionOutcome::Invalid);
    g_autoptr(GArray) corrections = ctc_review_list_centerline_corrections(fixture.context.review);
    ASSERT_EQ(corrections->len, 2);
    const CtcCenterlineCorrection *first = ctc_centerline_corrections_get_element(corrections, 0);
    EXPECT_EQ(first->segment, CTC_SEGMENT_DESCENDING);
    EXPECT_STREQ(first->series_uid, "1.2");
    EXPECT_STREQ(first->pixel_checksum, "Prone");
}

} // namespace
