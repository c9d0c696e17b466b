// Small bowel is neither traced nor searched, and colon that resembles it is.
#include <gtest/gtest.h>

#include "UnitTests/Support/reconstruction.h"
#include "UnitTests/Support/scans.h"

namespace
{

constexpr int TAGGED_HU = 550;

CtcPhantomOptions make_fast_options()
{
    CtcPhantomOptions options = {};
    options.pixel_mm = 2;
    options.step_mm = 2.5f;
    return options;
}

void expect_same_colon(const AnalyzedSeries &reference, const AnalyzedSeries &series)
{
    ColonAgreement agreement = compare_colons(reference, series);
    EXPECT_LT(fabs(agreement.length_change), 0.05);
    EXPECT_GE(agreement.same_segment_fraction, 0.98);
    EXPECT_GE(agreement.searched_fraction, 0.995);
    EXPECT_LT(agreement.added_fluid_ml, 40);
}

// Replaces the lumen of `phantom` from `start` to `end` with a lumen of `radius_mm` that contains `hu`.
void narrow_colon(const Phantom &phantom, CtcPhantomCenterlinePoint start, CtcPhantomCenterlinePoint end,
                  float radius_mm, int hu)
{
    std::vector<CtcPhantomCenterlinePoint> points = get_centerline_points(phantom);
    for (bool is_wall : {true, false})
        for (size_t i = 0; i < points.size(); i += 2) {
            float margin_mm = is_wall ? 0 : 2 * points[i].radius_mm, distance_mm = points[i].distance_from_anus_mm;
            if (distance_mm >= start.distance_from_anus_mm - margin_mm &&
                distance_mm <= end.distance_from_anus_mm + margin_mm)
                fill_capsule(phantom->ct, points[i].point_mm, points[i].point_mm,
                             is_wall ? points[i].radius_mm + 3 : radius_mm, is_wall ? CTC_TISSUE_HU : hu);
        }
}

TEST(SmallBowel, TaggedLoopsThatOpenIntoTheCecumAreNeitherTracedNorSearched)
{
    CtcPhantomOptions options = make_fast_options();
    options.pixel_mm = 1.5f;
    AnalyzedSeries reference(make_phantom(options));
    options.tagged_small_bowel = true;
    Phantom phantom = make_phantom(options);
    AnalyzedSeries series(phantom);
    expect_same_colon(reference, series);
    std::vector<CtcSphere> loops = copy_elements<CtcSphere>(phantom->small_bowel);
    ASSERT_GT(loops.size(), 20);
    for (size_t i = 2; i < loops.size(); i++) {
        EXPECT_LT(ctc_volume_sample(series.lumen->cleansed, loops[i].center_mm), CTC_WALL_HU) << i;
        EXPECT_FALSE(series.is_in_lumen(loops[i].center_mm)) << i;
    }
}

TEST(SmallBowel, GasFilledLoopsAtTheCecalPoleAreNotTraced)
{
    Phantom phantom = make_phantom(make_fast_options(), CTC_POSITION_PRONE);
    CtcVec3 pole = get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 1).point_mm,
            previous = ctc_vec3_add(pole, {0, 0, -15});
    fill_capsule(phantom->ct, ctc_vec3_add(pole, {0, 0, 10}), previous, 6, CTC_GAS_HU);
    for (CtcVec3 offset : {CtcVec3{-10, 0, -50}, {0, -50, -55}, {-15, -55, -10}, {-10, -60, 50}, {0, -65, 110}}) {
        fill_capsule(phantom->ct, previous, ctc_vec3_add(pole, offset), 9, CTC_GAS_HU);
        previous = ctc_vec3_add(pole, offset);
    }
    AnalyzedSeries series(phantom);
    EXPECT_LT(ctc_vec3_get_distance(series.anatomy->points[series.anatomy->point_count - 1].point_mm, pole), 20);
    EXPECT_FALSE(series.is_in_lumen(previous));
}

TEST(SmallBowel, ATaggedLoopBetweenSigmoidAndCecumIsNotAShortCut)
{
    Phantom phantom = make_phantom(make_fast_options(), CTC_POSITION_PRONE);
    narrow_colon(phantom, get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.2f),
                 get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.8f), 6, CTC_GAS_HU);
    fill_capsule(phantom->ct, get_point_in_segment(phantom, CTC_SEGMENT_SIGMOID, 0.15f).point_mm,
                 get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 0.6f).point_mm, 7.5f, TAGGED_HU);
    AnalyzedSeries series(phantom);
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
    EXPECT_NEAR(series.anatomy->length_mm, phantom->length_mm, 0.05 * phantom->length_mm);
}

TEST(SmallBowel, ATaggedLoopDoesNotBypassACollapsedSigmoid)
{
    CtcPhantomOptions options = make_fast_options();
    options.pixel_mm = 1.5f;
    options.tagged_small_bowel = true;
    Phantom phantom = make_phantom(options);
    CtcVec3 loop = copy_elements<CtcSphere>(phantom->small_bowel).at(6).center_mm;
    for (auto [segment, fraction] : {std::pair{CTC_SEGMENT_SIGMOID, 0.25f}, std::pair{CTC_SEGMENT_CECUM, 0.8f}})
        fill_capsule(phantom->ct, loop, get_point_in_segment(phantom, segment, fraction).point_mm, 6, TAGGED_HU);
    AnalyzedSeries series(phantom);
    for (CtcSegment segment : ALL_SEGMENTS)
        EXPECT_EQ(series.locate_point(get_point_in_segment(phantom, segment, 0.3f).point_mm).segment, segment);
}

TEST(SmallBowel, ANarrowFluidFilledDescendingColonNextToACollapseIsColon)
{
    Phantom phantom = make_phantom(make_fast_options());
    narrow_colon(phantom, get_point_in_segment(phantom, CTC_SEGMENT_SIGMOID, 0.7f),
                 get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.7f), 7, TAGGED_HU);
    AnalyzedSeries series(phantom);
    EXPECT_NEAR(series.anatomy->length_mm, phantom->length_mm, 0.05 * phantom->length_mm);
    CtcVec3 point_mm = get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.3f).point_mm;
    EXPECT_TRUE(series.is_in_lumen(point_mm));
    EXPECT_TRUE(series.locate_point(point_mm).on_centerline);
    EXPECT_EQ(series.locate_point(point_mm).segment, CTC_SEGMENT_DESCENDING);
}

TEST(SmallBowel, APoorlyDistendedCecumIsColonWhetherItContainsGasOrTaggedFluid)
{
    for (int hu : {CTC_GAS_HU, TAGGED_HU}) {
        SCOPED_TRACE(hu);
        Phantom phantom = make_phantom(make_fast_options());
        narrow_colon(phantom, get_point_in_segment(phantom, CTC_SEGMENT_ASCENDING, 0.9f),
                     get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 1), 10, hu);
        AnalyzedSeries series(phantom);
        CtcVec3 point_mm = get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 0.8f).point_mm;
        EXPECT_TRUE(series.is_in_lumen(point_mm));
        EXPECT_EQ(series.locate_point(point_mm).segment, CTC_SEGMENT_CECUM);
    }
}

// Benchmarks/reconstructions.cpp covers more reconstructions.
TEST(SmallBowel, ThickSlicesOfARealTaggedScanGiveTheSameColon)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    Volume scan = read_real_scan("b-supine");
    expect_same_colon(AnalyzedSeries(scan.get()),
                      AnalyzedSeries(Reconstruction{3, 0, 0, 0}.simulate(scan.get()).get()));
}

} // namespace
