#include <gtest/gtest.h>

#include "Engine/Image/field.h"
#include "Engine/Image/ray.h"
#include "UnitTests/Support/volumes.h"

namespace
{

const CtcGrid SCAN_GRID = {40, 36, 20, {-10, 5, -100}, {0.6f, 0.7f, 2.5f}};

float compute_ramp_hu(CtcVec3 p)
{
    return 10 * p.x - 7 * p.y + 3 * p.z;
}

TEST(Volume, SamplesALinearRampExactly)
{
    Volume volume = make_volume(SCAN_GRID, compute_ramp_hu);
    CtcVec3 point = {1.23f, 17.7f, -81.1f};
    EXPECT_NEAR(ctc_volume_sample(volume.get(), point), compute_ramp_hu(point), 0.5);
}

TEST(Volume, BatchSamplingEqualsSingleSamplingInsideAndOutsideTheGrid)
{
    Volume volume = make_volume(SCAN_GRID, [](CtcVec3 p) { return 900 * sinf(p.x * p.y + p.z); });
    std::vector<CtcVec3> points, voxels;
    for (int i = 0; i < 301; i++) {
        points.push_back(
            ctc_grid_get_point(&SCAN_GRID, 20 + 30 * sinf(i), 18 + 30 * sinf(2.3f * i), 10 + 20 * cosf(0.7f * i)));
        voxels.push_back(ctc_grid_locate_point(&SCAN_GRID, points.back()));
    }
    std::vector<float> hu(voxels.size());
    ctc_volume_sample_points(volume.get(), voxels.data(), (int)voxels.size(), hu.data());
    for (size_t i = 0; i < voxels.size(); i++)
        EXPECT_NEAR(hu[i], ctc_volume_sample(volume.get(), points[i]), 0.01) << i;
}

TEST(Rays, HitAFlatWallFromEitherSideOrStopAtTheMaxDistance)
{
    Volume volume = make_volume(SCAN_GRID, [](CtcVec3 p) { return CTC_WALL_HU - 40 * (p.x - 2); });
    std::vector<CtcVec3> starts;
    starts.reserve(50);
    for (int i = 0; i < 50; i++)
        starts.push_back({2 + 6 * sinf(i), 15, -80});
    std::vector<float> wall_mm(starts.size());
    ctc_rays_find_wall(volume.get(), starts.data(), (int)starts.size(), {1, 0, 0}, 4, wall_mm.data());
    for (size_t i = 0; i < starts.size(); i++)
        EXPECT_NEAR(wall_mm[i], ctc_clamp(2 - starts[i].x, -4, 4), 0.02) << i;
}

TEST(Volume, ResamplingKeepsPatientGeometry)
{
    Volume volume = make_volume(SCAN_GRID, compute_ramp_hu);
    CtcGrid grid = ctc_grid_change_spacing(&SCAN_GRID, {1, 1, 1});
    EXPECT_EQ(grid.nx, 24);
    EXPECT_EQ(grid.nz, 48);
    Volume out = wrap_volume(ctc_volume_resample(volume.get(), &grid));
    for (int i = 2; i < 22; i++)
        EXPECT_NEAR(out->hu[ctc_grid_get_index(&grid, i, i, 2 * i)],
                    compute_ramp_hu(ctc_grid_get_point(&grid, i, i, 2 * i)), 1.5);
}

TEST(Volume, ResamplingPreservesMissingSlices)
{
    Volume volume = make_volume(SCAN_GRID, compute_ramp_hu);
    volume->missing[4] = true; // 8.75 to 11.25 mm above the first slice
    CtcGrid grid = ctc_grid_change_spacing(&SCAN_GRID, {1, 1, 1});
    Volume out = wrap_volume(ctc_volume_resample(volume.get(), &grid));
    for (int z = 0; z < grid.nz; z++)
        EXPECT_EQ(out->missing[z], z >= 9 && z <= 11) << z;
}

TEST(Field, BlurSpreadsAPointBySigmaAlongEachAxis)
{
    CtcGrid grid = {41, 41, 41, {-10, -20, -20}, {0.5f, 1, 1}};
    g_autoptr(CtcField) field = ctc_field_new(&grid);
    field->values[ctc_grid_find_nearest_index(&grid, {0, 0, 0})] = 1;
    ctc_field_blur(field, {1, 2, 3});
    CtcVec3 variance = {};
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++) {
        CtcVec3 p = ctc_grid_get_point_at_index(&grid, i);
        variance = ctc_vec3_add_scaled(variance, {p.x * p.x, p.y * p.y, p.z * p.z}, field->values[i]);
    }
    EXPECT_NEAR(sqrt(variance.x), 1, 0.02);
    EXPECT_NEAR(sqrt(variance.y), 2, 0.04);
    EXPECT_NEAR(sqrt(variance.z), 3, 0.06);
}

TEST(Field, ReplicatesEdgeVoxels)
{
    Volume volume = make_volume(SCAN_GRID, compute_ramp_hu);
    g_autoptr(CtcField) field = ctc_field_new_from_volume(volume.get(), {{-3, -3, -3}, {50, 50, 50}});
    EXPECT_EQ(field->values[0], volume->hu[0]);
    EXPECT_EQ(field->values[ctc_grid_get_voxel_count(&field->grid) - 1],
              volume->hu[ctc_grid_get_voxel_count(&SCAN_GRID) - 1]);
}

} // namespace
