#include "Engine/Image/statistics.h"
#include "UnitTests/Simulation/implant_fixture.h"

namespace
{

constexpr CtcVec3 WALL_NORMAL = {0.48f, 0.6f, 0.64f};
constexpr float PI = G_PI;

float compute_oblique_wall_distance(CtcVec3 p)
{
    return ctc_vec3_dot(p, WALL_NORMAL);
}

CtcShape make_sphere_shape(float radius_mm, CtcVec3 center_mm = {})
{
    CtcShape shape = {};
    shape.frame = ctc_make_frame(center_mm, WALL_NORMAL);
    shape.radii_mm = {radius_mm, radius_mm, radius_mm};
    shape.height_mm = radius_mm + compute_oblique_wall_distance(center_mm);
    shape.seed_mm = ctc_vec3_add_scaled(center_mm, WALL_NORMAL, radius_mm - 1);
    shape.bounds = {center_mm, radius_mm + 3};
    return shape;
}

CtcMaterial make_tissue_material()
{
    CtcMaterial material = {};
    material.hu = CTC_TISSUE_HU;
    material.gas_threshold = INFINITY;
    return material;
}

CtcImplant insert_shape(WallFixture &fixture, const CtcShape &shape,
                        const CtcMaterial &material = make_tissue_material())
{
    g_autoptr(CtcLesionMask) mask = ctc_lesion_mask_new(&shape, &fixture.lumen, CTC_MAX_COAT_RATIO * material.coat_mm);
    if (mask == nullptr)
        throw std::runtime_error("ctc_lesion_mask_new returned nullptr");
    CtcImplant implant = {};
    ctc_lesion_mask_measure_implant(mask, &fixture.lumen, &implant);
    g_autoptr(GRand) rand = g_rand_new_with_seed(3);
    ctc_lesion_mask_blend_into_scan(mask, &material, fixture.scanner.blur_mm, rand, fixture.scan.get());
    return implant;
}

std::vector<float> get_voxels_in_sphere(const CtcVolume &scan, CtcVec3 center_mm, float radius_mm)
{
    std::vector<float> values;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&scan.grid); i++)
        if (ctc_vec3_get_distance(ctc_grid_get_point_at_index(&scan.grid, i), center_mm) < radius_mm)
            values.push_back(scan.hu[i]);
    return values;
}

CtcMoments compute_moments_in_sphere(const CtcVolume &scan, CtcVec3 center_mm, float radius_mm)
{
    std::vector<float> values = get_voxels_in_sphere(scan, center_mm, radius_mm);
    return ctc_compute_moments(values.data(), static_cast<int>(values.size()));
}

TEST(LesionMask, ComputesTheSignedDistanceToAnObliqueWall)
{
    WallFixture fixture(40, compute_oblique_wall_distance);
    CtcGrid grid = {41, 41, 41, {-12, -12, -12}, {0.6f, 0.6f, 0.6f}};
    g_autoptr(CtcField) distance = ctc_compute_wall_distance_map(&fixture.lumen, &grid);
    for (float mm : {-5.0f, -0.4f, 0.2f, 1.0f, 2.5f, 9.0f})
        EXPECT_NEAR(ctc_field_sample(distance, ctc_vec3_scale(WALL_NORMAL, mm)), mm, 0.1);
}

TEST(LesionMask, MeasuresDiameterHeightVolumeAndCentroidOfAHemisphere)
{
    WallFixture fixture(30, compute_oblique_wall_distance);
    CtcImplant implant = insert_shape(fixture, make_sphere_shape(4));
    EXPECT_NEAR(implant.diameter_mm, 8, 0.1);
    EXPECT_NEAR(implant.height_mm, 4, 0.1);
    EXPECT_NEAR(implant.volume_mm3, 2 * PI / 3 * 64, 4);
    EXPECT_LT(ctc_vec3_get_distance(implant.center_mm, ctc_vec3_scale(WALL_NORMAL, 4 * 3.0f / 8)), 0.1);
    EXPECT_EQ(implant.immersion, CTC_IMMERSION_IN_GAS);
}

TEST(LesionMask, MeasuresOnlyTheCapOfAnEmbeddedSphere)
{
    WallFixture fixture(30, compute_oblique_wall_distance);
    CtcImplant implant = insert_shape(fixture, make_sphere_shape(5, ctc_vec3_scale(WALL_NORMAL, -3)));
    EXPECT_NEAR(implant.diameter_mm, 2 * 4, 0.15);
    EXPECT_NEAR(implant.height_mm, 2, 0.1);
}

TEST(LesionMask, AFilletAddsTissueButNoDiameter)
{
    WallFixture fixture(30, compute_oblique_wall_distance);
    CtcShape shape = make_sphere_shape(4);
    shape.fillet_mm = 2;
    CtcImplant implant = insert_shape(fixture, shape);
    EXPECT_NEAR(implant.diameter_mm, 8, 0.1);
    EXPECT_GT(fixture.compute_added_volume_mm3(), 1.07 * implant.volume_mm3);
}

TEST(LesionMask, APlaqueKeepsItsThicknessOnACurvedWall)
{
    WallFixture fixture(40, [](CtcVec3 p) { return 12 - std::hypot(p.x - 12, p.y); });
    CtcShape shape = {};
    shape.type = CTC_SHAPE_PLAQUE;
    shape.frame = ctc_make_frame({}, {1, 0, 0});
    shape.radii_mm = {10, 10, 2.5f};
    shape.plateau_fraction = 0.7f;
    shape.height_mm = 2.5f;
    shape.seed_mm = {1, 0, 0};
    shape.bounds = {{}, 13};
    EXPECT_NEAR(insert_shape(fixture, shape).height_mm, 2.5, 0.15);
    for (float angle : {0.0f, 0.5f})
        EXPECT_NEAR(ctc_volume_sample(fixture.scan.get(), {12 - 9.5f * std::cos(angle), 9.5f * std::sin(angle), 0}),
                    CTC_WALL_HU, 80);
}

TEST(Compositing, PreservesLesionVolumeForAnyBlurAndLumenAttenuation)
{
    for (const ScannerConfig &scanner :
         {ScannerConfig{}, ScannerConfig{{0.7f, 0.7f, 2}}, ScannerConfig{{0.7f, 0.7f, 0.7f}, 700}}) {
        WallFixture fixture(36, compute_oblique_wall_distance, scanner);
        CtcShape shape = make_sphere_shape(5);
        shape.bounds.radius_mm = 10;
        CtcImplant implant = insert_shape(fixture, shape);
        EXPECT_NEAR(fixture.compute_added_volume_mm3(), 2 * PI / 3 * 125, 8);
        EXPECT_EQ(implant.immersion, scanner.lumen_hu > 0 ? CTC_IMMERSION_UNDER_FLUID : CTC_IMMERSION_IN_GAS);
    }
}

TEST(Compositing, LeavesNoSeamIfTheEstimatedWallIsOffset)
{
    WallFixture fixture(36, compute_oblique_wall_distance),
        misaligned(36, [](CtcVec3 p) { return compute_oblique_wall_distance(p) - 0.3f; });
    fixture.lumen = misaligned.lumen;
    insert_shape(fixture, make_sphere_shape(8));
    // Adding the blurred lesion would leave a dip of 0.3 mm / (0.7 mm * sqrt(2 pi)) * 1040 HU = 178 HU.
    for (float hu : get_voxels_in_sphere(*fixture.scan, {}, 5))
        ASSERT_NEAR(hu, CTC_TISSUE_HU, 178 / 4.0);
}

TEST(Compositing, MatchesTheNoiseOfTheSurroundingTissue)
{
    WallFixture fixture(50, compute_oblique_wall_distance, {{0.7f, 0.7f, 0.7f}, CTC_GAS_HU, 30});
    insert_shape(fixture, make_sphere_shape(10, ctc_vec3_scale(WALL_NORMAL, 4)));
    EXPECT_NEAR(compute_moments_in_sphere(*fixture.scan, ctc_vec3_scale(WALL_NORMAL, 4), 7).deviation, 30, 5);
}

TEST(Compositing, AddsPseudoEnhancementToASubmergedLesion)
{
    WallFixture fixture(30, compute_oblique_wall_distance, {{0.7f, 0.7f, 0.7f}, 900});
    CtcMaterial material = make_tissue_material();
    material.enhancement = 0.3f;
    insert_shape(fixture, make_sphere_shape(4, ctc_vec3_scale(WALL_NORMAL, 3)), material);
    // For a sphere with a radius of 1.6 sigma, 46% of a concentric Gaussian is outside it; part of that is in the wall.
    float enhancement_hu =
        compute_moments_in_sphere(*fixture.scan, ctc_vec3_scale(WALL_NORMAL, 3), 1.5f).mean - CTC_TISSUE_HU;
    EXPECT_GT(enhancement_hu, 0.3f * 800 * 0.25f);
    EXPECT_LT(enhancement_hu, 0.3f * 800 * 0.55f);
}

TEST(Compositing, AddsTheCoatOutsideTheMeasuredDiameter)
{
    WallFixture fixture(36, compute_oblique_wall_distance);
    CtcMaterial material = make_tissue_material();
    material.coat_mm = 2;
    material.coat_hu = 800;
    EXPECT_NEAR(insert_shape(fixture, make_sphere_shape(5), material).diameter_mm, 10, 0.1);
    EXPECT_GT(ctc_volume_sample(fixture.scan.get(), ctc_vec3_scale(WALL_NORMAL, 5.8f)), 300);
    EXPECT_NEAR(ctc_volume_sample(fixture.scan.get(), ctc_vec3_scale(WALL_NORMAL, 2)), CTC_TISSUE_HU, 10);
}

TEST(Compositing, DoesNotModifyTheLumenBehindAThinWall)
{
    WallFixture fixture(36, [](CtcVec3 p) { return std::abs(compute_oblique_wall_distance(p) + 1.5f) - 1.5f; });
    EXPECT_NEAR(insert_shape(fixture, make_sphere_shape(6)).volume_mm3, 2 * PI / 3 * 216, 15);
    EXPECT_LT(fixture.compute_added_volume_mm3([](CtcVec3 p) { return compute_oblique_wall_distance(p) < -3; }), 5);
}

TEST(ImageQuality, EstimatesBlurInPlaneAndAlongZ)
{
    for (float along_z : {0.8f, 2.0f}) {
        WallFixture fixture(56, [](CtcVec3 p) { return 20 - ctc_vec3_get_length(p); }, {{0.8f, 0.8f, along_z}});
        g_autoptr(CtcSiteSampler) sites = ctc_site_sampler_new(&fixture.lumen, nullptr);
        CtcVec3 blur_mm = ctc_estimate_blur_mm(fixture.scan.get(), sites);
        EXPECT_NEAR(blur_mm.x, 0.8, 0.12);
        EXPECT_NEAR(blur_mm.z, along_z, 0.15 * along_z);
    }
}

} // namespace
