#include <gtest/gtest.h>

#include "Engine/Centerline/lumen_extraction.h"
#include "UnitTests/Support/analyzed_series.h"

namespace
{

AnalyzedSeries analyze_collapsed_phantom(std::initializer_list<CtcSegment> segments, CtcPosition position)
{
    CtcPhantomOptions options = make_small_options();
    for (CtcSegment segment : segments)
        options.collapsed[segment] = true;
    return AnalyzedSeries(make_phantom(options, position));
}

TEST(Quality, SlicesOfMoreThanThreeMillimetersAreThick)
{
    AnalyzedSeries series(make_phantom(make_small_options()));
    EXPECT_EQ(series.get_warnings(3), Warnings());
    EXPECT_EQ(series.get_warnings(3.01f), Warnings()) << "positions are rounded";
    EXPECT_EQ(series.get_warnings(3.75f)["ThickSlices"].find("The slices are 3.75 mm"), 0);
}

TEST(Quality, ASegmentIsCollapsedInAllPositionsOnlyIfNoneOpensIt)
{
    AnalyzedSeries supine =
        analyze_collapsed_phantom({CTC_SEGMENT_SIGMOID, CTC_SEGMENT_TRANSVERSE}, CTC_POSITION_SUPINE);
    AnalyzedSeries same = analyze_collapsed_phantom({CTC_SEGMENT_TRANSVERSE}, CTC_POSITION_PRONE),
                   other = analyze_collapsed_phantom({CTC_SEGMENT_DESCENDING}, CTC_POSITION_PRONE);
    EXPECT_NE(supine.get_warnings()["CollapsedSegment"].find("the sigmoid colon and transverse colon."),
              std::string::npos);
    EXPECT_EQ(get_study_warnings({&supine, &other}), Warnings());
    EXPECT_EQ(get_study_warnings({&supine, &same}),
              (Warnings{{"CollapsedInAllPositions",
                         "No position opens all of the transverse colon. A lesion there cannot be excluded."}}));
}

TEST(Quality, AFlexureAboveTheScanInOnePositionAndCollapsedInTheOtherIsUnseen)
{
    Phantom phantom = make_phantom(make_coarse_options());
    Volume lower =
        crop_slices(phantom->ct, -INFINITY, get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.85f).point_mm.z);
    AnalyzedSeries cut(lower.get()),
        collapsed = analyze_collapsed_phantom({CTC_SEGMENT_DESCENDING}, CTC_POSITION_PRONE);
    EXPECT_EQ(cut.get_segment_sequence(), ALL_SEGMENTS);
    EXPECT_NE(cut.anatomy->segments[CTC_SEGMENT_TRANSVERSE].distension, CTC_DISTENSION_COLLAPSED);
    EXPECT_NE(cut.get_warnings()["ColonCutOff"].find("descending colon"), std::string::npos);
    EXPECT_NE(get_study_warnings({&cut, &collapsed})["UnseenInAllPositions"].find("of the descending colon."),
              std::string::npos);
}

TEST(Quality, ANarrowSegmentIsPoorlyDistended)
{
    Phantom phantom = make_phantom(make_small_options());
    for (auto [radius_mm, hu] : {std::pair{17.0f, CTC_TISSUE_HU}, std::pair{5.5f, CTC_GAS_HU}})
        for (int k = hu == CTC_GAS_HU ? 0 : 3; k < (hu == CTC_GAS_HU ? 10 : 7); k++)
            fill_capsule(phantom->ct, get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, k / 10.0f).point_mm,
                         get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, (k + 1) / 10.0f).point_mm, radius_mm,
                         hu);
    EXPECT_EQ(AnalyzedSeries(phantom).get_warnings(),
              (Warnings{{"PoorDistension", "Distension is poor in the descending colon. "
                                           "Polyps there are easily missed."}}));
}

TEST(Quality, WaterUpToTheAxisCoversHalfTheWallAndDeterminesGravity)
{
    for (CtcVec3 gravity : {CtcVec3{0, 1, 0}, CtcVec3{-1, 0, 0}}) {
        Volume scan = make_volume({60, 60, 130, {-59, -59, 0}, {2, 2, 2}}, [&](CtcVec3 p) {
            bool gas = hypotf(p.x, p.y) < 20 && ctc_vec3_dot(p, gravity) < 0 && p.z > 10 && p.z < 250;
            return gas ? CTC_GAS_HU : 10;
        });
        g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan.get(), true, nullptr);
        g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
        ASSERT_GT(anatomy->point_count, 100);
        EXPECT_NEAR(anatomy->points[anatomy->point_count / 2].under_untagged_fraction, 0.5, 0.05);
        EXPECT_EQ(ctc_vec3_dot(anatomy->gravity, gravity), 1);
    }
}

TEST(Quality, UntaggedPoolsAreReported)
{
    CtcPhantomOptions options = make_small_options();
    options.untagged = true;
    EXPECT_EQ(AnalyzedSeries(make_phantom(options)).get_warnings().count("UntaggedFluid"), 1);
}

TEST(Quality, TwoReconstructionsOrTwoSupineScansAreOnePosition)
{
    CtcPhantomOptions thick = make_small_options(), moved = make_small_options();
    thick.thickness_mm = 5;
    thick.step_mm = 2.5f;
    moved.seed = 1;
    AnalyzedSeries supine(make_phantom(make_small_options())), reconstruction(make_phantom(thick)),
        repeat(make_phantom(moved));
    AnalyzedSeries prone(make_phantom(make_small_options(), CTC_POSITION_PRONE));
    EXPECT_TRUE(ctc_anatomy_has_same_position(supine.anatomy.get(), reconstruction.anatomy.get()));
    EXPECT_FALSE(ctc_anatomy_has_same_position(supine.anatomy.get(), prone.anatomy.get()));
    EXPECT_EQ(get_study_warnings({&supine}).count("SinglePosition"), 1);
    EXPECT_EQ(get_study_warnings({&supine, &reconstruction, &repeat}).count("SinglePosition"), 1);
    EXPECT_EQ(get_study_warnings({&supine, &reconstruction, &prone}), Warnings());
}

} // namespace
