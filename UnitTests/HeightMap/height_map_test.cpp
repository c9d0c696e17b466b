#include <gtest/gtest.h>

#include <numeric>

#include "Engine/HeightMap/map_features.h"
#include "Engine/HeightMap/slopes.h"
#include "Engine/HeightMap/view_search.h"
#include "UnitTests/Support/scenes.h"

namespace
{

const CtcLocation UNKNOWN_LOCATION = ctc_anatomy_locate_point(nullptr, {});

CtcMapView create_top_view(const Lumen &lumen, const CtcLocation &location = UNKNOWN_LOCATION, float diameter_mm = 10)
{
    CtcMapView view;
    EXPECT_TRUE(ctc_map_view_init(&view, lumen->cleansed, &location, {0, 0, 1}, diameter_mm, {0, 0, 1}));
    return view;
}

CtcSlopes compute_lesion_slopes(const Solid &lesion)
{
    Lumen lumen = make_scene(make_flat_wall(), lesion);
    CtcMapView view = create_top_view(lumen);
    return ctc_compute_slopes(&view, 0, 0, CTC_MAP_SIDE_PIXELS / 2);
}

// Returns the features that append_features produces, by name.
std::map<std::string, float> collect_features(const std::function<void(CtcFeatureList *)> &append_features)
{
    float values[CTC_MAP_FEATURE_COUNT];
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    CtcFeatureList list = {values, CTC_MAP_FEATURE_COUNT, 0, names};
    append_features(&list);
    std::map<std::string, float> features;
    for (int i = 0; i < list.count; i++)
        features[static_cast<char *>(names->pdata[i])] = values[i];
    return features;
}

TEST(HeightMap, RendersASphereWithItsTipAtTheApex)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 6));
    CtcMapView view = create_top_view(lumen);
    auto map = std::make_unique<CtcHeightMap>();
    ctc_map_view_render_map(&view, map.get());
    for (int u = 0; u < CTC_MAP_SIDE_PIXELS; u += 5) {
        float radial_mm = fabsf((u + 0.5f) / CTC_MAP_SIDE_PIXELS - 0.5f) * 25;
        if (fabsf(radial_mm - 6) < 1.2f)
            continue;
        EXPECT_NEAR(map->height_mm[CTC_MAP_SIDE_PIXELS / 2][u], sqrtf(ctc_max(36 - radial_mm * radial_mm, 0)) - 6, 0.25)
            << u;
    }
    EXPECT_LT(ctc_vec3_get_length(ctc_height_map_find_tip(map.get(), 12)), 0.3);
}

TEST(HeightMap, GrowsWithALargeLesion)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 5));
    EXPECT_EQ(create_top_view(lumen, UNKNOWN_LOCATION, 10).side_mm, 25);
    EXPECT_GT(create_top_view(lumen, UNKNOWN_LOCATION, 40).side_mm, 60);
}

TEST(HeightMap, FlatteningLevelsATubeAcrossAndAlongItsAxis)
{
    Lumen lumen = make_scene(make_tube_wall(15), NO_LESION);
    CtcLocation location = UNKNOWN_LOCATION;
    location.on_centerline = true;
    location.axis_point_mm = {0, 0, 15};
    location.axis_direction = {1, 0, 0};
    location.radius_mm = 15;
    CtcMapView flattened = create_top_view(lumen, location), unflattened = create_top_view(lumen);
    for (CtcVec3 offset : {CtcVec3{9, 0, 0}, CtcVec3{0, 9, 0}}) {
        CtcVec3 local = ctc_frame_transform_to_local(&unflattened.frame, offset);
        CtcMapRay ray = {local.x, local.y, 0, 0};
        ctc_map_view_cast_rays(&flattened, &ray, 1);
        EXPECT_NEAR(ray.height_mm, 0, 0.15);
        ctc_map_view_cast_rays(&unflattened, &ray, 1);
        EXPECT_NEAR(ray.height_mm, 15 - sqrtf(225 - offset.y * offset.y), 0.15);
    }
}

TEST(Slopes, NecksGiveTheHeightAndWidthOfAHemisphere)
{
    CtcSlopes slopes = compute_lesion_slopes(make_sphere({0, 0, 0}, 4));
    EXPECT_NEAR(ctc_slopes_compute_height_mm(&slopes), 4, 0.6);
    for (float radius_mm : slopes.radius_mm)
        EXPECT_NEAR(radius_mm, 4, 0.6);
}

TEST(Slopes, DoNotStopOnTheTopOfAFlatPolyp)
{
    CtcSlopes slopes = compute_lesion_slopes([](CtcVec3 p) { return ctc_max(hypotf(p.x, p.y) - 7, p.z - 2.5f); });
    EXPECT_NEAR(ctc_slopes_compute_height_mm(&slopes), 2.5, 0.6);
    EXPECT_NEAR(slopes.radius_mm[0], 7, 0.6);
}

TEST(Slopes, APolypIsMoreConcentricThanAFoldOfItsHeight)
{
    CtcSlopes polyp = compute_lesion_slopes(make_sphere({0, 0, 0}, 4)),
              fold = compute_lesion_slopes(make_capsule({-50, 0, 0}, {50, 0, 0}, 4));
    EXPECT_GT(ctc_compute_concentric_index(&polyp), ctc_compute_concentric_index(&fold) + 1);
}

TEST(Slopes, TheMeanWidthExcludesTheExtremes)
{
    const float spans[] = {8, 8, 30, 8, 8, 1, 8, 8, 8, 8};
    CtcWidths widths = ctc_compute_widths(spans);
    EXPECT_EQ(widths.mean_mm, 8);
    EXPECT_EQ(widths.min_mm, 1);
    EXPECT_EQ(widths.max_mm, 30);
}

TEST(ViewSearch, FindsTheWallNormalFromAnInitialErrorOfThirtyDegrees)
{
    CtcVec3 normal = ctc_vec3_normalize({1, -2, 2});
    CtcFrame frame = ctc_make_frame({0, 0, 0}, normal);
    Lumen lumen = make_scene(transform_solid(make_flat_wall(), frame), make_sphere({0, 0, 0}, 4));
    CtcVec3 initial_direction = ctc_vec3_normalize(ctc_vec3_add_scaled(normal, frame.u, tanf(G_PI / 6)));
    CtcMapView view =
        ctc_find_best_map_view(lumen->cleansed, &UNKNOWN_LOCATION, ctc_vec3_scale(normal, 1.5), 8, initial_direction);
    EXPECT_GT(ctc_vec3_dot(view.frame.normal, normal), cosf(8 * G_PI / 180));
}

TEST(Topography, TheSlopeContourOfAPolypIsACircle)
{
    Lumen lumen = make_scene(make_flat_wall(), make_sphere({0, 0, 0}, 4));
    CtcMapView view = create_top_view(lumen);
    auto features = collect_features([&](CtcFeatureList *list) { ctc_append_topographic_features(list, &view, {}); });
    EXPECT_EQ(features.size(), 12U);
    EXPECT_NEAR(features["AspectRatio"], 1, 0.05);
    EXPECT_NEAR(features["Compactness"], 1, 0.05);
}

TEST(Wavelets, ARampShowsInOneDirectionOfEachLevel)
{
    auto map = std::make_unique<CtcHeightMap>();
    for (auto &row : map->height_mm)
        std::iota(std::begin(row), std::end(row), 0.0f);
    auto features = collect_features([&](CtcFeatureList *list) { ctc_append_wavelet_features(list, map.get()); });
    EXPECT_EQ(features.size(), 78U);
    // Each level of the orthonormal transform doubles both the pixels' spacing and their values.
    EXPECT_FLOAT_EQ(features["Wavelet0Mean"], -1);
    EXPECT_FLOAT_EQ(features["Wavelet9Mean"], -64);
    EXPECT_EQ(features["Wavelet1Energy"], 0);
    EXPECT_EQ(features["Wavelet11Energy"], 0);
    EXPECT_FLOAT_EQ(features["Wavelet12Mean"], 16 * 63.5);
    EXPECT_FLOAT_EQ(features["Wavelet12Entropy"], 3);
}

} // namespace
