// The colon stages, tested against the full-size phantom's ground truth and on real scans. The tests print their
// measurements.
#include <gtest/gtest.h>

#include "Engine/Base/error.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "UnitTests/Support/analyzed_series.h"
#include "UnitTests/Support/scans.h"

namespace
{

double compute_dice(const Phantom &phantom, const AnalyzedSeries &series)
{
    const CtcGrid *grid = &phantom->ct->grid;
    double voxel_ml = grid->spacing_mm.x * grid->spacing_mm.y * grid->spacing_mm.z / 1000, true_ml = 0, shared_ml = 0;
    const uint8_t *ground_truth = phantom->lumen;
    for (size_t i = 0, count = ctc_grid_get_voxel_count(grid); i < count; i++)
        if (ground_truth[i] != CTC_NOT_LUMEN) {
            true_ml += voxel_ml;
            shared_ml += series.is_in_lumen(ctc_grid_get_point_at_index(grid, i)) ? voxel_ml : 0;
        }
    return 2 * shared_ml / (true_ml + series.lumen->gas_ml + series.lumen->fluid_ml);
}

double compute_segment_accuracy(const Phantom &phantom, const AnalyzedSeries &series)
{
    double correct_count = 0;
    for (const CtcPhantomCenterlinePoint &point : get_centerline_points(phantom))
        correct_count += series.locate_point(point.point_mm).segment == point.segment;
    return correct_count / phantom->centerline->len;
}

// Checks one position, and returns its polyps as match inputs that differ only in location and true size.
std::vector<CtcMatchInput> check_position(const Phantom &phantom, const AnalyzedSeries &series)
{
    double overlap = compute_dice(phantom, series), length_error = series.anatomy->length_mm / phantom->length_mm - 1;
    printf("Dice %.3f, length %+.1f%%, %.0f%% of the centerline in the correct segment\n", overlap, 100 * length_error,
           100 * compute_segment_accuracy(phantom, series));
    EXPECT_GE(overlap, 0.97);
    EXPECT_LT(fabs(length_error), 0.03);
    EXPECT_LT(series.locate_point(get_point_in_segment(phantom, CTC_SEGMENT_RECTUM, 0.1f).point_mm).tube_distance_mm,
              5);
    CtcPhantomCenterlinePoint junction = get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 0);
    EXPECT_LT(series.locate_point(ctc_vec3_add(junction.point_mm, {junction.radius_mm, 0, 0})).valve_distance_mm, 12);
    std::vector<CtcMatchInput> lesions;
    for (const CtcPhantomPolyp &polyp : get_polyps(phantom)) {
        CtcLocation location = series.locate_point(polyp.center_mm);
        EXPECT_EQ(location.segment, polyp.lesion.segment) << polyp.number;
        EXPECT_NEAR(location.distance_from_anus_mm, polyp.distance_from_anus_mm, 20) << polyp.number;
        lesions.push_back({polyp.center_mm, polyp.lesion.diameter_mm, CTC_TISSUE_HU, 1});
    }
    return lesions;
}

TEST(ColonAccuracy, LumenLengthSegmentsAndMatchesAgreeWithThePhantom)
{
    for (auto [seed, position] : {std::pair{0, CTC_POSITION_PRONE}, std::pair{1, CTC_POSITION_LEFT_DECUBITUS}}) {
        CtcPhantomOptions options = make_coarse_options(seed);
        options.pixel_mm = options.step_mm = 1.2f;
        Phantom supine = make_phantom(options), repositioned = make_phantom(options, position);
        AnalyzedSeries first(supine), second(repositioned);
        std::vector<CtcMatchInput> in_first = check_position(supine, first),
                                   in_second = check_position(repositioned, second);
        g_autoptr(CtcMapping) mapping = ctc_mapping_new(first.anatomy.get(), second.anatomy.get());
        std::vector<int> match_indices(in_first.size());
        ctc_mapping_match_lesions(mapping, in_first.data(), in_first.size(), in_second.data(), in_second.size(),
                                  match_indices.data());
        ASSERT_GE(match_indices.size(), 12);
        for (size_t i = 0; i < match_indices.size(); i++)
            EXPECT_EQ(get_polyps(repositioned).at(match_indices[i]).number, get_polyps(supine)[i].number);
    }
}

struct RealColon : testing::Test {
    void SetUp() override
    {
        if (!has_real_scans())
            GTEST_SKIP() << NO_REAL_SCANS;
    }
};

// The points in these tests, other than the 19 mm polyp, are model-labelled from axial slices.
TEST_F(RealColon, BothPositionsOfOnePatientRunFromRectumToCecumAndAgree)
{
    Volume scan = read_real_scan("b-supine");
    AnalyzedSeries supine(scan.get()), prone(read_real_scan("b-prone").get());
    printf("Lengths %.0f and %.0f mm\n", supine.anatomy->length_mm, prone.anatomy->length_mm);
    for (const AnalyzedSeries *series : {&supine, &prone}) {
        EXPECT_EQ(series->get_segment_sequence(), ALL_SEGMENTS);
        EXPECT_EQ(series->get_warnings().count("CollapsedSegment"), 0);
        EXPECT_GT(series->anatomy->tube_point_count, 0);
    }
    EXPECT_NEAR(supine.anatomy->length_mm / prone.anatomy->length_mm, 1, 0.1);
    EXPECT_EQ(get_study_warnings({&supine, &prone}), Warnings());
    EXPECT_LT(supine.locate_point({-66, -32, -252}).valve_distance_mm, 10);
    EXPECT_LT(prone.locate_point({-88, -55, -292}).valve_distance_mm, 10);

    g_autoptr(CtcMapping) mapping = ctc_mapping_new(supine.anatomy.get(), prone.anatomy.get());
    float error_mm = ctc_mapping_map_distance(mapping, supine.locate_point({-78, -8, -118}).arc_length_mm) -
                     prone.locate_point({-95, -16, -149}).arc_length_mm;
    printf("A nodule at the hepatic flexure maps to within %.0f mm of its match\n", fabsf(error_mm));
    EXPECT_LT(fabsf(error_mm), 30);

    CtcGrid thick = ctc_grid_change_spacing(&scan->grid, {1, 1, 3});
    AnalyzedSeries reconstruction(wrap_volume(ctc_volume_resample(scan.get(), &thick)).get());
    EXPECT_TRUE(ctc_anatomy_has_same_position(supine.anatomy.get(), reconstruction.anatomy.get()));
}

TEST_F(RealColon, APoorlyDistendedColonWithMissingSlicesHasItsLargePolypInTheSigmoid)
{
    AnalyzedSeries series(read_real_scan("a-supine").get());
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
    EXPECT_EQ(series.locate_point({5.6f, -73.0f, -361.9f}).segment, CTC_SEGMENT_SIGMOID);
    EXPECT_EQ(series.get_warnings().count("ColonCutOff"), 1);
}

TEST_F(RealColon, UntaggedFluidInAProneScanIsAnterior)
{
    AnalyzedSeries series(read_real_scan("c-prone").get());
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
    EXPECT_EQ(series.get_warnings().count("UntaggedFluid"), 1);
    EXPECT_LT(series.anatomy->gravity.y, -0.9);
}

TEST_F(RealColon, AKidneyScanWithOrdinaryBowelGasIsSkipped)
{
    g_autoptr(GError) error = nullptr;
    EXPECT_EQ(ctc_lumen_extract(read_real_scan("not-ctc-abdomen").get(), false, &error), nullptr);
    EXPECT_TRUE(g_error_matches(error, CTC_ERROR, CTC_ERROR_NOT_CTC));
}

} // namespace
