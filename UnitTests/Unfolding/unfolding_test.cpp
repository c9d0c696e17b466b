// Unfolds meshes of revolution, whose area, circumference and topology are known.
#include <gtest/gtest.h>
#include <omp.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <numbers>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "Engine/Unfolding/graph_hierarchy.h"
#include "Engine/Unfolding/handles.h"
#include "Engine/Unfolding/laplace_solver.h"
#include "Engine/Unfolding/wall_samples.h"

namespace
{

constexpr float FULL_TURN = 2 * std::numbers::pi_v<float>;
constexpr float RADIUS_MM = 20;
constexpr int RING_POINT_COUNT = 96;

// Returns the point of ring `ring` at `angle`.
using SurfaceFunction = std::function<CtcVec3(int ring, float angle)>;

template <typename Element> std::span<Element> get_elements(const GArray *array)
{
    return {reinterpret_cast<Element *>(array->data), array->len};
}

class Scene
{
  public:
    // Adds a tube of `ring_count` rings. If `is_periodic`, the last ring joins the first.
    void add_tube(int ring_count, const SurfaceFunction &surface, bool is_periodic = false)
    {
        uint32_t first = points->len;
        auto get_index = [&](int ring, int k) {
            return first + ring % ring_count * RING_POINT_COUNT + k % RING_POINT_COUNT;
        };
        for (int ring = 0; ring < ring_count; ring++)
            for (int k = 0; k < RING_POINT_COUNT; k++) {
                float angle = FULL_TURN * k / RING_POINT_COUNT;
                CtcVec3 along = ctc_vec3_subtract(surface(ring + 1, angle), surface(ring - 1, angle));
                CtcVec3 around = ctc_vec3_subtract(surface(ring, angle + 0.01f), surface(ring, angle - 0.01f));
                CtcMeshPoint point = {surface(ring, angle), ctc_vec3_normalize(ctc_vec3_cross(along, around)), 0};
                g_array_append_val(points.get(), point);
                const CtcMeshTriangle quad[] = {
                    {{get_index(ring, k), get_index(ring + 1, k), get_index(ring + 1, k + 1)}},
                    {{get_index(ring, k), get_index(ring + 1, k + 1), get_index(ring, k + 1)}}};
                g_array_append_vals(triangles.get(), quad, is_periodic || ring + 1 < ring_count ? 2 : 0);
            }
    }

    // Adds `count` samples, 2 mm apart, to the centerline.
    void add_centerline(int count, const std::function<CtcVec3(float)> &curve) const
    {
        for (int i = 0; i < count; i++) {
            CtcCenterlineSample sample = {curve(2.0f * i), RADIUS_MM, 2.0 * centerline->samples->len,
                                          CTC_SEGMENT_UNKNOWN, false};
            g_array_append_val(centerline->samples, sample);
        }
    }

    // Adds a tube along z with the radius `radius_mm(z, angle)`, and its centerline.
    void add_straight_tube(CtcVec3 start_mm, int length_mm, const std::function<float(float, float)> &radius_mm)
    {
        add_tube(length_mm + 1, [&](int ring, float angle) {
            float radius = radius_mm(ring, angle);
            return ctc_vec3_add(start_mm, ctc_make_vec3(radius * cosf(angle), radius * sinf(angle), ring));
        });
        add_centerline(length_mm / 2 + 1, [&](float z) { return ctc_vec3_add(start_mm, ctc_make_vec3(0, 0, z)); });
    }

    void unfold()
    {
        unfolding.reset(ctc_unfolding_new(&mesh, centerline.get(), nullptr));
    }

    // Returns the fraction of the wall's area that the image shows with at least `min_scale` pixels per mm.
    double compute_shown_fraction(float min_scale) const
    {
        auto samples = get_elements<CtcWallSample>(unfolding->samples);
        return static_cast<double>(
                   std::ranges::count_if(samples, [&](const auto &sample) { return sample.scale >= min_scale; })) /
               static_cast<double>(samples.size());
    }

    std::span<CtcUnfoldedColumn> get_columns() const
    {
        return get_elements<CtcUnfoldedColumn>(unfolding->columns);
    }

    CtcVec3 get_point(int column, int row) const
    {
        return *ctc_unfolding_get_point(unfolding.get(), column, row);
    }

    using Array = std::unique_ptr<GArray, decltype(&g_array_unref)>;
    Array points = {g_array_new(false, false, sizeof(CtcMeshPoint)), g_array_unref};
    Array triangles = {g_array_new(false, false, sizeof(CtcMeshTriangle)), g_array_unref};
    CtcTriangleMesh mesh = {points.get(), triangles.get()};
    std::unique_ptr<CtcStoredCenterline, decltype(&ctc_stored_centerline_free)> centerline = {
        ctc_stored_centerline_new(true), ctc_stored_centerline_free};
    std::unique_ptr<CtcUnfolding, decltype(&ctc_unfolding_free)> unfolding = {nullptr, ctc_unfolding_free};
};

float get_constant_radius(float /*z*/, float /*angle*/)
{
    return RADIUS_MM;
}

CtcVec3 get_torus_point(float bend_radius_mm, float bend_angle, float tube_radius_mm, float angle)
{
    float distance_mm = bend_radius_mm + tube_radius_mm * cosf(angle);
    return ctc_make_vec3(distance_mm * cosf(bend_angle), tube_radius_mm * sinf(angle), distance_mm * sinf(bend_angle));
}

} // namespace

TEST(Unfolding, ACylinderKeepsItsProportionsAndIsSeenFromTheLumen)
{
    Scene scene;
    scene.add_straight_tube({}, 100, get_constant_radius);
    scene.unfold();
    float scale = CTC_UNFOLDED_ROW_COUNT / (FULL_TURN * RADIUS_MM);
    EXPECT_NEAR(scene.get_columns().size(), 100 * scale, 8);
    EXPECT_NEAR(scene.unfolding->samples->len * CTC_WALL_SAMPLE_AREA_MM2, 100 * FULL_TURN * RADIUS_MM, 20);
    EXPECT_GT(scene.compute_shown_fraction(0.95f * scale), 0.99);

    int column = static_cast<int>(50 * scale), row = CTC_UNFOLDED_ROW_COUNT / 2;
    CtcVec3 center = scene.get_point(column, row);
    EXPECT_NEAR(center.z, 50, 1);
    EXPECT_NEAR(center.y, -RADIUS_MM, 0.5) << "the anterior wall is in the middle row";
    EXPECT_NEAR(scene.get_columns()[column].distance_mm, 50, 2);
    EXPECT_NEAR(scene.get_columns()[column].circumference_mm, FULL_TURN * RADIUS_MM, 2);
    CtcVec3 rightward = ctc_vec3_subtract(scene.get_point(column + 4, row), center);
    CtcVec3 upward = ctc_vec3_subtract(scene.get_point(column, row - 4), center);
    EXPECT_GT(ctc_vec3_normalize(ctc_vec3_cross(rightward, upward)).y, 0.99) << "the image is not mirrored";
}

TEST(Unfolding, BothSidesOfDeepFoldsAreShown)
{
    Scene scene;
    scene.add_straight_tube({}, 120, [](float z, float angle) {
        float offset_mm = remainderf(z, 20);
        return RADIUS_MM - 6 * (1 + cosf(angle + FULL_TURN * roundf(z / 20) / 3)) * expf(-offset_mm * offset_mm / 4);
    });
    scene.unfold();
    EXPECT_GT(scene.compute_shown_fraction(1), 0.99);
}

TEST(Unfolding, AHairpinIsShownWholeAndInOrder)
{
    constexpr float bend_radius_mm = RADIUS_MM + 3;
    Scene scene;
    scene.add_tube(101, [](int ring, float angle) {
        return get_torus_point(bend_radius_mm, FULL_TURN * ring / 200, RADIUS_MM, angle);
    });
    scene.add_centerline(37,
                         [](float arc_mm) { return get_torus_point(bend_radius_mm, arc_mm / bend_radius_mm, 0, 0); });
    scene.unfold();
    EXPECT_GT(scene.compute_shown_fraction(1), 0.99);
    EXPECT_TRUE(std::ranges::is_sorted(scene.get_columns(), {}, &CtcUnfoldedColumn::distance_mm));
}

TEST(Unfolding, APolypIsRoundAndHigherThanTheWall)
{
    constexpr float polyp_radius_mm = 5;
    auto compute_offset_mm = [](float z, float angle) {
        return hypotf(z - 40, RADIUS_MM * remainderf(angle, FULL_TURN));
    };
    Scene scene;
    scene.add_straight_tube({}, 80, [&](float z, float angle) {
        return RADIUS_MM - sqrtf(std::max(powf(polyp_radius_mm, 2) - powf(compute_offset_mm(z, angle), 2), 0.0f));
    });
    scene.unfold();
    std::vector<int> columns, rows;
    float max_wall_height_mm = 0, max_polyp_height_mm = 0;
    for (int column = 0; column < std::ssize(scene.get_columns()); column += CTC_UNFOLDED_POINT_STEP)
        for (int row = 0; row < CTC_UNFOLDED_ROW_COUNT; row += CTC_UNFOLDED_POINT_STEP) {
            const CtcUnfoldedPixel *pixel = ctc_unfolding_get_pixel(scene.unfolding.get(), column, row);
            if (pixel->brightness == 0)
                continue;
            CtcVec3 point_mm = scene.get_point(column, row);
            float offset_mm = compute_offset_mm(point_mm.z, atan2f(point_mm.y, point_mm.x));
            float height_mm = CTC_UNFOLDED_MIN_HEIGHT_MM +
                              CTC_UNFOLDED_HEIGHT_STEP_MM * (pixel->attributes % CTC_UNFOLDED_HEIGHT_LEVEL_COUNT);
            if (offset_mm > 3 * polyp_radius_mm)
                max_wall_height_mm = std::max(max_wall_height_mm, height_mm + CTC_UNFOLDED_HEIGHT_STEP_MM);
            if (offset_mm > polyp_radius_mm)
                continue;
            max_polyp_height_mm = std::max(max_polyp_height_mm, height_mm);
            columns.push_back(column);
            rows.push_back(row);
        }
    double width = std::ranges::max(columns) - std::ranges::min(columns);
    EXPECT_NEAR(width / (std::ranges::max(rows) - std::ranges::min(rows)), 1, 0.25);
    EXPECT_GT(width, 2 * polyp_radius_mm * CTC_UNFOLDED_ROW_COUNT / (FULL_TURN * RADIUS_MM));
    EXPECT_GT(max_polyp_height_mm, 2);
    EXPECT_LT(max_wall_height_mm, 0.3);
}

TEST(Unfolding, PartsFollowTheCenterlineAndASeparateOneComesLast)
{
    Scene scene;
    scene.add_tube(31,
                   [](int ring, float angle) { return ctc_make_vec3(200 + 8 * cosf(angle), 8 * sinf(angle), ring); });
    scene.add_straight_tube({0, 0, 100}, 40, get_constant_radius);
    scene.add_straight_tube({}, 40, get_constant_radius);
    scene.unfold();
    int last_column = static_cast<int>(scene.get_columns().size()) - 1;
    EXPECT_GT(scene.get_point(80, 0).z, 100);
    EXPECT_LT(scene.get_point(260, 0).z, 40);
    EXPECT_GT(scene.get_point(last_column - 20, 0).x, 190);
    EXPECT_TRUE(std::isnan(scene.get_columns()[last_column].distance_mm));
    EXPECT_GT(scene.compute_shown_fraction(1), 0.99);
}

TEST(Unfolding, TheThreadCountDoesNotChangeTheResult)
{
    // The tube has enough vertices for several partitions.
    Scene scene;
    scene.add_straight_tube({}, 2 * CTC_MIN_PARALLEL_COUNT / RING_POINT_COUNT + 1,
                            [](float z, float angle) { return RADIUS_MM + 3 * sinf(z / 3 + angle); });
    auto unfold_on_threads = [&](int thread_count) {
        int previous_count = omp_get_max_threads();
        omp_set_num_threads(thread_count);
        scene.unfold();
        omp_set_num_threads(previous_count);
        std::string bytes;
        for (GArray *array : {scene.unfolding->pixels, scene.unfolding->samples})
            bytes.append(array->data, static_cast<size_t>(array->len) * g_array_get_element_size(array));
        return bytes;
    };
    EXPECT_TRUE(unfold_on_threads(1) == unfold_on_threads(5));
    EXPECT_GT(scene.compute_shown_fraction(1), 0.99);
}

// Returns a new random tree. Its many leaves make it coarsen slowly, as the coarse levels of a wall with pouches do.
static CtcGraph *create_random_tree(guint node_count, unsigned seed)
{
    std::mt19937 random(seed);
    std::vector<std::vector<guint>> neighbors(node_count);
    for (guint node = 1; node < node_count; node++) {
        guint parent = node - 1 - random() % std::min(node, 4U);
        neighbors[node].push_back(parent);
        neighbors[parent].push_back(node);
    }
    CtcGraph *graph = ctc_graph_new(node_count, 2 * static_cast<size_t>(node_count));
    for (guint node = 0; node < node_count; node++) {
        std::ranges::copy(neighbors[node], graph->neighbors + graph->offsets[node]);
        graph->offsets[node + 1] = graph->offsets[node] + neighbors[node].size();
    }
    return graph;
}

TEST(LaplaceSolver, ConvergesWithoutDriftOnGraphsThatCoarsenSlowly)
{
    constexpr guint node_count = 1000;
    const std::vector<float> weights(2 * static_cast<size_t>(node_count), 1);
    for (unsigned seed = 0; seed < 20; seed++) {
        std::unique_ptr<CtcGraphHierarchy, decltype(&ctc_graph_hierarchy_free)> hierarchy = {
            ctc_graph_hierarchy_new(create_random_tree(node_count, seed)), ctc_graph_hierarchy_free};
        g_autoptr(CtcLaplaceSolver) solver = ctc_laplace_solver_new(hierarchy.get(), weights.data());
        std::vector<CtcVec2> residual(node_count), solution(node_count);
        residual.front()[0] = -1;
        residual.back()[0] = 1;
        ctc_laplace_solver_correct(solver, residual.data(), solution.data(), 30);
        // A unit flux through unit weights gives a difference of 1 for each edge of the path.
        float path_length = 0;
        const CtcGraph *graph = hierarchy->graph;
        for (guint node = node_count - 1; node > 0; node = graph->neighbors[graph->offsets[node]])
            path_length++;
        EXPECT_NEAR(solution.back()[0] - solution.front()[0], path_length, path_length / 100) << "seed " << seed;
        EXPECT_LT(std::abs(solution.front()[0]), path_length) << "seed " << seed;
    }
}

TEST(HalfEdgeMesh, EachFanAtAPointGetsAVertex)
{
    // Two tetrahedra and a triangle meet at point 0.
    const CtcMeshTriangle triangles[] = {{{0, 1, 2}}, {{0, 2, 3}}, {{0, 3, 1}}, {{1, 3, 2}}, {{0, 7, 8}},
                                         {{0, 4, 5}}, {{0, 5, 6}}, {{0, 6, 4}}, {{4, 6, 5}}};
    constexpr guint point_count = 9;
    Scene scene;
    const CtcMeshPoint points[point_count] = {};
    g_array_append_vals(scene.points.get(), points, point_count);
    g_array_append_vals(scene.triangles.get(), triangles, std::size(triangles));
    g_autoptr(CtcHalfEdgeMesh) mesh = ctc_half_edge_mesh_new(&scene.mesh);
    ASSERT_EQ(mesh->vertex_count, point_count + 2);
    guint edge_count = 0;
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (guint e = mesh->first_edges[vertex]; e != CTC_NO_INDEX; e = ctc_half_edge_mesh_rotate_edge(mesh, e)) {
            EXPECT_EQ(mesh->origins[e], vertex);
            edge_count++;
        }
    EXPECT_EQ(edge_count, 3 * std::size(triangles));
}

TEST(Unfolding, AnEmptyWallGivesAnEmptyImage)
{
    Scene scene;
    scene.unfold();
    EXPECT_TRUE(scene.get_columns().empty());
    EXPECT_EQ(scene.unfolding->samples->len, 0U);
}

TEST(Handles, ATorusIsCutOnceAlongItsShorterLoopAndLosesNoTriangle)
{
    constexpr int ring_count = 200;
    Scene scene;
    scene.add_tube(
        ring_count, [](int ring, float angle) { return get_torus_point(40, FULL_TURN * ring / ring_count, 10, angle); },
        true);
    g_autoptr(CtcHalfEdgeMesh) mesh = ctc_half_edge_mesh_new(&scene.mesh);
    EXPECT_EQ(ctc_half_edge_mesh_cut_handles(mesh), 1U);
    EXPECT_EQ(mesh->triangle_count, scene.triangles->len);
    EXPECT_EQ(mesh->vertex_count, scene.points->len + RING_POINT_COUNT);
    EXPECT_EQ(ctc_half_edge_mesh_cut_handles(mesh), 0U);
}
