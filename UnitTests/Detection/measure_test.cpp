#include <gtest/gtest.h>

#include <random>

#include "Engine/Detection/detector.h"
#include "Engine/Detection/point_measurement.h"
#include "UnitTests/Support/programs.h"
#include "UnitTests/Support/scenes.h"

namespace
{

const CtcModel *get_built_in_model()
{
    static const CtcModel *model = ctc_model_load(nullptr, nullptr);
    return model;
}

CtcFinding *measure_lesion(const Lumen &lumen, CtcVec3 click)
{
    return ctc_measure_lesion_at(lumen.get(), get_built_in_model(), click, nullptr);
}

// Returns the error message, or the diameter if there is no error.
std::string get_click_error(const Lumen &lumen, CtcVec3 click)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(CtcFinding) finding = ctc_measure_lesion_at(lumen.get(), get_built_in_model(), click, &error);
    return finding == nullptr ? error->message : "measured " + std::to_string(finding->diameter.mm);
}

// Returns a ring 40 mm long and 9 mm thick in make_tube_wall(15). Its longest chord is 50 mm.
Solid make_annular_mass()
{
    return [](CtcVec3 p) { return ctc_max(fabsf(p.x) - 20, 6 - hypotf(p.y, p.z - 15)); };
}

// Returns a frame with a random subvoxel offset and rotation, reflected with probability 0.5.
CtcFrame generate_random_pose(std::mt19937 &random)
{
    auto draw_coordinate = [&] { return (random() % 2001) / 1000.0f - 1; };
    CtcVec3 origin = {draw_coordinate(), draw_coordinate(), draw_coordinate()},
            normal = {draw_coordinate(), draw_coordinate(), draw_coordinate()},
            lateral = {draw_coordinate(), draw_coordinate(), draw_coordinate()};
    normal = ctc_vec3_normalize(normal);
    CtcVec3 u = ctc_vec3_normalize(ctc_vec3_cross(normal, lateral));
    return {origin, u, ctc_vec3_scale(ctc_vec3_cross(normal, u), draw_coordinate() < 0 ? -1 : 1), normal};
}

TEST(Measure, CenterAndSizesAreInvariantToTranslationRotationAndReflection)
{
    std::mt19937 random(1);
    for (float radius : {3.0, 3.5, 4.0, 4.5, 5.0, 5.5, 6.0, 7.0}) {
        CtcFrame pose = generate_random_pose(random);
        // A half ellipsoid with semi-axes of 1, 0.8 and 0.9 times the radius.
        Solid polyp = [=](CtcVec3 p) { return 0.8f * (ctc_vec3_get_length({p.x, p.y / 0.8f, p.z / 0.9f}) - radius); };
        Lumen lumen = make_scene(transform_solid(make_flat_wall(), pose), transform_solid(polyp, pose), 20);
        g_autoptr(CtcFinding) finding =
            measure_lesion(lumen, ctc_frame_transform_to_patient(&pose, {1, 1, 0.8f * radius}));
        ASSERT_NE(finding, nullptr);
        SCOPED_TRACE(radius);
        EXPECT_LT(ctc_vec3_get_distance(finding->center_mm,
                                        ctc_frame_transform_to_patient(&pose, {0, 0, 0.9f * radius * 3 / 8})),
                  1);
        EXPECT_NEAR(finding->diameter.mm, 2 * radius, 1);
        EXPECT_NEAR(finding->height.mm, 0.9 * radius, 1);
        EXPECT_NEAR(finding->min_width_mm, 1.6 * radius, 1);
        EXPECT_LE(finding->max_width_mm, finding->diameter.mm + 0.01);
        EXPECT_NEAR(ctc_vec3_get_distance(finding->diameter.from_mm, finding->diameter.to_mm), finding->diameter.mm,
                    0.01);
    }
}

TEST(Measure, ClassifiesEachMorphology)
{
    const std::pair<Solid, CtcMorphology> cases[] = {
        {make_sphere({0, 0, 0}, 5), CTC_MORPHOLOGY_SESSILE},
        {make_sphere({0, 0, -9}, 11), CTC_MORPHOLOGY_FLAT},
        {make_sphere({0, 0, 11}, 5) | make_capsule({0, 0, 0}, {0, 0, 11}, 1.5), CTC_MORPHOLOGY_PEDUNCULATED},
        {make_sphere({0, 0, 0}, 17), CTC_MORPHOLOGY_MASS},
    };
    for (const auto &[lesion, morphology] : cases) {
        Lumen lumen = make_scene(make_flat_wall(), lesion, 30);
        g_autoptr(CtcFinding) finding =
            measure_lesion(lumen, {0, 0, morphology == CTC_MORPHOLOGY_PEDUNCULATED ? 11.0f : 2.0f});
        ASSERT_NE(finding, nullptr) << morphology;
        EXPECT_EQ(finding->morphology, morphology);
    }
}

TEST(Measure, SelectsTheClickedLesionAndNotItsNeighbor)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({-7, 0, 0}, 5) | make_sphere({4, 0, -2}, 4));
    g_autoptr(CtcFinding) finding = measure_lesion(lumen, {3, 0, 2});
    ASSERT_NE(finding, nullptr);
    EXPECT_NEAR(finding->center_mm.x, 4, 1);
}

TEST(Measure, ReturnsAnErrorOnSmoothWallAndOnAFold)
{
    EXPECT_CONTAINS(get_click_error(make_scene(make_tube_wall(15), NO_LESION), {0, 0, 0}), "Nothing stands out");
    Lumen fold = make_scene(make_flat_wall(), make_capsule({0, -40, 1}, {0, 40, 1}, 3));
    EXPECT_CONTAINS(get_click_error(fold, {0, 0, 4}), "Nothing stands out");
}

TEST(Measure, EveryPointOfAPolypGivesThatPolyp)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 6));
    for (CtcVec3 click :
         {CtcVec3{0, 0, 6}, {4.2, 0, 4.2}, {0, -5.9, 1}, {-3, 3, 4.2}, {0, 0, 1}, {3, 0, 2}, {0, 0, 7}}) {
        g_autoptr(CtcFinding) finding = measure_lesion(lumen, click);
        ASSERT_NE(finding, nullptr) << click.x << ", " << click.y << ", " << click.z;
        EXPECT_NEAR(finding->diameter.mm, 12, 1);
    }
}

TEST(Measure, PointsAroundAPolypAreRefusedWithTheirCause)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 6));
    EXPECT_CONTAINS(get_click_error(lumen, {0, 0, 9}), "open lumen");
    EXPECT_CONTAINS(get_click_error(lumen, {10, 0, 0}), "Nothing stands out");
    EXPECT_CONTAINS(get_click_error(lumen, {0, 0, -6}), "does not protrude");
    EXPECT_CONTAINS(get_click_error(lumen, {40, 0, 0}), "outside the series");
}

TEST(Measure, ABumpThatFacesGasOutsideTheColonIsRefused)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 6));
    std::fill_n(lumen->labels, ctc_grid_get_voxel_count(&lumen->ct->grid), CTC_NOT_LUMEN);
    EXPECT_CONTAINS(get_click_error(lumen, {0, 0, 6}), "skin");
    EXPECT_CONTAINS(get_click_error(lumen, {0, 0, 12}), "gas outside the colon");
}

TEST(Measure, AnAnnularMassIsMeasuredFromItsTissueButNotFromItsLumenOrTheWallBesideIt)
{
    Lumen lumen = make_scene(make_tube_wall(15), make_annular_mass(), 40);
    for (CtcVec3 click : {CtcVec3{0, 0, 9}, {10, 0, 4}, {20, 0, 5}, {-15, 6, 15}}) {
        g_autoptr(CtcFinding) finding = measure_lesion(lumen, click);
        ASSERT_NE(finding, nullptr) << click.x << ", " << click.y << ", " << click.z;
        EXPECT_NEAR(finding->diameter.mm, 50, 8);
    }
    EXPECT_CONTAINS(get_click_error(lumen, {0, 0, 15}), "open lumen");
    EXPECT_CONTAINS(get_click_error(lumen, {27, 0, 0}), "Nothing stands out");

    g_autoptr(CtcFinding) known = ctc_find_known_lesion(lumen.get(), get_built_in_model(), {0, 0, 15}, 50, nullptr);
    ASSERT_NE(known, nullptr);
    EXPECT_NEAR(known->diameter.mm, 50, 8);
}

TEST(Measure, APolypBesideAMassIsMeasuredByItself)
{
    Lumen lumen = make_scene(make_tube_wall(15), make_annular_mass() | make_sphere({30, 0, 0}, 3), 40);
    g_autoptr(CtcFinding) finding = measure_lesion(lumen, {30, 0, 3});
    ASSERT_NE(finding, nullptr);
    EXPECT_NEAR(finding->diameter.mm, 6, 1);
}

TEST(Detect, DoesNotLimitTheMarkCount)
{
    Solid polyps = [](CtcVec3 p) { return ctc_vec3_get_length({remainderf(p.x, 20), remainderf(p.y, 20), p.z}) - 4; };
    Lumen lumen = make_scene(make_flat_wall(), polyps, 50);
    float threshold = ctc_model_get_threshold(get_built_in_model());
    g_autoptr(GPtrArray) findings = ctc_detect_findings(lumen.get(), nullptr, get_built_in_model(), threshold);
    int mark_count = 0;
    for (guint i = 0; i < findings->len; i++)
        mark_count += static_cast<CtcFinding *>(findings->pdata[i])->score >= threshold;
    EXPECT_EQ(mark_count, 5 * 5);
}

} // namespace
