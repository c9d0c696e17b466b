#include <algorithm>
#include <gtest/gtest.h>
#include <set>

#include "UnitTests/Support/phantoms.h"

namespace
{

size_t count_voxels(const Phantom &phantom, CtcLumenLabel label)
{
    return std::count(phantom->lumen, phantom->lumen + ctc_grid_get_voxel_count(&phantom->ct->grid), label);
}

bool have_equal_voxels(const Phantom &a, const Phantom &b)
{
    return std::equal(a->ct->hu, a->ct->hu + ctc_grid_get_voxel_count(&a->ct->grid), b->ct->hu);
}

CtcPhantomCenterlinePoint find_centerline_point(const Phantom &phantom, float distance_mm)
{
    std::vector<CtcPhantomCenterlinePoint> points = get_centerline_points(phantom);
    return *std::find_if(points.begin(), points.end(), [&](const CtcPhantomCenterlinePoint &point) {
        return point.distance_from_anus_mm >= distance_mm;
    });
}

// Returns the distance from `start` along `direction` at which the image crosses CTC_WALL_HU.
float measure_wall_crossing_mm(const Phantom &phantom, CtcVec3 start, CtcVec3 direction)
{
    constexpr float step_mm = 0.02f;
    auto is_in_gas = [&](int step) {
        return ctc_volume_sample(phantom->ct, ctc_vec3_add_scaled(start, direction, step * step_mm)) < CTC_WALL_HU;
    };
    int step = 0;
    while (step < 2000 && is_in_gas(step) == is_in_gas(0))
        step++;
    return step * step_mm;
}

CtcPhantomOptions make_high_resolution_options(const CtcPhantomLesion &lesion)
{
    CtcPhantomOptions options = make_small_options();
    options.pixel_mm = 0.9f;
    options.step_mm = options.thickness_mm = options.noise_hu = 1;
    options.has_custom_lesions = true;
    options.lesions = &lesion;
    options.lesion_count = 1;
    return options;
}

TEST(Phantom, OutputIsDeterminedByTheSeed)
{
    CtcPhantomOptions options = make_small_options();
    Phantom first = make_phantom(options);
    EXPECT_TRUE(have_equal_voxels(first, make_phantom(options)));
    options.seed = 1;
    EXPECT_GT(ctc_vec3_get_distance(get_polyps(first)[0].center_mm, get_polyps(make_phantom(options))[0].center_mm),
              0.1);
}

TEST(Phantom, SessilePolypMatchesItsGroundTruthHeightVolumeAndCentroid)
{
    const CtcPhantomLesion lesion = {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_SESSILE, 10, 4, 0.6f, 180};
    CtcPhantomOptions options = make_high_resolution_options(lesion);
    Phantom with_polyp = make_phantom(options);
    CtcPhantomPolyp polyp = get_polyps(with_polyp).at(0);
    CtcPhantomCenterlinePoint axis = find_centerline_point(with_polyp, polyp.distance_from_anus_mm);
    CtcVec3 outward = ctc_vec3_normalize(ctc_vec3_subtract(polyp.center_mm, axis.point_mm));
    EXPECT_NEAR(axis.radius_mm - measure_wall_crossing_mm(with_polyp, axis.point_mm, outward), 4, 0.25);

    // A polyp of negligible height suppresses the same folds, so the two phantoms differ only in the polyp.
    const CtcPhantomLesion negligible = {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_SESSILE, 10, 0.001f, 0.6f, 180};
    Phantom without_polyp = make_phantom(make_high_resolution_options(negligible));
    const CtcGrid &grid = with_polyp->ct->grid;
    CtcVec3 sum = {};
    float count = 0;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++)
        if (with_polyp->lumen[i] != without_polyp->lumen[i]) {
            sum = ctc_vec3_add(sum, ctc_grid_get_point_at_index(&grid, i));
            count++;
        }
    const double half_ellipsoid_mm3 = 2 * G_PI / 3 * 5 * 5 * 4;
    EXPECT_NEAR(count * 0.9 * 0.9, half_ellipsoid_mm3, 0.1 * half_ellipsoid_mm3);
    EXPECT_LT(ctc_vec3_get_distance(ctc_vec3_scale(sum, 1 / count), polyp.center_mm), 0.4);
}

TEST(Phantom, PedunculatedHeadMatchesItsGroundTruthDiameterAndCenter)
{
    const CtcPhantomLesion lesion = {CTC_SEGMENT_ASCENDING, CTC_MORPHOLOGY_PEDUNCULATED, 9, 0, 0.6f, 180};
    Phantom phantom = make_phantom(make_high_resolution_options(lesion));
    for (CtcVec3 direction : {CtcVec3{1, 0, 0}, CtcVec3{-1, 0, 0}, CtcVec3{0, 0, 1}, CtcVec3{0, 1, 0}})
        EXPECT_NEAR(measure_wall_crossing_mm(phantom, get_polyps(phantom).at(0).center_mm, direction), 4.5, 0.25);
}

TEST(Phantom, FluidLiesAtTheBottomInEveryPosition)
{
    for (CtcPosition position :
         {CTC_POSITION_SUPINE, CTC_POSITION_PRONE, CTC_POSITION_LEFT_DECUBITUS, CTC_POSITION_RIGHT_DECUBITUS}) {
        Phantom phantom = make_phantom(make_small_options(), position);
        const CtcGrid &grid = phantom->ct->grid;
        CtcVec3 gravity = ctc_position_get_gravity(position);
        auto below_offset = static_cast<ptrdiff_t>(gravity.x + gravity.y * grid.nx);
        int gas_above_fluid_count = 0, fluid_above_gas_count = 0;
        for (const uint8_t *voxel = phantom->lumen; voxel < phantom->lumen + ctc_grid_get_voxel_count(&grid); voxel++) {
            gas_above_fluid_count += *voxel == CTC_LUMEN_GAS && voxel[below_offset] == CTC_LUMEN_FLUID;
            fluid_above_gas_count += *voxel == CTC_LUMEN_FLUID && voxel[below_offset] == CTC_LUMEN_GAS;
        }
        EXPECT_GT(gas_above_fluid_count, 100) << ctc_position_get_name(position);
        EXPECT_EQ(fluid_above_gas_count, 0) << ctc_position_get_name(position);
    }
}

TEST(Phantom, UntaggedFluidHasWaterAttenuation)
{
    CtcPhantomOptions options = make_small_options();
    options.untagged = true;
    Phantom phantom = make_phantom(options);
    ASSERT_GT(count_voxels(phantom, CTC_LUMEN_FLUID), 1000U);
    int max_hu = CTC_MIN_HU;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&phantom->ct->grid); i++)
        if (phantom->lumen[i] == CTC_LUMEN_FLUID)
            max_hu = std::max<int>(max_hu, phantom->ct->hu[i]);
    EXPECT_LT(max_hu, 100);
}

TEST(Phantom, CollapsedSegmentIsClosedInEveryPositionAndOmitsItsPolyp)
{
    CtcPhantomOptions options = make_small_options();
    options.collapsed[CTC_SEGMENT_TRANSVERSE] = true;
    for (CtcPosition position : {CTC_POSITION_SUPINE, CTC_POSITION_PRONE}) {
        Phantom phantom = make_phantom(options, position);
        int collapsed_count = 0;
        for (const CtcPhantomCenterlinePoint &point : get_centerline_points(phantom))
            collapsed_count +=
                point.segment == CTC_SEGMENT_TRANSVERSE && ctc_volume_sample(phantom->ct, point.point_mm) > -100;
        EXPECT_GE(collapsed_count, 10);
        for (const CtcPhantomPolyp &polyp : get_polyps(phantom))
            EXPECT_NE(polyp.lesion.segment, CTC_SEGMENT_TRANSVERSE);
    }
}

TEST(Phantom, GrowthEnlargesAPolypWithoutMovingIt)
{
    CtcPhantomOptions options = make_small_options();
    CtcPhantomPolyp before = get_polyps(make_phantom(options)).at(1);
    options.growth_mm = 3;
    Phantom grown = make_phantom(options);
    CtcPhantomPolyp after = get_polyps(grown).at(1);
    EXPECT_FLOAT_EQ(after.lesion.diameter_mm, before.lesion.diameter_mm + 3);
    EXPECT_FLOAT_EQ(after.lesion.height_mm, before.lesion.height_mm + 1.5f);
    EXPECT_LT(ctc_vec3_get_distance(after.center_mm, before.center_mm), 2);
}

TEST(Phantom, FullLayoutHasAnAdultColonWithSessilePolypsInEverySegment)
{
    CtcPhantomOptions options = {};
    options.pixel_mm = options.step_mm = 2;
    Phantom phantom = make_phantom(options);
    // Published means are 1.5 to 1.9 m and 1.6 L.
    EXPECT_NEAR(phantom->length_mm, 1600, 300);
    EXPECT_NEAR(count_voxels(phantom, CTC_LUMEN_GAS) * 8 / 1000.0, 1600, 300);
    std::set<CtcSegment> segments;
    int submerged = 0;
    for (const CtcPhantomPolyp &polyp : get_polyps(phantom)) {
        EXPECT_NEAR(ctc_volume_sample(phantom->ct, polyp.center_mm), CTC_TISSUE_HU, 500) << "in neither gas nor fluid";
        if (polyp.lesion.morphology == CTC_MORPHOLOGY_SESSILE)
            segments.insert(polyp.lesion.segment);
        submerged += polyp.submerged;
    }
    EXPECT_EQ(segments.size(), 6U);
    EXPECT_GE(submerged, 2);
}

} // namespace
