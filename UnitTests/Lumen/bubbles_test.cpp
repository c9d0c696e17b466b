#include <gtest/gtest.h>

#include <random>

#include "Engine/Lumen/bubbles.h"
#include "UnitTests/Support/phantoms.h"
#include "UnitTests/Support/volumes.h"

namespace
{

constexpr CtcGrid GRID = {61, 61, 21, {-18, -18, -10}, {0.6f, 0.6f, 1}};

std::vector<CtcBubble> find_bubbles(const std::function<float(CtcVec3)> &compute_hu)
{
    g_autoptr(GArray) bubbles = ctc_find_bubbles(make_volume(GRID, compute_hu).get(), &GRID);
    return copy_elements<CtcBubble>(bubbles);
}

TEST(Bubbles, OneDarkVoxelInTissueIsFoundWithItsContrast)
{
    auto bubbles = find_bubbles([](CtcVec3 p) { return ctc_vec3_get_distance(p, {3, -6, 2}) < 0.1f ? -260 : 40; });
    ASSERT_EQ(bubbles.size(), 1U);
    EXPECT_LT(ctc_vec3_get_distance(bubbles[0].point_mm, {3, -6, 2}), 0.1);
    EXPECT_EQ(bubbles[0].contrast_hu, 300);
}

TEST(Bubbles, NeitherTheLumenNorAFatPlaneNorNoiseIsABubble)
{
    EXPECT_TRUE(
        find_bubbles([](CtcVec3 p) { return ctc_vec3_get_length(p) < 30 && p.x > 0 ? CTC_GAS_HU : 40; }).empty());
    EXPECT_TRUE(find_bubbles([](CtcVec3 p) { return std::abs(p.y) < 0.5f ? -150 : 40; }).empty());
    std::mt19937 random(1);
    std::normal_distribution<float> noise(40, 40);
    EXPECT_TRUE(find_bubbles([&](CtcVec3) { return noise(random); }).size() <= 2);
}

} // namespace
