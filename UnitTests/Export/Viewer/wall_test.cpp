#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <omp.h>
#include <random>

#include "Engine/Detection/point_measurement.h"
#include "Engine/Image/directions.h"
#include "Engine/Image/ray.h"
#include "Engine/Rendering/flight_path.h"
#include "Engine/Rendering/triangle_mesh.h"
#include "UnitTests/Support/analyzed_series.h"
#include "UnitTests/Support/scans.h"
#include "UnitTests/Support/scenes.h"

namespace
{

constexpr float MAX_SIZE_CHANGE_MM = 0.3f;

struct Wall {
    explicit Wall(const CtcLumen *lumen, CtcVec3 gravity = {}) : wall(ctc_wall_new(lumen, &gravity), ctc_wall_free)
    {
        g_autoptr(CtcWallSurface) surface = ctc_wall_surface_new(wall.get());
        g_autoptr(CtcTriangleMesh) mesh = ctc_triangle_mesh_new(surface);
        points = copy_elements<CtcMeshPoint>(mesh->points);
        triangles = copy_elements<CtcMeshTriangle>(mesh->triangles);
    }

    std::unique_ptr<CtcWall, decltype(&ctc_wall_free)> wall;
    std::vector<CtcMeshPoint> points;
    std::vector<CtcMeshTriangle> triangles;
};

// A union-find structure that counts the components of the edges added so far.
class Components
{
  public:
    explicit Components(size_t capacity) : parents(capacity, -1)
    {
    }
    void add_edge(int first, int second)
    {
        first = find_root(first);
        second = find_root(second);
        parents[first] = second;
        count -= first != second;
    }
    int count = 0, vertex_count = 0;

  private:
    int find_root(int vertex)
    {
        int *parent = parents.data();
        if (parent[vertex] < 0) {
            parent[vertex] = vertex;
            count++;
            vertex_count++;
        }
        while (parent[vertex] != vertex)
            vertex = parent[vertex] = parent[parent[vertex]];
        return vertex;
    }
    std::vector<int> parents;
};

// Returns the genus, from V - E + F = 2 components - 2 genus - boundary loops. Expects a manifold.
double count_handles(const Wall &wall)
{
    // A surface net's vertex has at most 6 quad edges and 12 diagonals.
    constexpr size_t max_degree = 18;
    struct Neighbors {
        uint32_t count, vertices[max_degree];
        int find(uint32_t vertex) const
        {
            int match_count = 0;
            for (uint32_t i = 0; i < count; i++)
                match_count += vertices[i] == vertex;
            return match_count;
        }
    };
    std::vector<Neighbors> storage(wall.points.size());
    Neighbors *successors = storage.data();
    int repeated_edge_count = 0, boundary_edge_count = 0;
    Components surface(wall.points.size()), boundary(wall.points.size());
    for (const CtcMeshTriangle &triangle : wall.triangles)
        for (int i = 0; i < 3; i++) {
            Neighbors &from = successors[triangle.points[i]];
            repeated_edge_count += from.find(triangle.points[(i + 1) % 3]);
            from.vertices[from.count++ % max_degree] = triangle.points[(i + 1) % 3];
        }
    EXPECT_EQ(repeated_edge_count, 0) << "the surface touches itself";
    for (uint32_t from = 0; from < wall.points.size(); from++)
        for (uint32_t i = 0; i < successors[from].count; i++) {
            uint32_t to = successors[from].vertices[i];
            surface.add_edge(from, to);
            if (successors[to].find(from) == 0) {
                boundary.add_edge(from, to);
                boundary_edge_count++;
            }
        }
    double face_count = wall.triangles.size(), edge_count = (3 * face_count + boundary_edge_count) / 2;
    return (2 * surface.count - boundary.count - (surface.vertex_count - edge_count + face_count)) / 2;
}

// Raises the gas of `lumen` to `hu`, where that is higher.
void add_attenuation(const Lumen &lumen, const std::function<float(CtcVec3)> &hu)
{
    const CtcGrid &grid = lumen->ct->grid;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(&grid); i++) {
        lumen->ct->hu[i] = lumen->cleansed->hu[i] =
            ctc_round_hu(ctc_max(lumen->ct->hu[i], hu(ctc_grid_get_point_at_index(&grid, i))));
        lumen->labels[i] = lumen->ct->hu[i] < CTC_WALL_HU ? CTC_LUMEN_GAS : CTC_NOT_LUMEN;
    }
}

Lumen make_cavity(const Solid &lesion = NO_LESION)
{
    return make_scene([](CtcVec3 p) { return 17 - ctc_vec3_get_length(p); }, lesion, 21);
}

const CtcFrame OBLIQUE = ctc_make_frame({0.3f, 0.1f, 0.2f}, ctc_vec3_normalize({0.5f, 0.6f, 0.7f}));

// An oblique fold across the half x < 4 of OBLIQUE, with a round hole. It has the width of a scan's blur.
float compute_fold_hu(CtcVec3 point_mm, float peak_hu, float hole_radius_mm)
{
    CtcVec3 p = ctc_frame_transform_to_local(&OBLIQUE, point_mm);
    float outside_mm = std::max({p.x - 4, hole_radius_mm - hypotf(p.x + 7, p.y), 0.0f});
    return CTC_GAS_HU + (peak_hu - CTC_GAS_HU) * expf(-(p.z * p.z + outside_mm * outside_mm) / (2 * 0.8f * 0.8f));
}

// Returns whether a ray across the fold, through (x, y) of OBLIQUE, hits it.
bool hits_fold(const Wall &wall, float x, float y)
{
    return ctc_ray_find_wall(wall.wall->field, ctc_frame_transform_to_patient(&OBLIQUE, {x, y, 4}), OBLIQUE.normal, 8) >
           -8;
}

TEST(Wall, ANoisyFoldFarBelowTheIsovalueIsWholeAndEndsAtItsEdge)
{
    for (float peak_hu : {-450, -600, -700}) {
        Lumen lumen = make_cavity();
        std::mt19937 random(1);
        add_attenuation(lumen, [&](CtcVec3 p) { return compute_fold_hu(p, peak_hu, 0) + random() % 121 - 60; });
        Wall wall(lumen.get());
        EXPECT_EQ(count_handles(wall), 0) << peak_hu;
        for (int row = -16; row <= 16; row++) {
            float y = row / 2.0f;
            for (int column = -24; column <= 5; column++)
                ASSERT_TRUE(hits_fold(wall, column / 2.0f, y)) << peak_hu << " at " << column / 2.0f << ", " << y;
            ASSERT_FALSE(hits_fold(wall, 5.5f, y)) << peak_hu << " at " << y;
        }
    }
}

TEST(Wall, AHoleWithinTheBlurIsClosedAndAWideOpeningStays)
{
    for (auto [radius_mm, handle_count] : {std::pair{2.0f, 0}, std::pair{5.0f, 1}}) {
        Lumen lumen = make_cavity();
        add_attenuation(lumen, [&](CtcVec3 p) { return compute_fold_hu(p, -300, radius_mm); });
        Wall wall(lumen.get());
        EXPECT_EQ(count_handles(wall), handle_count);
        EXPECT_EQ(hits_fold(wall, -7, 0), handle_count == 0);
    }
}

TEST(Wall, ANarrowPassageBetweenTwoCavitiesStaysOpen)
{
    Solid gas = make_sphere({-11, 0, 0}, 7) | make_sphere({11, 0, 0}, 7) | make_capsule({-9, 0, 0}, {9, 0, 0}, 1.5f);
    Lumen lumen = make_scene([&](CtcVec3 p) { return -gas(p); }, NO_LESION, 21);
    EXPECT_EQ(ctc_ray_find_wall(Wall(lumen.get()).wall->field, {11, 0, 0}, {1, 0, 0}, 22), -22);
}

TEST(Wall, IsTheSameForAnyThreadCountAndInPlace)
{
    // Noisy folds with holes, in a cavity that spans 7 slabs.
    Lumen lumen = make_scene([](CtcVec3 p) { return 48 - ctc_vec3_get_length(p); }, NO_LESION, 52);
    std::mt19937 random(1);
    add_attenuation(lumen, [&](CtcVec3 p) { return compute_fold_hu(p, -700, 2) + random() % 301 - 150; });
    int previous_thread_count = omp_get_max_threads();
    omp_set_num_threads(1);
    g_autoptr(CtcWall) expected = ctc_wall_new(lumen.get(), nullptr);
    size_t count = ctc_grid_get_voxel_count(&lumen->cleansed->grid);
    EXPECT_NE(memcmp(lumen->cleansed->hu, expected->field->hu, count * sizeof(int16_t)), 0);
    omp_set_num_threads(5);
    g_autoptr(CtcWall) wall = ctc_wall_new_in_place(lumen.get(), nullptr);
    omp_set_num_threads(previous_thread_count);
    EXPECT_EQ(wall->field, lumen->cleansed);
    EXPECT_EQ(memcmp(wall->field->hu, expected->field->hu, count * sizeof(int16_t)), 0);
    EXPECT_EQ(memcmp(wall->mask->labels, expected->mask->labels, count), 0);
}

TEST(Wall, AFloatingStreakIsNotDrawn)
{
    Lumen lumen = make_cavity();
    add_attenuation(lumen, [](CtcVec3 p) { return fabsf(p.z) < 1.5f && hypotf(p.x, p.y) < 6 ? -600 : -1000; });
    for (const CtcMeshPoint &point : Wall(lumen.get()).points)
        ASSERT_NEAR(ctc_vec3_get_length(point.point_mm), 17, 0.3);
}

TEST(Wall, NoisyHazeThatSpansTheLumenIsNotDrawn)
{
    Lumen lumen = make_cavity();
    std::mt19937 random(1);
    add_attenuation(lumen, [&](CtcVec3 p) { return fabsf(p.y) < 5 ? -1005.0f + random() % 241 : -1000; });
    for (const CtcMeshPoint &point : Wall(lumen.get()).points)
        ASSERT_NEAR(ctc_vec3_get_length(point.point_mm), 17, 0.7);
}

// Returns how far the wall lies outside the surface of the cleansed scan that is nearest to `point_mm`.
float measure_displacement_mm(const Wall &wall, CtcVec3 point_mm)
{
    constexpr float max_distance_mm = 3;
    const CtcVolume *scan = wall.wall->lumen->cleansed;
    CtcVec3 normal = ctc_volume_compute_wall_normal(scan, point_mm);
    return ctc_ray_find_wall(wall.wall->field, point_mm, normal, max_distance_mm) -
           ctc_ray_find_wall(scan, point_mm, normal, max_distance_mm);
}

// Expects that the surface is in place at the ends of the engine's calipers for the polyp at `point_mm`.
void expect_unchanged_calipers(const Wall &wall, CtcVec3 point_mm)
{
    g_autoptr(CtcModel) model = ctc_model_load(nullptr, nullptr);
    g_autoptr(CtcFinding) finding = ctc_measure_lesion_at(wall.wall->lumen, model, point_mm, nullptr);
    ASSERT_NE(finding, nullptr);
    for (const CtcCaliper &caliper : {finding->diameter, finding->height})
        EXPECT_LE(fabsf(measure_displacement_mm(wall, caliper.from_mm)) +
                      fabsf(measure_displacement_mm(wall, caliper.to_mm)),
                  MAX_SIZE_CHANGE_MM)
            << "the caliper of " << caliper.mm << " mm";
}

// Expects that each chord through `center_mm` keeps its length, at those ends that are within `max_radius_mm`.
void expect_unchanged_chords(const Wall &wall, CtcVec3 center_mm, float max_radius_mm)
{
    constexpr int chord_count = 200;
    const CtcVolume *scan = wall.wall->lumen->cleansed;
    int end_count = 0;
    for (int i = 0; i < chord_count; i++) {
        float change_mm = 0;
        for (float sign : {-1, 1}) {
            CtcVec3 direction = ctc_vec3_scale(ctc_get_fibonacci_direction(i, chord_count), sign);
            float expected_mm = ctc_ray_find_wall(scan, center_mm, direction, max_radius_mm);
            // The slit where a polyp rests on the wall is not visible.
            if (expected_mm == max_radius_mm ||
                ctc_volume_sample(scan, ctc_vec3_add_scaled(center_mm, direction, expected_mm + 2)) > -800)
                continue;
            end_count++;
            change_mm +=
                fabsf(ctc_ray_find_wall(wall.wall->field, center_mm, direction, 2 * max_radius_mm) - expected_mm);
        }
        EXPECT_LE(change_mm, MAX_SIZE_CHANGE_MM) << "chord " << i;
    }
    EXPECT_GT(end_count, chord_count / 5);
}

TEST(Wall, PolypsOfEveryShapeKeepTheirSize)
{
    for (float radius_mm : {2.5f, 3.0f, 5.0f})
        for (float elevation : {-0.5f, 0.0f, 0.8f, 1.5f}) {
            SCOPED_TRACE(testing::Message() << "radius " << radius_mm << ", elevation " << elevation);
            CtcVec3 center_mm = {0.3f, 0.4f, elevation * radius_mm};
            Solid polyp = make_sphere(center_mm, radius_mm) | make_capsule({0.3f, 0.4f, -3}, center_mm, 1.2f);
            Lumen lumen = make_scene(transform_solid(make_flat_wall(), OBLIQUE), transform_solid(polyp, OBLIQUE), 16);
            center_mm.z = ctc_max(center_mm.z, 0);
            center_mm = ctc_frame_transform_to_patient(&OBLIQUE, center_mm);
            expect_unchanged_chords(Wall(lumen.get()), center_mm, radius_mm + 0.5f);
        }
}

TEST(Wall, TheLevelOfUntaggedFluidIsFlaggedButNotTheWallOrAPolypThatEmergesFromIt)
{
    const CtcVec3 polyp_mm = {9, 6, 0};
    Lumen lumen = make_cavity(Solid([](CtcVec3 p) { return 6.3f - p.y; }) | make_sphere(polyp_mm, 3));
    for (const CtcMeshPoint &point : Wall(lumen.get(), {0, 1, 0}).points) {
        CtcVec3 p = point.point_mm;
        bool is_level = p.y > 6 && ctc_vec3_get_length(p) < 14 && ctc_vec3_get_distance(p, polyp_mm) > 6 && p.x < 9;
        if (is_level || p.y < 4.8f) {
            ASSERT_EQ(point.flags == CTC_WALL_UNTAGGED_FLUID, is_level) << p.x << ", " << p.y << ", " << p.z;
        }
    }
    Lumen dry_lumen = make_cavity();
    for (const CtcMeshPoint &point : Wall(dry_lumen.get(), {0, 1, 0}).points)
        ASSERT_EQ(point.flags, 0);
}

void expect_flight_in_lumen(const AnalyzedSeries &series, const Wall &wall)
{
    const CtcAnatomy *anatomy = series.anatomy.get();
    g_autoptr(CtcFlightPath) path = ctc_flight_path_new(wall.wall.get(), anatomy);
    ASSERT_EQ(path->position_count, anatomy->point_count);
    for (int i = 0; i < path->position_count; i++) {
        ASSERT_TRUE(series.is_in_lumen(path->positions_mm[i])) << i;
        ASSERT_LT(ctc_volume_sample(wall.wall->field, path->positions_mm[i]), CTC_WALL_HU) << i;
    }
    ASSERT_TRUE(anatomy->has_valve);
    for (CtcVec3 landmark_mm : {anatomy->valve_mm, anatomy->points[anatomy->point_count - 1].point_mm}) {
        CtcVec3 direction = ctc_vec3_normalize(ctc_vec3_subtract(landmark_mm, path->positions_mm[path->end_index]));
        EXPECT_GT(ctc_vec3_dot(direction, path->end_direction), cos(G_PI / 5)) << "within 36 degrees of the center";
    }
}

TEST(Wall, TheFlightSkipsACollapseAndEndsWithAViewOfTheCecumAndValve)
{
    Phantom phantom = make_phantom(make_coarse_options());
    CtcPhantomCenterlinePoint collapse = get_point_in_segment(phantom, CTC_SEGMENT_DESCENDING, 0.5f);
    fill_capsule(phantom->ct, collapse.point_mm, collapse.point_mm, collapse.radius_mm + 6, CTC_TISSUE_HU);
    AnalyzedSeries series(phantom);
    ASSERT_EQ(series.anatomy->segments[CTC_SEGMENT_DESCENDING].distension, CTC_DISTENSION_COLLAPSED);
    expect_flight_in_lumen(series, Wall(series.lumen.get()));
}

TEST(Wall, RealScansHaveFewHandlesAndUnchangedPolyps)
{
    if (!has_real_scans())
        GTEST_SKIP() << NO_REAL_SCANS;
    for (const std::string name : {"a-supine", "b-supine", "b-prone"}) {
        SCOPED_TRACE(name);
        AnalyzedSeries series(read_real_scan(name.c_str()).get());
        Wall wall(series.lumen.get());
        double handle_count = count_handles(wall);
        RecordProperty(name + "-handles", static_cast<int>(handle_count));
        EXPECT_LE(handle_count, 50);
        expect_flight_in_lumen(series, wall);
        if (name != "a-supine")
            continue;
        // The lesions of Resources/test-labels.csv.
        expect_unchanged_calipers(wall, {5.6f, -73, -361.9f});
        expect_unchanged_calipers(wall, {-61.4f, -120.3f, -319.5f});
    }
}

} // namespace
