#include <gtest/gtest.h>

#include <algorithm>

#include "UnitTests/Support/analyzed_series.h"

namespace
{

TEST(Anatomy, SegmentsLengthAndRadiusAreCorrectInEveryPosition)
{
    for (CtcPosition position :
         {CTC_POSITION_SUPINE, CTC_POSITION_PRONE, CTC_POSITION_LEFT_DECUBITUS, CTC_POSITION_RIGHT_DECUBITUS}) {
        SCOPED_TRACE(ctc_position_get_name(position));
        Phantom phantom = make_phantom(make_small_options(), position);
        AnalyzedSeries series(phantom);
        EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
        EXPECT_NEAR(series.anatomy->length_mm, phantom->length_mm, 0.03 * phantom->length_mm);
        EXPECT_EQ(series.get_warnings(), Warnings());
        CtcPhantomCenterlinePoint expected = get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.6f);
        CtcLocation location = series.locate_point(expected.point_mm);
        EXPECT_NEAR(location.radius_mm, expected.radius_mm, 1.5);
        EXPECT_LT(ctc_vec3_get_distance(location.axis_point_mm, expected.point_mm), 3);
        EXPECT_GT(location.axis_direction.z, 0.9);
    }
}

TEST(Anatomy, AHoleBetweenTwoLoopsDoesNotShortenTheCenterline)
{
    Phantom phantom = make_phantom(make_small_options());
    fill_capsule(phantom->ct, get_point_in_segment(phantom, CTC_SEGMENT_RECTUM, 0.3f).point_mm,
                 get_point_in_segment(phantom, CTC_SEGMENT_SIGMOID, 0.7f).point_mm, 4.5f, CTC_GAS_HU);
    EXPECT_NEAR(AnalyzedSeries(phantom).anatomy->length_mm, phantom->length_mm, 0.03 * phantom->length_mm);
}

TEST(Anatomy, TheCenterlineCrossesAndIdentifiesEachCollapsedSegment)
{
    for (CtcSegment collapsed_segment :
         {CTC_SEGMENT_SIGMOID, CTC_SEGMENT_DESCENDING, CTC_SEGMENT_TRANSVERSE, CTC_SEGMENT_ASCENDING}) {
        SCOPED_TRACE(ctc_segment_get_name(collapsed_segment));
        CtcPhantomOptions options = make_small_options();
        options.collapsed[collapsed_segment] = true;
        AnalyzedSeries series(make_phantom(options));
        EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
        EXPECT_EQ(series.anatomy->segments[collapsed_segment].distension, CTC_DISTENSION_COLLAPSED);
        EXPECT_EQ(series.anatomy->segments[CTC_SEGMENT_RECTUM].distension, CTC_DISTENSION_ADEQUATE);
    }
}

TEST(Anatomy, MissingSlicesContainNoLumenAndAreNotReportedAsCollapse)
{
    Phantom phantom = make_phantom(make_small_options());
    CtcVolume *ct = phantom->ct;
    CtcVec3 missing_mm = get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.5f).point_mm;
    size_t slice_size = static_cast<size_t>(ct->grid.nx) * ct->grid.ny,
           middle = ctc_grid_find_nearest_index(&ct->grid, missing_mm) / slice_size;
    for (size_t z = middle - 4; z <= middle + 4; z++) {
        ct->missing[z] = true;
        std::copy_n(ct->hu + (z < middle ? middle - 5 : middle + 5) * slice_size, slice_size, ct->hu + z * slice_size);
    }
    AnalyzedSeries series(phantom);
    EXPECT_FALSE(series.is_in_lumen(missing_mm));
    EXPECT_EQ(series.get_segment_sequence(), ALL_SEGMENTS);
    EXPECT_NEAR(series.anatomy->segments[CTC_SEGMENT_DESCENDING].not_scanned_mm, 9 * ct->grid.spacing_mm.z, 4);
    EXPECT_EQ(series.get_warnings().count("CollapsedSegment"), 0);
    EXPECT_EQ(series.get_warnings().count("ColonCutOff"), 1);
}

TEST(Anatomy, WithoutTheRectumNoDistanceFromTheAnusIsGiven)
{
    Phantom phantom = make_phantom(make_coarse_options());
    Volume upper =
        crop_slices(phantom->ct, get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.1f).point_mm.z, INFINITY);
    AnalyzedSeries series(upper.get());
    CtcLocation location = series.locate_point(get_point_in_segment(phantom, CTC_SEGMENT_TRANSVERSE, 0.5f).point_mm);
    EXPECT_EQ(location.segment, CTC_SEGMENT_TRANSVERSE);
    EXPECT_TRUE(std::isnan(location.distance_from_anus_mm));
    EXPECT_NE(series.get_warnings()["IncompleteColon"].find("rectum"), std::string::npos);
}

TEST(Anatomy, TheCenterlineEndsInTheCecumAndNotInOpenIleum)
{
    Phantom phantom = make_phantom(make_coarse_options(), CTC_POSITION_PRONE);
    CtcPhantomCenterlinePoint junction = get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 0);
    CtcVec3 valve = ctc_vec3_add(junction.point_mm, {junction.radius_mm, 0, 0}),
            ileum = ctc_vec3_add(valve, {25, 0, 0});
    CtcVec3 far_ileum = ctc_vec3_add(ileum, {70, 0, 10});
    fill_capsule(phantom->ct, junction.point_mm, ileum, 6, CTC_GAS_HU);
    fill_capsule(phantom->ct, ileum, far_ileum, 9, CTC_GAS_HU);
    AnalyzedSeries series(phantom);
    EXPECT_LT(ctc_vec3_get_distance(series.anatomy->points[series.anatomy->point_count - 1].point_mm,
                                    get_point_in_segment(phantom, CTC_SEGMENT_CECUM, 1).point_mm),
              15);
    EXPECT_LT(series.locate_point(valve).valve_distance_mm, 12);
    EXPECT_FALSE(series.is_in_lumen(far_ileum));
}

TEST(Anatomy, ALargeCecalPolypIsNotDetectedAsTheValve)
{
    const CtcPhantomLesion polyp = {CTC_SEGMENT_CECUM, CTC_MORPHOLOGY_SESSILE, 22, 12, 0.3f, 90};
    CtcPhantomOptions options = make_small_options();
    options.has_custom_lesions = true;
    options.lesions = &polyp;
    options.lesion_count = 1;
    EXPECT_FALSE(AnalyzedSeries(make_phantom(options)).anatomy->has_valve);
}

TEST(Anatomy, ATubeIsTrackedToItsTipAndNotIntoAPolyp)
{
    Phantom phantom = make_phantom(make_small_options());
    EXPECT_EQ(AnalyzedSeries(phantom).anatomy->tube_point_count, 0);
    CtcVec3 anus = get_point_in_segment(phantom, CTC_SEGMENT_RECTUM, 0).point_mm, tip = ctc_vec3_add(anus, {0, 6, 38});
    CtcVec3 polyp = ctc_vec3_add(tip, {0, 0, 22});
    fill_capsule(phantom->ct, ctc_vec3_add(anus, {0, -2, -12}), tip, 5, 150);
    fill_capsule(phantom->ct, ctc_vec3_add(anus, {0, -2, -12}), tip, 2.5f, CTC_GAS_HU);
    fill_capsule(phantom->ct, polyp, polyp, 5, CTC_TISSUE_HU);
    AnalyzedSeries series(phantom);
    EXPECT_LT(series.locate_point(anus).tube_distance_mm, 3);
    EXPECT_LT(series.locate_point(tip).tube_distance_mm, 3);
    EXPECT_GT(series.locate_point(polyp).tube_distance_mm, 12);
}

TEST(Anatomy, APointFarFromTheColonOrWithoutAnAnatomyIsUnknown)
{
    Phantom phantom = make_phantom(make_small_options());
    CtcVec3 far = ctc_vec3_add(get_point_in_segment(phantom, CTC_SEGMENT_RECTUM, 0).point_mm, {0, 0, -200});
    for (CtcLocation location : {AnalyzedSeries(phantom).locate_point(far), ctc_anatomy_locate_point(nullptr, far)}) {
        EXPECT_EQ(location.segment, CTC_SEGMENT_UNKNOWN);
        EXPECT_FALSE(location.on_centerline);
        EXPECT_TRUE(std::isnan(location.distance_from_anus_mm));
    }
}

} // namespace
