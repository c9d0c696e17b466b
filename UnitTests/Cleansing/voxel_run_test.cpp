#include <gtest/gtest.h>

#include <algorithm>

#include "Engine/Cleansing/voxel_run.h"

namespace
{

constexpr uint8_t FLAG = 4;

std::vector<uint8_t> dilate_once(const CtcVolume *volume, const std::vector<uint8_t> &inside)
{
    const CtcGrid *grid = &volume->grid;
    std::vector<uint8_t> dilated(inside.size());
    auto is_inside = [&](int x, int y, int z) {
        return ctc_grid_contains_voxel(grid, x, y, z) && inside[ctc_grid_get_index(grid, x, y, z)];
    };
    for (int z = 0; z < grid->nz; z++)
        for (int y = 0; y < grid->ny && !volume->missing[z]; y++)
            for (int x = 0; x < grid->nx; x++)
                for (int step : {-1, 0, 1})
                    dilated[ctc_grid_get_index(grid, x, y, z)] |=
                        is_inside(x + step, y, z) || is_inside(x, y + step, z) || is_inside(x, y, z + step);
    return dilated;
}

// Returns how many runs of `set` cover each voxel of `grid`.
std::vector<uint8_t> count_runs(const CtcRunSet *set, const CtcGrid *grid)
{
    std::vector<uint8_t> run_counts(ctc_grid_get_voxel_count(grid));
    for (int z = 0; z < grid->nz; z++)
        for (guint i = set->slice_starts[z]; i < set->slice_starts[z + 1]; i++) {
            CtcRun run = ctc_run_set_get_run(set, i);
            EXPECT_EQ(run.z, z);
            EXPECT_LE(run.length, std::min(CTC_MAX_RUN_LENGTH, grid->nx - run.x));
            for (int k = 0; k < run.length; k++)
                run_counts.at(ctc_run_get_index(grid, run) + k)++;
        }
    return run_counts;
}

TEST(VoxelRuns, CoverTheDilatedVoxelsOnceAndStopAtTheBorderAndAtMissingSlices)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int width : {1, 61, 62, 63, 64, 65, 130})
        for (double density : {0.01, 0.3}) {
            const CtcGrid grid = {width, 9, 30, {0, 0, 0}, {1, 1, 1}};
            g_autoptr(CtcVolume) volume = ctc_volume_new(&grid);
            volume->missing[7] = true;
            std::vector<uint8_t> labels, inside;
            for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++) {
                inside.push_back(g_rand_double(random) < density && !volume->missing[i / width / grid.ny]);
                labels.push_back(inside.back() ? FLAG : ~FLAG);
            }
            g_auto(CtcRunSet) set = ctc_dilate_to_runs(volume, labels.data(), FLAG, 2);
            EXPECT_EQ(count_runs(&set, &grid), dilate_once(volume, dilate_once(volume, inside))) << width;
        }
}

TEST(VoxelRuns, AWindowReplicatesTheEdgeVoxels)
{
    const CtcGrid grid = {30, 9, 8, {0, 0, 0}, {1, 1, 1}};
    g_autoptr(CtcVolume) volume = ctc_volume_new(&grid);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++)
        volume->hu[i] = (int16_t)i;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++) {
        CtcVec3 first = ctc_grid_get_point_at_index(&grid, i);
        CtcWindowBuffer buffer;
        CtcWindow window =
            ctc_run_get_window({(int16_t)first.x, (int16_t)first.y, (int16_t)first.z, 1}, volume, &buffer);
        for (int z : {-CTC_WINDOW_MARGIN, CTC_WINDOW_MARGIN})
            for (int y : {-CTC_WINDOW_MARGIN, CTC_WINDOW_MARGIN})
                for (int x : {-CTC_WINDOW_MARGIN, CTC_MAX_RUN_LENGTH - 1 + CTC_WINDOW_MARGIN})
                    ASSERT_EQ(window.hu[x + y * window.face_offsets[3] + z * window.face_offsets[5]],
                              (int)ctc_grid_find_nearest_index(&grid, ctc_vec3_add(first, ctc_make_vec3(x, y, z))));
    }
}

} // namespace
