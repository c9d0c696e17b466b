#include <gtest/gtest.h>

#include <cmath>

#include "Engine/Image/statistics.h"
#include "Engine/WallMap/baseline.h"
#include "UnitTests/Support/scenes.h"

namespace
{

constexpr int WIDEST_SCALE = CTC_BASELINE_SCALE_COUNT - 1;

// Returns the mean heights at the widest scale of the nodes within 3 mm of `point`.
CtcBaselineHeight measure_height(const Lumen &lumen, CtcVec3 point)
{
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    g_autoptr(CtcWallMesh) mesh = ctc_wall_mesh_new(pyramid);
    g_autofree CtcBaselineHeights *heights = ctc_wall_mesh_compute_heights(mesh, CTC_BASELINE_SCALE_COUNT);
    std::vector<float> above_plane, above_curved;
    for (guint i = 0; i < mesh->graph->count; i++)
        if (ctc_vec3_get_distance(mesh->nodes[i].point_mm, point) < 3) {
            above_plane.push_back(heights[i].scales[WIDEST_SCALE].above_plane_mm);
            above_curved.push_back(heights[i].scales[WIDEST_SCALE].above_curved_mm);
        }
    EXPECT_FALSE(above_plane.empty());
    int count = static_cast<int>(above_plane.size());
    return {ctc_compute_moments(above_plane.data(), count).mean, ctc_compute_moments(above_curved.data(), count).mean,
            0};
}

TEST(WallMesh, HasTheAreaOfASphere)
{
    Lumen lumen = make_scene([](CtcVec3 p) { return 18 - ctc_vec3_get_length(p); }, NO_LESION);
    g_autoptr(CtcPyramid) pyramid = ctc_pyramid_new(lumen.get());
    g_autoptr(CtcWallMesh) mesh = ctc_wall_mesh_new(pyramid);
    double area_mm2 = 0;
    for (guint i = 0; i < mesh->graph->count; i++) {
        area_mm2 += mesh->nodes[i].area_mm2;
        EXPECT_NEAR(ctc_vec3_get_length(mesh->nodes[i].point_mm), 18, 0.3);
    }
    EXPECT_NEAR(area_mm2 / (4 * M_PI * 18 * 18), 1, 0.08);
}

TEST(Baseline, ATubeLiesBelowItsPlanarBaselineAndOnItsCurvedOne)
{
    CtcBaselineHeight height = measure_height(make_scene(make_tube_wall(15), NO_LESION, 36), {0, 0, 0});
    EXPECT_LT(height.above_plane_mm, -1);
    EXPECT_NEAR(height.above_curved_mm, 0, 0.1);
}

TEST(Baseline, APlateauOfTwoMillimetersStandsAboutThatHighAboveAFlatWall)
{
    Solid plateau = [](CtcVec3 p) { return ctc_max(p.z - 2, std::hypot(p.x, p.y) - 6); };
    EXPECT_NEAR(measure_height(make_scene(make_flat_wall(), plateau, 36), {0, 0, 2}).above_plane_mm, 2, 0.5);
}

} // namespace
