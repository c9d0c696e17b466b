// Lesions that profiles cannot follow, in scenes that the implant generator has no part in.
#include <gtest/gtest.h>

#include <cmath>

#include "Engine/Detection/detector.h"
#include "Engine/Lumen/bubbles.h"
#include "Engine/Rendering/views.h"
#include "UnitTests/Support/scenes.h"

namespace
{

using Findings = std::unique_ptr<GPtrArray, decltype(&g_ptr_array_unref)>;

const CtcModel *get_built_in_model()
{
    static const CtcModel *model = ctc_model_load(nullptr, nullptr);
    return model;
}

Findings detect_marks(const Lumen &lumen)
{
    float threshold = ctc_model_get_threshold(get_built_in_model());
    Findings findings(ctc_detect_findings(lumen.get(), nullptr, get_built_in_model(), threshold), g_ptr_array_unref);
    while (findings->len > 0 && static_cast<CtcFinding *>(findings->pdata[findings->len - 1])->score < threshold)
        g_ptr_array_remove_index(findings.get(), findings->len - 1);
    return findings;
}

const CtcFinding &get_first(const Findings &findings)
{
    return *static_cast<CtcFinding *>(findings->pdata[0]);
}

// A tube of 44 mm with a fold, 3 mm thick and 6 mm high, every 24 mm from x = 0.
Solid make_folded_wall()
{
    return [](CtcVec3 p) {
        float tube_mm = make_tube_wall(22)(p);
        return ctc_min(tube_mm, std::hypot(std::remainder(p.x, 24.0f), ctc_max(tube_mm - 4.5f, 0)) - 1.5f);
    };
}

// A layer of `height_mm` on `wall`, within a sphere whose diameter is therefore the lesion's.
Solid make_plaque(const Solid &wall, CtcVec3 center, float diameter_mm, float height_mm)
{
    return Solid([=](CtcVec3 p) { return wall(p) - height_mm; }) & make_sphere(center, diameter_mm / 2);
}

// A ring 40 mm long in make_tube_wall(15), with a channel of `channel_radius_mm`. Its longest chord is 50 mm.
Solid make_annular_mass(float channel_radius_mm)
{
    return Solid([=](CtcVec3 p) { return ctc_max(fabsf(p.x) - 20, channel_radius_mm - hypotf(p.y, p.z - 15)); });
}

TEST(WallLesions, AFoldedWallHasNoMark)
{
    EXPECT_EQ(detect_marks(make_scene(make_folded_wall(), NO_LESION, 48))->len, 0U);
}

TEST(WallLesions, APlaqueBetweenFoldsOrOverOneIsMarkedOnceAndCalledFlat)
{
    for (float x_mm : {12, 4}) {
        SCOPED_TRACE(x_mm);
        Findings marks =
            detect_marks(make_scene(make_folded_wall(), make_plaque(make_folded_wall(), {x_mm, 0, 1}, 18, 2), 48));
        ASSERT_EQ(marks->len, 1U);
        EXPECT_NEAR(get_first(marks).diameter.mm, 18, 0.2 * 18);
        EXPECT_NEAR(get_first(marks).height.mm, 2, 1);
        EXPECT_EQ(get_first(marks).morphology, CTC_MORPHOLOGY_FLAT);
    }
}

TEST(WallLesions, ACarpetOverTwoFoldsIsMarkedOnceWithItsWholeDiameter)
{
    Findings marks =
        detect_marks(make_scene(make_folded_wall(), make_plaque(make_folded_wall(), {12, 0, 1}, 42, 4), 48));
    ASSERT_EQ(marks->len, 1U);
    EXPECT_NEAR(get_first(marks).diameter.mm, 42, 0.2 * 42);
}

TEST(WallLesions, AnAnnularMassIsMarkedOnceEvenIfItClosesTheLumen)
{
    // Its ends bulge into the lumen by 3 mm.
    Solid plug = [](CtcVec3 p) { return fabsf(p.x) - 23 + 3 * (p.y * p.y + (p.z - 15) * (p.z - 15)) / 225; };
    for (const Solid &mass : {make_annular_mass(5), plug}) {
        Findings marks = detect_marks(make_scene(make_tube_wall(15), mass, 48));
        ASSERT_EQ(marks->len, 1U);
        EXPECT_NEAR(get_first(marks).diameter.mm, 50, 0.2 * 50);
    }
}

TEST(WallLesions, AnAnnularFoldIsNoMass)
{
    Solid fold = [](CtcVec3 p) { return ctc_max(fabsf(p.x) - 2, 4 - hypotf(p.y, p.z - 15)); };
    EXPECT_EQ(detect_marks(make_scene(make_tube_wall(15), fold, 36))->len, 0U);
}

TEST(WallLesions, TheAttenuationOfASmallPolypIsNotLoweredByTheGasAndFatAroundIt)
{
    Findings marks = detect_marks(make_scene(make_tube_wall(22), make_sphere({0, 0, 0.5f}, 3.5f)));
    ASSERT_EQ(marks->len, 1U);
    EXPECT_NEAR(get_first(marks).mean_hu, CTC_TISSUE_HU, 20);
}

TEST(WallLesions, AMassIsSegmentedWithoutTheFatOrTheOrganBehindIt)
{
    Lumen lumen = make_scene(make_tube_wall(15), make_annular_mass(5), 48);
    const CtcGrid *grid = &lumen->ct->grid;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++)
        if (ctc_grid_get_point_at_index(grid, i).z < -1)
            lumen->ct->hu[i] = lumen->cleansed->hu[i] = CTC_TISSUE_HU;
    Findings marks = detect_marks(lumen);
    ASSERT_EQ(marks->len, 1U);
    EXPECT_NEAR(get_first(marks).diameter.mm, 50, 0.2 * 50);
    EXPECT_GT(ctc_finding_sample_mask(&get_first(marks), {0, 0, 5}), 0.5) << "the mass";
    EXPECT_LT(ctc_finding_sample_mask(&get_first(marks), {0, 0, 15}), 0.5) << "the channel";
    EXPECT_LT(ctc_finding_sample_mask(&get_first(marks), {0, 0, 34}), 0.5) << "fat";
    EXPECT_LT(ctc_finding_sample_mask(&get_first(marks), {0, 0, -12}), 0.5) << "the organ";
}

TEST(WallLesions, TheMaskOfAPolypoidMassHasItsVolumeAndNoHollowCore)
{
    Findings marks = detect_marks(make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 17), 30));
    ASSERT_EQ(marks->len, 1U);
    for (float z_mm : {3, 8, 14})
        EXPECT_GT(ctc_finding_sample_mask(&get_first(marks), {0, 0, z_mm}), 0.5) << z_mm;
    // A hemisphere, and the millimeter of wall under it.
    EXPECT_NEAR(get_first(marks).volume_mm3 / (M_PI * 17 * 17 * (2.0 / 3 * 17 + 1)), 1, 0.3);
}

TEST(WallLesions, AHeadThatLiesAgainstTheWallOnALongStalkIsPedunculated)
{
    Solid polyp = make_sphere({10, 0, 6}, 6.5) | make_capsule({-14, 0, 0}, {-10, 0, 4}, 2) |
                  make_capsule({-10, 0, 4}, {10, 0, 6}, 2);
    Findings marks = detect_marks(make_scene(make_tube_wall(22), polyp, 48));
    ASSERT_EQ(marks->len, 1U);
    EXPECT_NEAR(get_first(marks).diameter.mm, 13, 1.5);
    EXPECT_EQ(get_first(marks).morphology, CTC_MORPHOLOGY_PEDUNCULATED);
}

TEST(WallLesions, ALumpWithThreeSmallBubblesIsNotMarkedAndWithoutThemItIs)
{
    Lumen lumen = make_scene(make_tube_wall(22), make_sphere({0, 0, 2}, 6));
    ASSERT_EQ(detect_marks(lumen)->len, 1U);
    const CtcGrid *grid = &lumen->ct->grid;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++)
        for (CtcVec3 center : {CtcVec3{-3, 0, 3}, {2, 2, 4}, {1, -3, 2}}) {
            float distance_mm = ctc_vec3_get_distance(ctc_grid_get_point_at_index(grid, i), center);
            lumen->ct->hu[i] = lumen->cleansed->hu[i] =
                ctc_round_hu(lumen->ct->hu[i] - 450 * std::exp(-distance_mm * distance_mm / 1.3f));
        }
    lumen->bubbles = ctc_find_bubbles(lumen->ct, grid);
    EXPECT_EQ(detect_marks(lumen)->len, 0U);
}

TEST(WallLesions, TheCameraStaysOutOfMissingSlices)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 5), 36);
    std::fill(lumen->cleansed->missing + 36 + 14, lumen->cleansed->missing + 73, true);
    Findings marks = detect_marks(lumen);
    ASSERT_EQ(marks->len, 1U);
    EXPECT_LT(ctc_find_endoluminal_camera(&get_first(marks), lumen->cleansed).position_mm.z, 13.5);
}

float sample_map_mm(const CtcHeightMap &map, CtcVec3 point)
{
    CtcGrid grid = ctc_height_map_get_grid(&map);
    CtcField field = {grid, const_cast<float *>(map.height_mm[0])};
    return ctc_field_sample(&field, {point.x, point.y, 0});
}

TEST(WallLesions, TheMapItsNecksAndTheMeasuredHeightAgree)
{
    const Solid lesions[] = {make_sphere({12, 0, 0}, 5), make_sphere({0, 0, 6}, 4), make_sphere({12, 0, 4}, 6),
                             make_plaque(make_folded_wall(), {12, 0, 1}, 18, 2)};
    for (const Solid &lesion : lesions) {
        SCOPED_TRACE(&lesion - lesions);
        Findings marks = detect_marks(make_scene(make_folded_wall(), lesion, 36));
        ASSERT_EQ(marks->len, 1U);
        const CtcHeightMap &map = *get_first(marks).map;
        EXPECT_NEAR(sample_map_mm(map, map.tip), map.tip.z, 0.3);
        for (CtcVec3 neck : map.necks) {
            EXPECT_LE(sample_map_mm(map, ctc_vec3_scale(ctc_vec3_add(map.tip, neck), 0.5f)), map.tip.z + 0.01);
            EXPECT_NEAR(map.tip.z - neck.z, get_first(marks).height.mm, 0.1);
            EXPECT_NEAR(sample_map_mm(map, neck), neck.z, 1);
        }
    }
}

} // namespace
