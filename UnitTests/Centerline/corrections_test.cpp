// A reader's corrections change the centerline, and one that cannot be applied gives a warning.
#include <gtest/gtest.h>

#include "Engine/Anatomy/corrected_anatomy.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Model/centerline_correction.h"
#include "Engine/Model/warning.h"
#include "UnitTests/Support/analyzed_series.h"

namespace
{

CtcCenterlineCorrection make_correction(CtcCorrectionKind kind, CtcVec3 point_mm,
                                        CtcSegment segment = CTC_SEGMENT_UNKNOWN)
{
    return {kind, segment, point_mm, "", ""};
}

class Corrections : public testing::Test
{
  protected:
    Corrections()
    {
        CtcPhantomOptions options = {};
        options.pixel_mm = 2;
        options.step_mm = 2.5f;
        phantom = make_phantom(options);
    }

    void analyze(const std::vector<CtcCenterlineCorrection> &corrections)
    {
        g_autoptr(GArray) array = ctc_centerline_corrections_new();
        g_array_append_vals(array, corrections.data(), corrections.size());
        lumen.reset(ctc_lumen_extract_corrected(ctc_volume_copy(phantom->ct), false, array, nullptr));
        anatomy.reset(ctc_anatomy_trace(lumen.get()));
        g_autoptr(GArray) warnings = ctc_warnings_new();
        ctc_anatomy_check_corrections(anatomy.get(), lumen.get(), warnings);
        messages.clear();
        for (guint i = 0; i < warnings->len; i++)
            messages.emplace_back(ctc_warnings_get_element(warnings, i)->message);
    }

    bool is_searched(CtcVec3 point_mm) const
    {
        return lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, point_mm)] != CTC_NOT_LUMEN;
    }

    CtcLocation locate(CtcVec3 point_mm) const
    {
        return ctc_anatomy_locate_point(anatomy.get(), point_mm);
    }

    CtcVec3 get_point(CtcSegment segment, float fraction) const
    {
        return get_point_in_segment(phantom, segment, fraction).point_mm;
    }

    Phantom phantom = {nullptr, ctc_phantom_free};
    std::unique_ptr<CtcLumen, decltype(&ctc_lumen_free)> lumen = {nullptr, ctc_lumen_free};
    std::unique_ptr<CtcAnatomy, decltype(&ctc_anatomy_free)> anatomy = {nullptr, ctc_anatomy_free};
    std::vector<std::string> messages;
};

TEST_F(Corrections, ALoopThatOpensIntoTheColonIsExcludedAndADroppedLoopIsIncluded)
{
    CtcVec3 opening = get_point(CTC_SEGMENT_DESCENDING, 0.5f), joined_end = ctc_vec3_add(opening, {-80, -10, 0});
    fill_capsule(phantom->ct, opening, joined_end, 8, CTC_GAS_HU);
    // A loop beyond the cecal pole, which passes for ileum.
    CtcVec3 pole = get_point(CTC_SEGMENT_CECUM, 1), loop_start = ctc_vec3_add(pole, {0, 0, -25}),
            loop_end = ctc_vec3_add(pole, {5, -10, -70});
    fill_capsule(phantom->ct, loop_start, loop_end, 8, CTC_GAS_HU);
    analyze({});
    ASSERT_TRUE(is_searched(joined_end));
    ASSERT_FALSE(is_searched(loop_end));
    float cecum_mm = locate(get_point(CTC_SEGMENT_CECUM, 0.2f)).arc_length_mm;

    // The first point is on the wall, as after a click in the 3D view.
    analyze({make_correction(CTC_CORRECTION_EXCLUDE, ctc_vec3_add(joined_end, {10, 0, 8})),
             make_correction(CTC_CORRECTION_INCLUDE, loop_end)});
    EXPECT_EQ(messages, std::vector<std::string>{});
    EXPECT_FALSE(is_searched(joined_end));
    EXPECT_FALSE(is_searched(ctc_vec3_add(opening, {-40, -5, 0})));
    EXPECT_TRUE(is_searched(opening));
    EXPECT_NEAR(locate(get_point(CTC_SEGMENT_CECUM, 0.2f)).arc_length_mm, cecum_mm, 10);
    EXPECT_TRUE(is_searched(loop_end));
    EXPECT_LT(ctc_vec3_get_distance(anatomy->points[anatomy->point_count - 1].point_mm, loop_end), 12);

    analyze({make_correction(CTC_CORRECTION_EXCLUDE, loop_end), make_correction(CTC_CORRECTION_INCLUDE, loop_end)});
    ASSERT_EQ(messages.size(), 1);
    EXPECT_TRUE(messages[0].contains("another correction contradicts it")) << messages[0];
}

TEST_F(Corrections, BoundariesMoveInBothDirectionsAndImpossibleCorrectionsGiveWarnings)
{
    CtcVec3 descending = get_point(CTC_SEGMENT_SIGMOID, 0.5f), ascending = get_point(CTC_SEGMENT_ASCENDING, 0.4f),
            transverse = get_point(CTC_SEGMENT_TRANSVERSE, 0.5f), outside = {5000, 0, 0};
    analyze({make_correction(CTC_CORRECTION_BOUNDARY, outside, CTC_SEGMENT_DESCENDING), // replaced by the next
             make_correction(CTC_CORRECTION_BOUNDARY, descending, CTC_SEGMENT_DESCENDING),
             make_correction(CTC_CORRECTION_BOUNDARY, ascending, CTC_SEGMENT_ASCENDING),
             make_correction(CTC_CORRECTION_BOUNDARY, outside, CTC_SEGMENT_CECUM),
             make_correction(CTC_CORRECTION_INCLUDE, outside), make_correction(CTC_CORRECTION_EXCLUDE, transverse)});
    for (auto [point_mm, segment] :
         {std::pair{descending, CTC_SEGMENT_DESCENDING}, {ascending, CTC_SEGMENT_ASCENDING}}) {
        int index = lrintf(locate(point_mm).arc_length_mm / CTC_CENTERLINE_STEP_MM);
        EXPECT_EQ(anatomy->points[index].segment, segment);
        EXPECT_EQ(anatomy->points[index - 1].segment, segment - 1);
    }
    EXPECT_EQ(locate(get_point(CTC_SEGMENT_SIGMOID, 0.9f)).segment, CTC_SEGMENT_DESCENDING);
    EXPECT_EQ(locate(get_point(CTC_SEGMENT_CECUM, 0.8f)).segment, CTC_SEGMENT_CECUM);
    EXPECT_NEAR(anatomy->segments[CTC_SEGMENT_SIGMOID].length_mm,
                locate(descending).arc_length_mm - anatomy->segments[CTC_SEGMENT_RECTUM].length_mm, 4);
    EXPECT_TRUE(is_searched(transverse)) << "the colon itself cannot be excluded";
    ASSERT_EQ(messages.size(), 3);
    EXPECT_EQ(messages[0], "The centreline correction \"Boundary\" at 5000, 0, 0 mm was not applied: the point is away "
                           "from the centreline.");
    EXPECT_TRUE(messages[1].contains("no open bowel"));
    EXPECT_TRUE(messages[2].contains("could not be separated"));
}

} // namespace
