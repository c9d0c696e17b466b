#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>

#include "Engine/Image/distance_transform.h"
#include "Engine/Image/slab_dilation.h"

namespace
{

const CtcGrid GRID = {14, 12, 10, {0, 0, 0}, {1, 1, 1}};

void fill_box(CtcMask *mask, CtcBox box, uint8_t label)
{
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++)
            for (int x = box.low[0]; x < box.high[0]; x++)
                mask->labels[ctc_grid_get_index(&GRID, x, y, z)] = label;
}

TEST(Mask, BoxesThatShareOnlyAnEdgeAreTwoRegions)
{
    g_autoptr(CtcMask) mask = ctc_mask_new(&GRID);
    fill_box(mask, {{1, 1, 1}, {4, 5, 3}}, 1);
    fill_box(mask, {{4, 5, 1}, {6, 7, 3}}, 1);
    size_t cursor = 0;
    g_autoptr(CtcRegion) first = ctc_mask_find_next_region(mask, &cursor, 1, 2);
    g_autoptr(CtcRegion) second = ctc_mask_find_next_region(mask, &cursor, 1, 3);
    EXPECT_EQ(first->len, 3 * 4 * 2);
    EXPECT_EQ(ctc_mask_count_contacts(mask, second, 0), 6 * 2 * 2);
    EXPECT_EQ(ctc_region_get_bounding_box(second, &GRID).low[1], 5);
    EXPECT_EQ(ctc_region_get_bounding_box(second, &GRID).high[0], 6);
    EXPECT_EQ(ctc_mask_find_next_region(mask, &cursor, 1, 4), nullptr);
}

TEST(Mask, TwoLabelsDilateAtTheSameRateAndMeetHalfway)
{
    g_autoptr(CtcMask) mask = ctc_mask_new(&GRID);
    fill_box(mask, {{1, 1, 1}, {13, 2, 2}}, 1);
    g_autoptr(CtcRegion) front = ctc_region_new();
    uint8_t *row = mask->labels + ctc_grid_get_index(&GRID, 0, 1, 1);
    for (int x : {1, 12}) {
        uint32_t voxel = row + x - mask->labels;
        row[x] = 10 + x;
        g_array_append_val(front, voxel);
    }
    ctc_mask_dilate_region(mask, front, 1, 2);
    EXPECT_EQ(std::vector<int>(row + 1, row + 13), (std::vector{11, 11, 11, 1, 1, 1, 1, 1, 1, 22, 22, 22}));
    ctc_mask_dilate_region(mask, front, 1, G_MAXINT);
    EXPECT_EQ(row[6], 11);
    EXPECT_EQ(row[7], 22);
}

std::vector<uint8_t> dilate_random_seeds(decltype(ctc_mask_dilate_in_slabs) *dilate)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(CtcMask) mask = ctc_mask_new(&GRID);
    fill_box(mask, {{1, 1, 1}, {13, 11, 9}}, 1);
    g_autoptr(CtcRegion) front = ctc_region_new();
    while (front->len < 30) {
        uint32_t voxel = g_rand_int_range(random, 0, ctc_grid_get_voxel_count(&GRID));
        if (mask->labels[voxel] == 1)
            mask->labels[voxel] = 1 + g_array_append_val(front, voxel)->len;
    }
    dilate(mask, front, 1, 2);
    return {mask->labels, mask->labels + ctc_grid_get_voxel_count(&GRID)};
}

TEST(Mask, DilationInSlabsEqualsTheSerialDilationForAnyThreadCount)
{
    auto expected = dilate_random_seeds([](CtcMask *mask, const CtcRegion *front, uint8_t target_label, int steps) {
        ctc_mask_dilate_region(mask, const_cast<CtcRegion *>(front), target_label, steps);
    });
    const int default_thread_count = omp_get_max_threads();
    for (int thread_count : {1, 2, 3, 11}) {
        omp_set_num_threads(thread_count);
        EXPECT_EQ(dilate_random_seeds(ctc_mask_dilate_in_slabs), expected) << thread_count;
    }
    omp_set_num_threads(default_thread_count);
}

TEST(DistanceTransform, EqualsTheDistanceToTheNearestVoxelOutsideARandomRegion)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(CtcMask) mask = ctc_mask_new(&GRID);
    fill_box(mask, {{1, 1, 1}, {13, 11, 9}}, 1);
    for (int holes = 0; holes < 12; holes++)
        mask->labels[g_rand_int_range(random, 0, ctc_grid_get_voxel_count(&GRID))] = 0;
    g_autoptr(CtcRegion) inside = ctc_mask_find_voxels(mask, 1);
    g_autoptr(CtcRegion) outside = ctc_mask_find_voxels(mask, 0);
    g_autofree uint16_t *squared_distances = ctc_region_compute_squared_distances(inside, &GRID);
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&GRID); i++) {
        float nearest = INFINITY;
        for (size_t k = 0; k < outside->len; k++)
            nearest = std::min(
                nearest, ctc_vec3_get_distance(ctc_grid_get_point_at_index(&GRID, i),
                                               ctc_grid_get_point_at_index(&GRID, ctc_region_get_voxel(outside, k))));
        ASSERT_NEAR(squared_distances[i], nearest * nearest, 0.01) << i;
    }
}

} // namespace
