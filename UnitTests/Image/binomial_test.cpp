#include <gtest/gtest.h>

#include <algorithm>

#include "Engine/Image/binomial.h"
#include "Engine/Image/interpolator.h"
#include "UnitTests/Support/volumes.h"

namespace
{

const CtcGrid GRID = {23, 18, 15, {-10, 5, -100}, {1, 1, 1}};

// Spans the whole range of HU, and differs from voxel to voxel.
Volume make_textured_volume()
{
    return make_volume(
        GRID, [](CtcVec3 p) { return ctc_clamp(1000 + 4000 * sinf(p.x * p.y + p.z), CTC_MIN_HU, CTC_MAX_HU); });
}

// The convolution by its definition, with replicated edges.
double convolve(const CtcVolume *volume, const std::vector<double> &weights, int x, int y, int z)
{
    const int count = weights.size(), radius = count / 2;
    double sum = 0;
    for (int k = 0; k < count; k++)
        for (int j = 0; j < count; j++)
            for (int i = 0; i < count; i++)
                sum += weights[i] * weights[j] * weights[k] *
                       volume->hu[ctc_grid_get_index(&GRID, std::clamp(x + i - radius, 0, GRID.nx - 1),
                                                     std::clamp(y + j - radius, 0, GRID.ny - 1),
                                                     std::clamp(z + k - radius, 0, GRID.nz - 1))];
    return sum;
}

const std::vector<double> THREE_TAPS = {0.25, 0.5, 0.25};

void expect_smoothed_cube(const CtcVolume *volume, const int low[3], int side, const int16_t *cube)
{
    for (int i = 0; i < side * side * side; i++)
        ASSERT_NEAR(cube[i],
                    convolve(volume, THREE_TAPS, low[0] + i % side, low[1] + i / side % side, low[2] + i / side / side),
                    0.5)
            << i;
}

TEST(Binomial, BoxesAndBlocksEqualTheConvolutionInsideAndBeyondTheGrid)
{
    Volume volume = make_textured_volume();
    constexpr int SIDE = CTC_LARGE_BLOCK_SIDE;
    int16_t cube[SIDE * SIDE * SIDE];
    for (int offset : {-14, -3, 0, 2, 16, 30}) {
        SCOPED_TRACE(offset);
        const int low[3] = {offset, offset / 2 + 1, 2 - offset / 3};
        ctc_volume_smooth_box(volume.get(), {{low[0], low[1], low[2]}, {low[0] + SIDE, low[1] + SIDE, low[2] + SIDE}},
                              cube);
        expect_smoothed_cube(volume.get(), low, SIDE, cube);
        ctc_volume_smooth_large_block(volume.get(), low, cube);
        expect_smoothed_cube(volume.get(), low, SIDE, cube);
        ctc_volume_smooth_small_block(volume.get(), low, cube);
        expect_smoothed_cube(volume.get(), low, CTC_SMALL_BLOCK_SIDE, cube);
    }
}

TEST(Binomial, HalvingEqualsTheConvolutionAtEverySecondVoxel)
{
    Volume volume = make_textured_volume();
    g_autoptr(CtcVolume) halved = ctc_volume_halve_binomial(volume.get());
    ASSERT_EQ(ctc_grid_get_voxel_count(&halved->grid), 12U * 9 * 8);
    // Each of the three passes rounds.
    for (int i = 0; i < 12 * 9 * 8; i++)
        ASSERT_NEAR(
            halved->hu[i],
            convolve(volume.get(), {0.0625, 0.25, 0.375, 0.25, 0.0625}, i % 12 * 2, i / 12 % 9 * 2, i / 12 / 9 * 2),
            1.5)
            << i;
}

TEST(Interpolator, SmoothingEqualsSamplingTheSmoothedVolumeInsideAndOutsideTheGrid)
{
    Volume volume = make_textured_volume();
    g_autoptr(CtcVolume) smoothed = ctc_volume_smooth_binomial(volume.get());
    for (int i = 0; i < 500; i++) {
        CtcVec3 point_mm =
            ctc_grid_get_point(&GRID, 11 + 13 * sinf(i), 9 + 11 * sinf(2.3f * i), 7 + 9 * cosf(0.7f * i));
        ASSERT_NEAR(ctc_interpolator_sample(ctc_make_smoothing_interpolator(volume.get()), point_mm),
                    ctc_volume_sample(smoothed, point_mm), 0.51)
            << i;
    }
}

} // namespace
