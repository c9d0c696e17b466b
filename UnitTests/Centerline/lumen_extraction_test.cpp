#include <gtest/gtest.h>

#include "Engine/Base/error.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "UnitTests/Support/analyzed_series.h"

namespace
{

// Returns an elliptic cylinder of soft tissue, 200 mm long, without gas.
Volume make_trunk()
{
    return make_volume({95, 86, 96, {-99, -100, 0}, {2.1f, 2.1f, 2.1f}},
                       [](CtcVec3 p) { return hypotf(p.x / 95, p.y / 70) < 1 ? CTC_TISSUE_HU : CTC_GAS_HU; });
}

std::string get_skip_reason(const Volume &scan)
{
    g_autoptr(GError) error = nullptr;
    ctc_lumen_free(ctc_lumen_extract(scan.get(), false, &error));
    return g_error_matches(error, CTC_ERROR, CTC_ERROR_NOT_CTC) ? error->message : "";
}

float get_total_ml(const AnalyzedSeries &series)
{
    return series.lumen->gas_ml + series.lumen->fluid_ml;
}

// Returns the point at `offset_mm` from the middle of the descending colon.
CtcVec3 offset_from_descending(const Phantom &phantom, CtcVec3 offset_mm)
{
    return ctc_vec3_add(get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.4f).point_mm, offset_mm);
}

TEST(Lumen, ABodyWithoutGasIsSkippedEvenWhenForced)
{
    Volume scan = make_trunk();
    EXPECT_EQ(get_skip_reason(scan), "No gas-distended colon: the bowel holds only 0 ml of gas");
    EXPECT_EQ(ctc_lumen_extract(scan.get(), true, nullptr), nullptr);
}

TEST(Lumen, ALittleGasIsSkippedUnlessForced)
{
    Volume scan = make_trunk();
    fill_capsule(scan.get(), {0, 0, 50}, {0, 0, 150}, 12, CTC_GAS_HU);
    EXPECT_NE(get_skip_reason(scan), "");
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan.get(), true, nullptr);
    ASSERT_NE(lumen, nullptr);
    const float capsule_ml = G_PI * 12 * 12 * (100 + 4 * 12 / 3.0) / 1000;
    EXPECT_NEAR(lumen->gas_ml, capsule_ml, 0.05 * capsule_ml);
}

TEST(Lumen, AChestWithAGasFilledStomachIsSkippedAtAnyLungDensity)
{
    for (int lung_hu : {-700, -850, -930}) {
        Volume scan = make_trunk();
        for (float x : {-45.0f, 45.0f})
            fill_capsule(scan.get(), {x, 0, 150}, {x, 0, 220}, 38, lung_hu);
        EXPECT_EQ(get_skip_reason(scan), "No gas-distended colon: the bowel holds only 0 ml of gas") << lung_hu;
        fill_capsule(scan.get(), {-25, 0, 55}, {35, 0, 55}, 38, CTC_GAS_HU);
        EXPECT_NE(get_skip_reason(scan).find("mm of bowel in a row"), std::string::npos) << lung_hu;
    }
}

TEST(Lumen, ATubeFromTheRectumToASkinCleftDoesNotLeakIntoOutsideAir)
{
    Phantom phantom = make_phantom(make_small_options());
    float closed_ml = get_total_ml(AnalyzedSeries(phantom));
    CtcVec3 rectum = get_point_in_segment(phantom, CTC_SEGMENT_RECTUM, 0.3f).point_mm,
            cleft = ctc_vec3_add(rectum, {0, 40, 0});
    fill_capsule(phantom->ct, rectum, cleft, 3, CTC_GAS_HU);
    fill_capsule(phantom->ct, ctc_vec3_add(cleft, {0, 2, -40}), ctc_vec3_add(cleft, {0, 2, 40}), 10, CTC_GAS_HU);
    AnalyzedSeries series(phantom);
    EXPECT_FALSE(series.is_in_lumen(cleft));
    EXPECT_NEAR(get_total_ml(series), closed_ml, 2);
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
}

TEST(Lumen, ColonCutByTheFieldOfViewIsRetainedAndReported)
{
    Phantom phantom = make_phantom(make_small_options(), CTC_POSITION_RIGHT_DECUBITUS);
    CtcVec3 middle = offset_from_descending(phantom, {0, 0, 0});
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&phantom->ct->grid); i++)
        if (ctc_grid_get_point_at_index(&phantom->ct->grid, i).x > middle.x + 8)
            phantom->ct->hu[i] = CTC_MIN_HU;
    AnalyzedSeries series(phantom);
    EXPECT_TRUE(series.is_in_lumen(middle));
    EXPECT_FALSE(series.is_in_lumen(ctc_vec3_add(middle, {18, 0, 0})));
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
    EXPECT_TRUE(series.anatomy->segments[CTC_SEGMENT_DESCENDING].cut_off);
    EXPECT_FALSE(series.anatomy->segments[CTC_SEGMENT_ASCENDING].cut_off);
}

TEST(Lumen, ALoopUnderAVeryThinAbdominalWallIsSegmentedCompletely)
{
    Volume scan = make_trunk();
    const CtcVec3 low = {0, -66, 70}, high = {0, -66, 130};
    fill_capsule(scan.get(), low, high, 21, CTC_TISSUE_HU);
    fill_capsule(scan.get(), low, high, 18, CTC_GAS_HU);
    fill_capsule(scan.get(), low, {0, 30, 70}, 18, CTC_GAS_HU);
    g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan.get(), true, nullptr);
    ASSERT_NE(lumen, nullptr);
    EXPECT_EQ(lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, {0, -82, 100})], CTC_LUMEN_GAS);
    EXPECT_EQ(lumen->labels[ctc_grid_find_nearest_index(&lumen->ct->grid, {0, -91, 100})], CTC_NOT_LUMEN);
}

TEST(Lumen, LungThatTouchesAFlexureWithoutAWallIsExcluded)
{
    Phantom phantom = make_phantom(make_small_options());
    CtcPhantomCenterlinePoint flexure = get_point_in_segment(phantom, CTC_SEGMENT_TRANSVERSE, 0);
    CtcVec3 lung = ctc_vec3_add(flexure.point_mm, {-10, 30, 16});
    fill_capsule(phantom->ct, lung, ctc_vec3_add(lung, {-40, 10, 10}), 24, -850);
    AnalyzedSeries series(phantom);
    EXPECT_TRUE(series.is_in_lumen(flexure.point_mm));
    EXPECT_FALSE(series.is_in_lumen(lung));
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
}

TEST(Lumen, GasBrightenedByMetalStreaksIsStillColon)
{
    Phantom phantom = make_phantom(make_small_options());
    CtcVec3 rectum = get_point_in_segment(phantom, CTC_SEGMENT_RECTUM, 0.5f).point_mm;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&phantom->ct->grid); i++)
        if (fabsf(ctc_grid_get_point_at_index(&phantom->ct->grid, i).z - rectum.z) < 15 &&
            phantom->lumen[i] == CTC_LUMEN_GAS)
            phantom->ct->hu[i] = -800;
    EXPECT_TRUE(AnalyzedSeries(phantom).is_in_lumen(rectum));
}

TEST(Lumen, SmallBowelIsExcludedOnlyIfTheWholeColonWasTraced)
{
    Phantom phantom = make_phantom(make_small_options());
    CtcVec3 loop = offset_from_descending(phantom, {-95, -45, -10});
    fill_capsule(phantom->ct, loop, ctc_vec3_add(loop, {0, 0, -30}), 6, CTC_GAS_HU);
    EXPECT_FALSE(AnalyzedSeries(phantom).is_in_lumen(loop));
    Volume without_rectum = crop_slices(phantom->ct, loop.z - 25, INFINITY);
    g_autoptr(CtcLumen) part = ctc_lumen_extract(without_rectum.get(), true, nullptr);
    EXPECT_EQ(part->labels[ctc_grid_find_nearest_index(&part->ct->grid, loop)], CTC_LUMEN_GAS);
}

TEST(Lumen, APocketWithinACollapseIsLumenAndHasASegment)
{
    CtcPhantomOptions options = make_small_options();
    options.collapsed[CTC_SEGMENT_DESCENDING] = true;
    Phantom phantom = make_phantom(options);
    CtcVec3 pocket = ctc_vec3_add(get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.5f).point_mm, {-8, 0, 0});
    fill_capsule(phantom->ct, pocket, pocket, 3.5f, CTC_GAS_HU);
    AnalyzedSeries series(phantom);
    EXPECT_TRUE(series.is_in_lumen(pocket));
    EXPECT_EQ(series.locate_point(pocket).segment, CTC_SEGMENT_DESCENDING);
}

TEST(Lumen, ANeighborhoodHasTheVoxelsAndLabelsOfTheWholeColon)
{
    Phantom phantom = make_phantom(make_small_options());
    AnalyzedSeries whole(phantom);
    CtcVec3 polyp = get_polyps(phantom)[0].center_mm;
    g_autoptr(CtcLumen) neighborhood = ctc_lumen_extract_near(phantom->ct, polyp, 25, nullptr);
    ASSERT_NE(neighborhood, nullptr);
    CtcVec3 axis = whole.locate_point(polyp).axis_point_mm;
    for (int step = 0; step < 20; step++) {
        CtcVec3 point_mm = ctc_vec3_add_scaled(polyp, ctc_vec3_normalize(ctc_vec3_subtract(axis, polyp)), step);
        EXPECT_NEAR(ctc_volume_sample(neighborhood->ct, point_mm), ctc_volume_sample(whole.lumen->ct, point_mm), 1);
        EXPECT_EQ(neighborhood->labels[ctc_grid_find_nearest_index(&neighborhood->ct->grid, point_mm)] != 0,
                  whole.is_in_lumen(point_mm));
    }
}

TEST(Lumen, ThereIsNoNeighborhoodOutsideTheScan)
{
    g_autoptr(GError) error = nullptr;
    EXPECT_EQ(ctc_lumen_extract_near(make_trunk().get(), {0, 0, 900}, 25, &error), nullptr);
    EXPECT_STREQ(error->message, "There is no colon lumen near 0, 0, 900 mm");
}

TEST(Lumen, RandomGasInARandomGridGivesAnEvenlySpacedCenterlineOrNone)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    auto sample_uniform = [&](float low, float high) {
        return static_cast<float>(g_rand_double_range(random, low, high));
    };
    int traced_count = 0;
    for (int round = 0; round < 40; round++) {
        CtcGrid grid = {
            1 + round * 7 % 40, 1 + round * 11 % 40, 1 + round * 3 % 40, {0, 0, 0}, {3, 3, sample_uniform(0.5f, 5)}};
        Volume scan = wrap_volume(ctc_volume_new(&grid));
        auto sample_point = [&] {
            return ctc_grid_get_point(&grid, sample_uniform(0, grid.nx), sample_uniform(0, grid.ny),
                                      sample_uniform(0, grid.nz));
        };
        for (int capsule = 0; capsule < 1 + round % 6; capsule++)
            fill_capsule(scan.get(), sample_point(), sample_point(), sample_uniform(2, 12), CTC_GAS_HU);
        scan->missing[grid.nz / 2] = round % 3 == 0;
        g_autoptr(CtcLumen) lumen = ctc_lumen_extract(scan.get(), true, nullptr);
        if (lumen == nullptr)
            continue;
        g_autoptr(CtcAnatomy) anatomy = ctc_anatomy_trace(lumen);
        g_autoptr(CtcMapping) mapping = ctc_mapping_new(anatomy, anatomy);
        traced_count += mapping != nullptr;
        for (int i = 1; i < anatomy->point_count; i++)
            ASSERT_LT(ctc_vec3_get_distance(anatomy->points[i].point_mm, anatomy->points[i - 1].point_mm), 2.01f)
                << round;
        EXPECT_FALSE(ctc_anatomy_locate_point(anatomy, sample_point()).arc_length_mm > anatomy->length_mm);
    }
    EXPECT_GT(traced_count, 10);
}

} // namespace
