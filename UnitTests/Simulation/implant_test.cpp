#include <algorithm>

#include "Engine/Simulation/Augmentation/scan_transform.h"
#include "Engine/Simulation/Lesions/inserted_mask.h"
#include "UnitTests/Simulation/implant_fixture.h"
#include "UnitTests/Support/series.h"

namespace
{

// The signed distance to a tube along z with a diameter of 32 mm, positive inside.
float compute_tube_distance(CtcVec3 p)
{
    return 16 - std::hypot(p.x, p.y);
}

CtcImplantOptions make_single_kind_options(CtcImplantKind kind, int count)
{
    CtcImplantOptions options = ctc_implant_get_default_options(5);
    std::fill(std::begin(options.kind_weights), std::end(options.kind_weights), 0.0f);
    options.kind_weights[kind] = 1;
    options.lesion_count = ctc_implant_kind_is_lesion(kind) ? count : 0;
    options.decoy_count = count - options.lesion_count;
    options.large_fraction = 0;
    options.fold_fraction = 0;
    return options;
}

class Implants : public testing::Test
{
  protected:
    static WallFixture &get_fixture()
    {
        static WallFixture fixture(88, compute_tube_distance);
        return fixture;
    }

    static std::vector<CtcImplant> insert_implants(const CtcImplantOptions &options, int first_missing_slice = 88)
    {
        get_fixture().scan = wrap_volume(ctc_volume_copy(get_fixture().original.get()));
        std::fill(get_fixture().scan->missing + first_missing_slice, get_fixture().scan->missing + 88, true);
        g_autoptr(GArray) implants =
            ctc_insert_implants(get_fixture().scan.get(), &get_fixture().lumen, nullptr, &options);
        return copy_elements<CtcImplant>(implants);
    }

    static float sample_hu(CtcVec3 point_mm)
    {
        return ctc_volume_sample(get_fixture().scan.get(), point_mm);
    }
};

TEST_F(Implants, OutputIsDeterminedByTheSeed)
{
    CtcImplantOptions options = make_single_kind_options(CTC_IMPLANT_SESSILE, 3);
    insert_implants(options);
    std::vector<int16_t> first = get_voxels(*get_fixture().scan);
    insert_implants(options);
    EXPECT_TRUE(get_voxels(*get_fixture().scan) == first);
    options.seed++;
    insert_implants(options);
    EXPECT_FALSE(get_voxels(*get_fixture().scan) == first);
}

TEST_F(Implants, PolypsReplaceGasAndMatchTheirGroundTruthSize)
{
    for (CtcImplantKind kind : {CTC_IMPLANT_SESSILE, CTC_IMPLANT_STALKED, CTC_IMPLANT_FLAT}) {
        std::vector<CtcImplant> implants = insert_implants(make_single_kind_options(kind, 6));
        ASSERT_EQ(implants.size(), 6U);
        for (const CtcImplant &implant : implants) {
            SCOPED_TRACE(ctc_implant_kind_get_name(kind));
            EXPECT_GT(compute_tube_distance(implant.center_mm), 0);
            EXPECT_GT(sample_hu(implant.center_mm), -200);
            EXPECT_GE(implant.diameter_mm, 6);
            EXPECT_LT(implant.diameter_mm, 10);
            EXPECT_GE(implant.height_mm, 2);
            EXPECT_LE(implant.height_mm, kind == CTC_IMPLANT_FLAT ? 3 : 16);
            double added_mm3 = get_fixture().compute_added_volume_mm3([&](CtcVec3 p) {
                return ctc_vec3_get_distance(p, implant.extent.center_mm) < implant.extent.radius_mm + 2;
            });
            // A stalk and a fillet add to the head.
            EXPECT_GT(added_mm3, 0.9 * implant.volume_mm3);
            EXPECT_LT(added_mm3, (kind == CTC_IMPLANT_STALKED ? 3 : 1.5) * implant.volume_mm3);
        }
    }
}

TEST_F(Implants, AreSeparatedAndLeaveDistantVoxelsUnchanged)
{
    CtcImplantOptions options = ctc_implant_get_default_options(8);
    options.lesion_count = 12;
    std::vector<CtcImplant> implants = insert_implants(options);
    ASSERT_GE(implants.size(), 3U);
    auto is_far_from_all = [&](CtcVec3 p) {
        return std::all_of(implants.begin(), implants.end(), [&](const CtcImplant &implant) {
            return ctc_vec3_get_distance(p, implant.extent.center_mm) > implant.extent.radius_mm + 3;
        });
    };
    EXPECT_NEAR(get_fixture().compute_added_volume_mm3(is_far_from_all), 0, 1);
    for (size_t i = 0; i < implants.size(); i++)
        for (size_t k = 0; k < i; k++)
            EXPECT_GT(ctc_vec3_get_distance(implants[i].center_mm, implants[k].center_mm),
                      (implants[i].diameter_mm + implants[k].diameter_mm) / 2 + 5);
}

TEST_F(Implants, PedunculatedHeadsAreDisplacedAlongGravity)
{
    CtcImplantOptions options = make_single_kind_options(CTC_IMPLANT_STALKED, 10);
    float displacement_mm = 0;
    // The extent's center is between the head and the base of the stalk.
    for (const CtcImplant &implant : insert_implants(options))
        displacement_mm += implant.center_mm.y - implant.extent.center_mm.y;
    EXPECT_GT(displacement_mm, 10 * 1.0f);
}

TEST_F(Implants, OnlyAnAnnularMassCoversTheWholeCircumference)
{
    for (CtcImplantKind kind : {CTC_IMPLANT_ANNULAR_MASS, CTC_IMPLANT_SEMIANNULAR_MASS}) {
        std::vector<CtcImplant> implants = insert_implants(make_single_kind_options(kind, 1));
        ASSERT_EQ(implants.size(), 1U);
        EXPECT_GE(implants[0].diameter_mm, 30);
        int covered_count = 0;
        for (int i = 0; i < 12; i++)
            covered_count += sample_hu({14 * std::cos(i * 0.5236f), 14 * std::sin(i * 0.5236f),
                                        implants[0].center_mm.z}) > CTC_WALL_HU;
        EXPECT_GE(covered_count, 4);
        EXPECT_EQ(covered_count == 12, kind == CTC_IMPLANT_ANNULAR_MASS);
    }
}

TEST_F(Implants, AnObstructingMassLeavesNoChannel)
{
    std::vector<CtcImplant> implants = insert_implants(make_single_kind_options(CTC_IMPLANT_OBSTRUCTING_MASS, 1));
    ASSERT_EQ(implants.size(), 1U);
    for (int y = -16; y <= 16; y++)
        for (int x = -16; x <= 16; x++)
            ASSERT_GT(sample_hu(ctc_make_vec3(x, y, implants[0].center_mm.z)), CTC_WALL_HU) << x << ", " << y;
}

TEST_F(Implants, ALipomaHasFatAttenuationAndAShamAddsNoVolume)
{
    std::vector<CtcImplant> lipomas = insert_implants(make_single_kind_options(CTC_IMPLANT_LIPOMA, 1));
    ASSERT_EQ(lipomas.size(), 1U);
    EXPECT_NEAR(sample_hu(lipomas[0].center_mm), -95, 55);
    std::vector<CtcImplant> shams = insert_implants(make_single_kind_options(CTC_IMPLANT_SHAM, 4));
    ASSERT_EQ(shams.size(), 4U);
    EXPECT_LT(get_fixture().compute_added_volume_mm3([](CtcVec3 p) { return compute_tube_distance(p) > 2; }), 1);
}

TEST_F(Implants, DrapedPlaquesCarpetsAndLongStalkedHeadsHaveTheirDocumentedSizes)
{
    const struct {
        CtcImplantKind kind;
        float min_diameter_mm, max_diameter_mm, min_height_mm, max_height_mm;
    } cases[] = {{CTC_IMPLANT_DRAPED, 9, 25, 1.5, 3},
                 {CTC_IMPLANT_CARPET, 30, 45, 2.1, 6.5},
                 {CTC_IMPLANT_LONG_STALKED, 10, 22, 5, 25}};
    for (const auto &expected : cases) {
        SCOPED_TRACE(ctc_implant_kind_get_name(expected.kind));
        std::vector<CtcImplant> implants = insert_implants(make_single_kind_options(expected.kind, 2));
        ASSERT_FALSE(implants.empty());
        for (const CtcImplant &implant : implants) {
            EXPECT_TRUE(implant.diameter_mm >= expected.min_diameter_mm &&
                        implant.diameter_mm < expected.max_diameter_mm)
                << implant.diameter_mm;
            EXPECT_TRUE(implant.height_mm >= expected.min_height_mm && implant.height_mm <= expected.max_height_mm)
                << implant.height_mm;
        }
    }
}

TEST_F(Implants, TheMaskGivesTheHeightOnTopOfAPlaqueAndNothingOnTheOppositeWall)
{
    CtcImplantOptions options = make_single_kind_options(CTC_IMPLANT_FLAT, 1);
    g_autoptr(GPtrArray) masks = g_ptr_array_new_with_free_func(
        [](void *mask) { ctc_inserted_mask_free(static_cast<CtcInsertedMask *>(mask)); });
    options.inserted_masks = masks;
    CtcImplant implant = insert_implants(options).at(0);
    ASSERT_EQ(masks->len, 1U);
    const auto *mask = static_cast<CtcInsertedMask *>(masks->pdata[0]);
    CtcVec3 outward = ctc_vec3_normalize({-implant.center_mm.x, -implant.center_mm.y, 0}),
            axis = {0, 0, implant.center_mm.z};
    float height_mm = 0;
    EXPECT_EQ(ctc_inserted_mask_classify_point(mask, ctc_vec3_add_scaled(axis, outward, implant.height_mm - 16),
                                               outward, &height_mm),
              CTC_IMPLANT_PART_HEAD);
    EXPECT_NEAR(height_mm, implant.height_mm, 0.6);
    EXPECT_EQ(ctc_inserted_mask_classify_point(mask, ctc_vec3_add_scaled(axis, outward, 16),
                                               ctc_vec3_scale(outward, -1), &height_mm),
              CTC_IMPLANT_PART_NONE);
}

TEST_F(Implants, AvoidExcludedRegionsAndMissingSlices)
{
    CtcImplantOptions options = make_single_kind_options(CTC_IMPLANT_SESSILE, 20);
    CtcSphere lesion = {{0, 0, -30}, 20};
    options.excluded_regions = &lesion;
    options.excluded_region_count = 1;
    std::vector<CtcImplant> implants = insert_implants(options, 64);
    ASSERT_FALSE(implants.empty());
    EXPECT_EQ(get_fixture().compute_added_volume_mm3(
                  [&](CtcVec3 p) { return p.z > 20 || ctc_vec3_get_distance(p, lesion.center_mm) < 20; }),
              0);
}

TEST(SiteSampler, RejectsTheSurfaceOfUntaggedFluid)
{
    WallFixture fixture(48, [](CtcVec3 p) { return std::min(compute_tube_distance(p), 6 - p.y); });
    g_autoptr(CtcSiteSampler) sites = ctc_site_sampler_new(&fixture.lumen, nullptr);
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    int accepted_count = 0;
    for (int i = 0; i < 200; i++) {
        CtcSite site;
        if (!ctc_sample_site(sites, rand, false, &site))
            continue;
        accepted_count++;
        EXPECT_LT(compute_tube_distance(site.frame.origin), 3);
    }
    EXPECT_GT(accepted_count, 100);
}

const CtcGrid GRID = {40, 40, 20, {-10, 0, 0}, {0.7f, 0.7f, 1}};

Volume transform_volume(const CtcScanTransform &transform, const HuFunction &hu)
{
    return wrap_volume(ctc_scan_transform_simulate_acquisition(&transform, make_volume(GRID, hu).get()));
}

float compute_ramp_hu(CtcVec3 p)
{
    return 20 * p.x + 5 * p.y - 7 * p.z - 600;
}

TEST(ScanTransform, ZeroInitializedTransformIsTheIdentity)
{
    EXPECT_EQ(get_voxels(*transform_volume({}, compute_ramp_hu)), get_voxels(*make_volume(GRID, compute_ramp_hu)));
}

TEST(ScanTransform, AMappedPointKeepsItsValueAfterMirroringAndResampling)
{
    CtcScanTransform transform = {};
    transform.mirrored = true;
    transform.pixel_mm = 0.9f;
    transform.slice_mm = 2;
    transform.sharpening = 1;
    Volume transformed = transform_volume(transform, compute_ramp_hu);
    EXPECT_FLOAT_EQ(transformed->grid.spacing_mm.z, 2);
    CtcVec3 point = {8, 12, 9};
    EXPECT_NEAR(ctc_volume_sample(transformed.get(), ctc_scan_transform_map_point(&transform, point)),
                compute_ramp_hu(point),
                3); // 3 HU is 0.15 mm along x
    EXPECT_LT(ctc_scan_transform_map_point(&transform, point).x, 0);
}

TEST(ScanTransform, TaggingChangeDoesNotAffectSoftTissue)
{
    CtcScanTransform transform = {};
    transform.tagging_change = -0.5f;
    Volume transformed = transform_volume(transform, [](CtcVec3 p) { return p.x < 0 ? 40.0f : 900.0f; });
    EXPECT_NEAR(ctc_volume_sample(transformed.get(), {-5, 10, 10}), 40, 0.5);
    EXPECT_NEAR(ctc_volume_sample(transformed.get(), {5, 10, 10}), 500, 0.5);
}

TEST(ScanTransform, AddedNoiseHasTheRequestedDeviation)
{
    CtcScanTransform transform = {};
    transform.noise_hu = 30;
    transform.noise_sigma_mm = 0.5f;
    Volume transformed = transform_volume(transform, [](CtcVec3) { return 0.0f; });
    EXPECT_NEAR(ctc_estimate_noise(transformed.get(), {{1, 1, 1}, {39, 39, 19}}).deviation_hu, 30, 4);
}

} // namespace
