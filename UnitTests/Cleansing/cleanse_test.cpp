#include <gtest/gtest.h>

#include <algorithm>

#include "UnitTests/Cleansing/cleanse_scene.h"

namespace
{

constexpr float RADIUS = FluidScene::RADIUS_MM, LEVEL = FluidScene::LEVEL_MM;
const CtcVec3 IN_POOL = {0, 8, 0};

FluidScene make_scene_with_object(const std::function<bool(CtcVec3)> &inside, float hu = CTC_TISSUE_HU)
{
    FluidScene scene;
    scene.get_object_hu = [=](CtcVec3 p) { return inside(p) ? std::optional(hu) : std::nullopt; };
    return scene;
}

FluidScene make_scene_with_sphere(CtcVec3 center, float radius_mm, float hu = CTC_TISSUE_HU)
{
    return make_scene_with_object([=](CtcVec3 p) { return ctc_vec3_get_distance(p, center) < radius_mm; }, hu);
}

// An unchanged scan needs no second volume.
bool is_unchanged(const CleansedScene &result)
{
    return result->cleansed == result->ct;
}

TEST(Cleansing, TheWallMatchesTheReferenceAtAnyTaggingAttenuation)
{
    for (float tagging_hu : {220.0f, 700.0f, 1500.0f}) {
        FluidScene scene;
        scene.tagging_hu = [=](CtcVec3) { return tagging_hu; };
        CleansedScene result(scene);
        EXPECT_LT(result.compute_wall_error_mm(), 0.5) << tagging_hu;
        EXPECT_EQ(result.count_residual_voxels(), 0) << tagging_hu;
        EXPECT_NEAR(result->tagging_hu, tagging_hu, 0.03 * tagging_hu);
    }
}

TEST(Cleansing, NoFilmIsLeftAtTheLevelOfABlurredOrNoisyScan)
{
    for (auto [blur_mm, noise_hu] : {std::pair{1.1f, 0.0f}, std::pair{0.5f, 50.0f}}) {
        FluidScene scene;
        scene.blur_mm = blur_mm;
        scene.noise_hu = noise_hu;
        CleansedScene result(scene);
        for (int y = -3; y < 8; y++)
            EXPECT_LT(result.sample_cleansed({0, static_cast<float>(y), 0}), -850) << blur_mm;
        EXPECT_EQ(result.count_residual_voxels(), 0) << blur_mm;
        EXPECT_LT(result.compute_wall_error_mm(), 0.8) << blur_mm;
    }
}

TEST(Cleansing, AMeniscusLeavesNoRidge)
{
    FluidScene scene;
    scene.is_fluid = [](CtcVec3 p) { return p.y > LEVEL - 3 * expf((hypotf(p.x, p.y) - RADIUS) / 1.2f); };
    EXPECT_LT(CleansedScene(scene).compute_wall_error_mm(), 0.75);
}

TEST(Cleansing, GravityIsEstimatedFromTheFluidLevelInEveryPosition)
{
    for (CtcVec3 gravity : {CtcVec3{0, 1, 0}, CtcVec3{0, -1, 0}, CtcVec3{1, 0, 0}, CtcVec3{-1, 0, 0}}) {
        FluidScene scene;
        scene.rotate_point = [=](CtcVec3 p) {
            return CtcVec3{p.x * gravity.y - p.y * gravity.x, ctc_vec3_dot(p, gravity), p.z};
        };
        CleansedScene result(scene);
        EXPECT_EQ(ctc_vec3_get_distance(result->gravity, gravity), 0);
        EXPECT_EQ(result.get_label(ctc_vec3_scale(gravity, 8)), CTC_LUMEN_FLUID);
        EXPECT_EQ(result.get_label(ctc_vec3_scale(gravity, -8)), CTC_LUMEN_GAS);
    }
}

TEST(Cleansing, AGradientOfSettledContrastIsRemoved)
{
    FluidScene scene;
    scene.tagging_hu = [](CtcVec3 p) { return 400 + 40 * (p.y - LEVEL) + 8 * p.z; };
    CleansedScene result(scene);
    EXPECT_LT(result.compute_wall_error_mm(), 0.6);
    EXPECT_EQ(result.count_residual_voxels(), 0);
}

TEST(Cleansing, PolypsKeepTheirShapeUnderAndAtTheLevel)
{
    EXPECT_LT(CleansedScene(make_scene_with_sphere({0, RADIUS, 0}, 3)).compute_wall_error_mm(), 0.5);
    EXPECT_LT(CleansedScene(make_scene_with_sphere({RADIUS - 1, LEVEL, 0}, 4)).compute_wall_error_mm(), 0.8);
}

TEST(Cleansing, PseudoEnhancementIsCorrected)
{
    EXPECT_NEAR(CleansedScene(make_scene_with_sphere({0, RADIUS - 2, 0}, 4, 110)).sample_cleansed({0, RADIUS - 2, 0}),
                CTC_TISSUE_HU, 20);
}

TEST(Cleansing, AThinFoldIsPreservedUnderAndAcrossTheLevel)
{
    CleansedScene result(
        make_scene_with_object([](CtcVec3 p) { return p.z > -0.5f && p.z < 1 && hypotf(p.x, p.y) > 7; }));
    for (int degrees = 0; degrees <= 360; degrees += 5)
        EXPECT_GT(result.sample_cleansed({10 * cosf(degrees * G_PI / 180), 10 * sinf(degrees * G_PI / 180), 0}),
                  CTC_WALL_HU)
            << degrees;
}

TEST(Cleansing, AFoldBetweenFluidAndGasIsNotPerforated)
{
    FluidScene scene = make_scene_with_object([](CtcVec3 p) { return fabsf(p.z) < 1 && p.y > 0; });
    scene.is_fluid = [](CtcVec3 p) { return p.y > LEVEL && p.z > 0; };
    CleansedScene result(scene);
    EXPECT_GT(result.sample_cleansed(IN_POOL), -250);
    EXPECT_LT(result.compute_wall_error_mm(), 0.8);
}

TEST(Cleansing, AFluidFilledSectionAndItsTrappedGasAreLumen)
{
    FluidScene scene = make_scene_with_sphere({0, 8, 6}, 3, CTC_GAS_HU);
    scene.is_fluid = [](CtcVec3 p) { return p.y > LEVEL || p.z > 0; };
    CleansedScene result(scene, [](CtcLumen &lumen) {
        size_t count = ctc_grid_get_voxel_count(&lumen.ct->grid);
        std::fill(lumen.labels + count * 3 / 5, lumen.labels + count, CTC_NOT_LUMEN);
    });
    EXPECT_EQ(result.get_label({0, -11, 9}), CTC_LUMEN_FLUID);
    EXPECT_EQ(result.get_label({0, 8, 6}), CTC_LUMEN_GAS);
}

TEST(Cleansing, BoneAndTaggedBowelBehindTheWallAreNotErased)
{
    constexpr float wall_mm = 1.5f;
    for (float hu : {500.0f, 1100.0f}) {
        CleansedScene result(
            make_scene_with_object([=](CtcVec3 p) { return hypotf(p.x, p.y) > RADIUS + wall_mm; }, hu));
        EXPECT_EQ(result.get_label(IN_POOL), CTC_LUMEN_FLUID);
        const CtcGrid *grid = &result->ct->grid;
        int erased_count = 0;
        for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++) {
            CtcVec3 p = ctc_grid_get_point_at_index(grid, i);
            erased_count += hypotf(p.x, p.y) > RADIUS + wall_mm && result->cleansed->hu[i] < CTC_WALL_HU;
        }
        EXPECT_EQ(erased_count, 0) << hu;
    }
}

TEST(Cleansing, TaggedStoolIsRemovedWithoutErodingTheWall)
{
    FluidScene scene;
    scene.is_fluid = [](CtcVec3 p) { return p.y > LEVEL || ctc_vec3_get_distance(p, {0, -RADIUS, 0}) < 4; };
    CleansedScene result(scene);
    EXPECT_LT(result.sample_cleansed({0, 2 - RADIUS, 0}), CTC_WALL_HU);
    EXPECT_GT(result.sample_cleansed({0, -0.6f - RADIUS, 0}), CTC_WALL_HU);
}

TEST(Cleansing, RemovingACoatingPreservesAFlatPolyp)
{
    for (float coating_mm : {0.5f, 1.0f, 2.0f}) {
        const float top = 2 - RADIUS;
        FluidScene scene = make_scene_with_object([=](CtcVec3 p) { return p.y < top; });
        scene.is_fluid = [=](CtcVec3 p) { return p.y > LEVEL || p.y < top + coating_mm; };
        CleansedScene result(scene);
        EXPECT_GT(result.sample_cleansed({0, top - 0.4f, 0}), CTC_WALL_HU) << coating_mm;
        EXPECT_LT(result.sample_cleansed({0, top + 1, 0}), CTC_WALL_HU) << coating_mm;
    }
}

TEST(Cleansing, AnUntaggedColonIsUnchangedEvenWithABrightTubeInIt)
{
    FluidScene scene = make_scene_with_object([](CtcVec3 p) { return fabsf(hypotf(p.x, p.y + 6) - 4) < 1.2f; }, 500);
    scene.tagging_hu = [](CtcVec3) { return 15.0f; };
    scene.noise_hu = 30;
    CleansedScene result(scene);
    EXPECT_TRUE(is_unchanged(result));
    EXPECT_EQ(result->tagging_hu, 0);
    EXPECT_EQ(ctc_vec3_get_length(result->gravity), 0);
}

TEST(Cleansing, MetalIsNotTagging)
{
    FluidScene scene;
    scene.tagging_hu = [](CtcVec3) { return 3000.0f; };
    EXPECT_TRUE(is_unchanged(CleansedScene(scene)));
}

TEST(Cleansing, MissingSlicesGetNeitherLabelsNorAWall)
{
    CleansedScene result({}, [](CtcLumen &lumen) {
        size_t slice = static_cast<size_t>(lumen.ct->grid.nx) * lumen.ct->grid.ny;
        std::fill(lumen.ct->missing + 11, lumen.ct->missing + 14, true);
        std::fill(lumen.labels + 11 * slice, lumen.labels + 14 * slice, CTC_NOT_LUMEN);
    });
    EXPECT_EQ(result.get_label(IN_POOL), CTC_NOT_LUMEN);
    EXPECT_EQ(result.get_label({0, 8, 2}), CTC_LUMEN_FLUID);
    EXPECT_EQ(result.count_residual_voxels(), 0);
}

TEST(Cleansing, APoolCutByTheFieldOfViewDoesNotLabelOutsideAir)
{
    FluidScene scene = make_scene_with_object(
        [](CtcVec3 p) { return p.y > RADIUS - 2 || std::max(fabsf(p.x), fabsf(p.y)) > RADIUS + 3; }, CTC_GAS_HU);
    CleansedScene result(scene);
    EXPECT_EQ(result.get_label(IN_POOL), CTC_LUMEN_FLUID);
    EXPECT_EQ(result.get_label({0, RADIUS + 2, 0}), CTC_NOT_LUMEN);
}

} // namespace
