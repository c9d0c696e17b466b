#include <gtest/gtest.h>

#include "UnitTests/Support/analyzed_series.h"

namespace
{

struct Matching : testing::Test {
    Phantom supine = make_phantom(make_small_options()), prone = make_phantom(make_small_options(), CTC_POSITION_PRONE);
    AnalyzedSeries first{supine}, second{prone};

    static CtcMatchInput make_lesion(const Phantom &phantom, float fraction, float diameter_mm, float hu = 40,
                                     float score = 1)
    {
        CtcPhantomCenterlinePoint point = get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, fraction);
        return {ctc_vec3_add(point.point_mm, {point.radius_mm - 2, 0, 0}), diameter_mm, hu, score};
    }

    std::vector<int> match_lesions(const std::vector<CtcMatchInput> &in_first,
                                   const std::vector<CtcMatchInput> &in_second, bool one_position = false) const
    {
        g_autoptr(CtcMapping) mapping =
            ctc_mapping_new(first.anatomy.get(), (one_position ? first : second).anatomy.get());
        std::vector<int> match_indices(in_first.size());
        ctc_mapping_match_lesions(mapping, in_first.data(), in_first.size(), in_second.data(), in_second.size(),
                                  match_indices.data());
        return match_indices;
    }
};

TEST_F(Matching, NeighborsAreDistinguishedBySize)
{
    EXPECT_EQ(match_lesions({make_lesion(supine, 0.4f, 7), make_lesion(supine, 0.5f, 14)},
                            {make_lesion(prone, 0.4f, 13), make_lesion(prone, 0.5f, 8)}),
              (std::vector{1, 0}));
}

TEST_F(Matching, ALesionHasAtMostOneMatch)
{
    EXPECT_EQ(
        match_lesions({make_lesion(supine, 0.3f, 8), make_lesion(supine, 0.5f, 8)}, {make_lesion(prone, 0.5f, 8)}),
        (std::vector{-1, 0}));
}

TEST_F(Matching, ADistantLesionOrOneOfAnotherSizeOrAttenuationDoesNotMatch)
{
    for (CtcMatchInput other : {make_lesion(prone, 1, 8), make_lesion(prone, 0, 20), make_lesion(prone, 0, 8, 400)})
        EXPECT_EQ(match_lesions({make_lesion(supine, 0, 8)}, {other}), std::vector{-1});
    EXPECT_EQ(match_lesions({make_lesion(supine, 0, 8)}, {}), std::vector{-1});
}

TEST_F(Matching, AHighScoreIsPreferredToASlightlyLowerCost)
{
    EXPECT_EQ(match_lesions({make_lesion(supine, 0.5f, 8)},
                            {make_lesion(prone, 0.5f, 8, 40, 0.05f), make_lesion(prone, 0.6f, 9)}),
              std::vector{1});
}

TEST_F(Matching, BetweenReconstructionsLesionsMatchByCenterEvenOffTheCenterline)
{
    CtcMatchInput one = make_lesion(supine, 0.5f, 8), neighbor = one, off_centerline = one;
    neighbor.center_mm.z += 15;
    off_centerline.center_mm.y += 80;
    EXPECT_EQ(match_lesions({one}, {neighbor}, true), std::vector{-1});
    EXPECT_EQ(match_lesions({one, off_centerline}, {off_centerline, neighbor, one}, true), (std::vector{2, 0}));
}

TEST_F(Matching, TheMappingIsMonotonicAndIndependentOfTheFrameOfReference)
{
    const CtcVec3 shift = {30, -120, 700};
    prone->ct->grid.origin_mm = ctc_vec3_add(prone->ct->grid.origin_mm, shift);
    AnalyzedSeries shifted(prone);
    g_autoptr(CtcMapping) mapping = ctc_mapping_new(first.anatomy.get(), shifted.anatomy.get());
    for (int mm = 1; mm < first.anatomy->length_mm + 10; mm++)
        ASSERT_GE(ctc_mapping_map_distance(mapping, mm), ctc_mapping_map_distance(mapping, mm - 1) - 1e-3);
    for (CtcSegment segment : ALL_SEGMENTS)
        EXPECT_NEAR(
            ctc_mapping_map_distance(
                mapping, first.locate_point(get_point_in_segment(supine, segment, 0.5f).point_mm).arc_length_mm),
            shifted.locate_point(ctc_vec3_add(get_point_in_segment(prone, segment, 0.5f).point_mm, shift))
                .arc_length_mm,
            10);
}

TEST(Mapping, ACenterlineWithoutItsStartIsAlignedWithTheCorrespondingPart)
{
    Phantom supine = make_phantom(make_coarse_options()),
            prone = make_phantom(make_coarse_options(), CTC_POSITION_PRONE);
    Volume upper =
        crop_slices(prone->ct, get_point_in_segment(prone, CTC_SEGMENT_DESCENDING, 0.1f).point_mm.z, INFINITY);
    AnalyzedSeries whole(supine), part(upper.get());
    g_autoptr(CtcMapping) mapping = ctc_mapping_new(whole.anatomy.get(), part.anatomy.get());
    for (CtcSegment segment : {CTC_SEGMENT_DESCENDING, CTC_SEGMENT_TRANSVERSE, CTC_SEGMENT_ASCENDING})
        EXPECT_NEAR(
            ctc_mapping_map_distance(
                mapping, whole.locate_point(get_point_in_segment(supine, segment, 0.5f).point_mm).arc_length_mm),
            part.locate_point(get_point_in_segment(prone, segment, 0.5f).point_mm).arc_length_mm, 20);
}

} // namespace
