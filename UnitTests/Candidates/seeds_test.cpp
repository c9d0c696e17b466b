#include <gtest/gtest.h>

#include <algorithm>

#include "Engine/Candidates/curvature_flow.h"
#include "Engine/Candidates/seeds.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/scenes.h"

namespace
{

const Solid FOLD = make_capsule({-50, 0, 0}, {50, 0, 0}, 3);

CtcWallPoint find_nearest_wall_point(const CtcPyramidLevel &level, CtcVec3 point)
{
    auto points = copy_elements<CtcWallPoint>(level.wall);
    return *std::min_element(points.begin(), points.end(), [&](auto &a, auto &b) {
        return ctc_vec3_get_distance(a.point_mm, point) < ctc_vec3_get_distance(b.point_mm, point);
    });
}

float measure_protrusion_mm(const Solid &shape, CtcVec3 apex, int level)
{
    Lumen lumen = make_scene(make_flat_wall(), shape);
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    return ctc_compute_protrusion_mm(pyramid->levels[level].erosion, apex, {0, 0, 1});
}

int count_seeds_near(const Lumen &lumen, CtcSeedFilter filter, CtcVec3 point, float radius_mm)
{
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    g_autoptr(GArray) found = ctc_find_seeds(pyramid);
    auto seeds = copy_elements<CtcSeed>(found);
    return std::count_if(seeds.begin(), seeds.end(), [&](const CtcSeed &seed) {
        return seed.filter == filter && ctc_vec3_get_distance(seed.point_mm, point) < radius_mm;
    });
}

TEST(Curvature, IsTheInverseRadiusInTwoDirectionsOnASphereAndOneOnAFold)
{
    Lumen lumen =
        make_scene(make_flat_wall(), make_sphere({0, 10, 0}, 8) | make_capsule({-50, -12, 0}, {50, -12, 0}, 6));
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    CtcWallPoint top = find_nearest_wall_point(pyramid->levels[0], {0, 10, 8}),
                 crest = find_nearest_wall_point(pyramid->levels[0], {0, -12, 6});
    // Central differences underestimate the gradient of this sharp edge, and so overestimate its curvature.
    EXPECT_NEAR(top.larger_curvature * 8, 1, 0.3);
    EXPECT_NEAR(top.smaller_curvature, top.larger_curvature, 0.01);
    EXPECT_NEAR(crest.larger_curvature * 6, 1, 0.3);
    EXPECT_NEAR(crest.smaller_curvature, 0, 0.01);
}

TEST(CurvatureFlow, RemovesAPolypAndPreservesAFoldOfTheSameThickness)
{
    EXPECT_GT(measure_protrusion_mm(make_sphere({0, 0, 0}, 3), {0, 0, 3}, 0), 1.5);
    EXPECT_LT(measure_protrusion_mm(FOLD, {0, 0, 3}, 0), 0.1);
}

TEST(CurvatureFlow, ErodesALargePolypMoreAtACoarserLevel)
{
    Solid polyp = make_sphere({0, 0, 0}, 10);
    EXPECT_GT(measure_protrusion_mm(polyp, {0, 0, 10}, 1), 2 * measure_protrusion_mm(polyp, {0, 0, 10}, 0));
}

TEST(CurvatureFlow, ErodesAPolypEquallyAtEachOffsetFromTheBricks)
{
    std::vector<float> protrusions_mm;
    for (int offset = 0; offset < CTC_BRICK_SIDE; offset++) {
        CtcFrame frame = {ctc_make_vec3(offset, -offset, offset - 4), {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        Lumen lumen = make_scene(transform_solid(make_flat_wall(), frame), make_sphere(frame.origin, 4));
        g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
        protrusions_mm.push_back(
            ctc_compute_protrusion_mm(pyramid->levels[0].erosion, ctc_vec3_add(frame.origin, {0, 0, 4}), {0, 0, 1}));
    }
    auto [min_mm, max_mm] = std::ranges::minmax(protrusions_mm);
    EXPECT_GT(min_mm, 1.5);
    EXPECT_LT(max_mm - min_mm, 0.02);
}

TEST(Seeds, NoneLieOnAStraightFold)
{
    Lumen lumen = make_scene(make_flat_wall(), FOLD);
    EXPECT_EQ(count_seeds_near(lumen, CTC_SEED_FILTER_CURVATURE, {0, 0, 0}, 15), 0);
    EXPECT_EQ(count_seeds_near(lumen, CTC_SEED_FILTER_PROTRUSION, {0, 0, 0}, 15), 0);
}

TEST(Seeds, CurvatureAndProtrusionFiltersDetectAPolypOnAFold)
{
    Lumen lumen = make_scene(make_flat_wall(), FOLD | make_sphere({5, 0, 3}, 3.5));
    EXPECT_GT(count_seeds_near(lumen, CTC_SEED_FILTER_CURVATURE, {5, 0, 6}, 2.5), 0);
    EXPECT_GT(count_seeds_near(lumen, CTC_SEED_FILTER_PROTRUSION, {5, 0, 6}, 2.5), 0);
}

TEST(Seeds, NoneLieInSlicesThatWereNotScanned)
{
    Lumen lumen =
        make_scene(transform_solid(make_flat_wall(), ctc_make_frame({0, 0, 0}, {1, 0, 0})), make_sphere({0, 0, 0}, 4));
    ASSERT_GT(count_seeds_near(lumen, CTC_SEED_FILTER_PROTRUSION, {4, 0, 0}, 3), 0);
    std::fill(lumen->cleansed->missing + 14, lumen->cleansed->missing + 35, true);
    EXPECT_EQ(count_seeds_near(lumen, CTC_SEED_FILTER_PROTRUSION, {4, 0, 0}, 6), 0);
}

} // namespace
