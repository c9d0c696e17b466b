#include <gtest/gtest.h>

#include <vector>

#include "Engine/Detection/detection.h"
#include "UnitTests/Support/phantoms.h"

namespace
{

CtcDetection create_detection(float score, float x_mm, float diameter_mm, float predicted_error, bool is_region = false,
                              int region_id = 1)
{
    return {0,         score,     {x_mm, 0, 0},           diameter_mm, 3, predicted_error,
            is_region, region_id, CTC_MORPHOLOGY_SESSILE, false};
}

std::vector<CtcDetection> merge_detections(const std::vector<CtcDetection> &detections)
{
    g_autoptr(GArray) array = g_array_new(false, false, sizeof(CtcDetection));
    g_array_append_vals(array, detections.data(), detections.size());
    ctc_merge_detections(array, 0.2f);
    return copy_elements<CtcDetection>(array);
}

TEST(MergeDetections, ALesionGetsItsMaximumScoreAndTheSizeWithTheLowestPredictedError)
{
    auto lesions = merge_detections({create_detection(0.7f, 0, 20, 0.05f), create_detection(0.9f, 6, 8, 0.3f)});
    ASSERT_EQ(lesions.size(), 1U);
    EXPECT_EQ(lesions[0].score, 0.9f);
    EXPECT_EQ(lesions[0].diameter_mm, 20);
}

TEST(MergeDetections, TwoTouchingPolypsStaySeparate)
{
    EXPECT_EQ(merge_detections({create_detection(0.9f, 0, 8, 0), create_detection(0.8f, 8, 8, 0)}).size(), 2U);
}

TEST(MergeDetections, TheLobesOfAMarkedRegionGiveOneMarkOfItsSize)
{
    auto lesions = merge_detections({create_detection(0.99f, -12, 8, 0), create_detection(0.8f, 12, 8, 0),
                                     create_detection(0.3f, 0, 50, 0.1f, true)});
    ASSERT_EQ(lesions.size(), 1U);
    EXPECT_EQ(lesions[0].score, 0.99f);
    EXPECT_EQ(lesions[0].diameter_mm, 50);
}

TEST(MergeDetections, AnImprobableRegionNeitherJoinsNorResizesThePolypsWithinIt)
{
    auto lesions = merge_detections(
        {create_detection(0.9f, -12, 8, 0), create_detection(0.8f, 12, 8, 0), create_detection(0.01f, 0, 50, 0, true)});
    ASSERT_EQ(lesions.size(), 2U);
    EXPECT_EQ(lesions[0].diameter_mm, 8);
}

TEST(MergeDetections, AnAccuratelySegmentedPolypIsNotReplacedByARegionOfUncertainSize)
{
    EXPECT_EQ(merge_detections({create_detection(0.5f, 6, 18, 0.04f), create_detection(0.9f, 0, 35, 0.3f, true)})[0]
                  .diameter_mm,
              18);
}

TEST(MergeDetections, AStalkedHeadIsNotReportedAsTheFlatCapThatItsProfilesFit)
{
    CtcDetection cap = create_detection(0.9f, 0, 13, 0.1f), head = create_detection(0.8f, 0, 13, 0.1f, true);
    cap.morphology = CTC_MORPHOLOGY_FLAT;
    head.morphology = CTC_MORPHOLOGY_PEDUNCULATED;
    head.height_mm = 8;
    std::vector<CtcDetection> merged = merge_detections({cap, head});
    ASSERT_EQ(merged.size(), 1U);
    EXPECT_EQ(merged[0].morphology, CTC_MORPHOLOGY_PEDUNCULATED);
    EXPECT_EQ(merged[0].height_mm, 8);
}

TEST(MergeDetections, AMarkedMassDoesNotSuppressANearbyPolypOutsideIt)
{
    EXPECT_EQ(
        merge_detections({create_detection(0.9f, 12, 8, 0, false, 0), create_detection(0.95f, 0, 50, 0, true)}).size(),
        2U);
}

} // namespace
