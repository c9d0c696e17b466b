#include "Engine/Sections/sections.h"

#include <stdlib.h>
#include <string.h>

#include "Engine/Sections/section_edges.h"

constexpr int PLANE_SEED = 2001;
/* In lesion radii: a section extends SECTION_EXTENT_RADII from its center, to include the wall around a polyp, and the
 * planes of a triple intersect within SCATTER_RADII of the lesion's center. */
constexpr float SECTION_EXTENT_RADII = 2.0f;
constexpr float SCATTER_RADII = 0.4f;
constexpr float MIN_RADIUS_MM = 2.5f;
constexpr int MIN_WINDOW_RADIUS = 4;
constexpr int WINDOW_STEP = 2;
constexpr int MIN_POINTS = 8;
/* The paper does not give a1 and a2 of its equation 1. With these values, a hemisphere's best window ends at its base.
 */
constexpr float RADIUS_COST = 0.1f;
constexpr float LINE_GAIN = 0.5f;
constexpr float MAX_RADIUS_PIXELS = 40.0f;
/* Voxels below SOLID_HU are mostly lumen, and are excluded from the tissue statistics. */
constexpr int SOLID_HU = -200;

typedef struct {
    const CtcVolume *clean, *ct;
    float pixel_mm;
    CtcFitWorkspace *circle_workspace, *quadric_workspace;
} Sampler;

/* A plane in voxel coordinates: its center, and a step of one pixel along each axis. */
typedef struct {
    CtcVec3 center, u, v;
} Plane;

typedef struct {
    int radius, count;
    CtcEdgePoint points[2 * CTC_SECTION_PIXEL_COUNT];
    CtcCircleFit circle;
    float line_error;
} Window;

static void compute_pixel_positions(const Plane *plane, CtcVec3 *restrict positions)
{
    for (int x = 0; x < CTC_SECTION_SIDE; x++) {
        CtcVec3 column = ctc_vec3_add_scaled(plane->center, plane->u, x - CTC_SECTION_RADIUS);
        for (int y = 0; y < CTC_SECTION_SIDE; y++)
            positions[y * CTC_SECTION_SIDE + x] = ctc_vec3_add_scaled(column, plane->v, y - CTC_SECTION_RADIUS);
    }
}

/* Equation 1: the best window contains a small, circular boundary that a line fits poorly. */
static void find_best_window(const Sampler *sampler, CtcSectionEdges *edges, Window *best)
{
    CtcEdgePoint points[2 * CTC_SECTION_PIXEL_COUNT];
    float min_cost = INFINITY;
    best->radius = CTC_SECTION_RADIUS;
    best->count = 0;
    for (int radius = MIN_WINDOW_RADIUS; radius <= CTC_SECTION_RADIUS; radius += WINDOW_STEP) {
        CtcBoundary boundary = {points, ctc_section_edges_grow_window(edges, radius, points)};
        if (boundary.count < MIN_POINTS)
            continue;
        CtcCircleFit circle = ctc_fit_circle(boundary, sampler->circle_workspace);
        float line_error = ctc_compute_line_fit_error(boundary);
        float circle_radius = 1 / ctc_max(fabsf(circle.curvature), 1 / MAX_RADIUS_PIXELS);
        float cost = RADIUS_COST * circle_radius + circle.error - LINE_GAIN * line_error;
        if (cost >= min_cost)
            continue;
        min_cost = cost;
        best->radius = radius;
        best->count = boundary.count;
        best->circle = circle;
        best->line_error = line_error;
        memcpy(best->points, points, boundary.count * sizeof *points);
    }
}

static void compute_shape_features(const Sampler *sampler, const Window *window, float *features)
{
    CtcBoundary boundary = {window->points, window->count};
    CtcQuadricFit quadric = ctc_fit_quadric(boundary, sampler->quadric_workspace);
    CtcHuInvariants invariants = ctc_compute_hu_invariants(boundary);
    features[CTC_SECTION_CURVATURE] = window->circle.curvature / sampler->pixel_mm;
    features[CTC_SECTION_CIRCLE_ERROR] = window->circle.error / window->radius;
    features[CTC_SECTION_QUADRIC_ERROR] = quadric.error / window->radius;
    features[CTC_SECTION_ELLIPTICITY] = quadric.ellipticity;
    features[CTC_SECTION_LINE_ERROR] = window->line_error / window->radius;
    features[CTC_SECTION_MOMENT_3] = invariants.third;
    features[CTC_SECTION_MOMENT_4] = invariants.fourth;
}

static void compute_tissue_features(const CtcVolume *ct, const CtcVec3 *positions, const float *clean_hu, int radius,
                                    float *features)
{
    CtcVec3 solid[CTC_SECTION_PIXEL_COUNT];
    int count = 0;
    for (int y = CTC_SECTION_RADIUS - radius; y <= CTC_SECTION_RADIUS + radius; y++)
        for (int x = CTC_SECTION_RADIUS - radius; x <= CTC_SECTION_RADIUS + radius; x++) {
            solid[count] = positions[y * CTC_SECTION_SIDE + x];
            count += clean_hu[y * CTC_SECTION_SIDE + x] >= SOLID_HU;
        }
    float hu[CTC_SECTION_PIXEL_COUNT];
    ctc_volume_sample_points(ct, solid, count, hu);
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        sum += hu[i];
        squares += hu[i] * hu[i];
    }
    double mean = count > 0 ? sum / count : SOLID_HU;
    features[CTC_SECTION_MEAN_HU] = mean;
    features[CTC_SECTION_DEVIATION_HU] = count > 0 ? sqrt(fmax(squares / count - mean * mean, 0)) : 0;
}

/* Fills @features for @plane. The shape features stay 0 if the plane has no boundary. */
static void compute_plane_features(const Sampler *sampler, const Plane *plane, float *features)
{
    CtcSectionEdges edges = {};
    CtcVec3 positions[CTC_SECTION_PIXEL_COUNT];
    compute_pixel_positions(plane, positions);
    ctc_volume_sample_points(sampler->clean, positions, CTC_SECTION_PIXEL_COUNT, edges.hu);
    Window window;
    find_best_window(sampler, &edges, &window);
    features[CTC_SECTION_WINDOW] = logf(window.radius * sampler->pixel_mm);
    if (window.count > 0)
        compute_shape_features(sampler, &window, features);
    compute_tissue_features(sampler->ct, positions, edges.hu, window.radius, features);
}

static CtcVec3 sample_in_unit_sphere(GRand *random)
{
    CtcVec3 point;
    do {
        point.x = g_rand_double_range(random, -1, 1);
        point.y = g_rand_double_range(random, -1, 1);
        point.z = g_rand_double_range(random, -1, 1);
    } while (ctc_vec3_get_length(point) > 1);
    return point;
}

static int compare_curvatures_descending(const void *first, const void *second)
{
    float a = ((const float *)first)[CTC_SECTION_CURVATURE], b = ((const float *)second)[CTC_SECTION_CURVATURE];
    return (a < b) - (a > b);
}

static void compute_triple_features(const Sampler *sampler, CtcVec3 point_mm, GRand *random, float *features)
{
    const CtcGrid *grid = &sampler->clean->grid;
    CtcVec3 axes[3] = {ctc_vec3_normalize(sample_in_unit_sphere(random))};
    axes[1] = ctc_vec3_normalize(ctc_vec3_cross(axes[0], sample_in_unit_sphere(random)));
    axes[2] = ctc_vec3_cross(axes[0], axes[1]);
    for (int i = 0; i < 3; i++)
        axes[i] = ctc_grid_locate_point(grid, ctc_vec3_add_scaled(grid->origin_mm, axes[i], sampler->pixel_mm));
    for (int i = 0; i < 3; i++)
        compute_plane_features(sampler, &(Plane){ctc_grid_locate_point(grid, point_mm), axes[i], axes[(i + 1) % 3]},
                               features + i * CTC_SECTION_FEATURE_COUNT);
    qsort(features, 3, CTC_SECTION_FEATURE_COUNT * sizeof(float), compare_curvatures_descending);
}

void ctc_measure_sections(const CtcVolume *clean, const CtcVolume *ct, CtcVec3 center_mm, float radius_mm,
                          CtcSections *sections)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(PLANE_SEED);
    g_autoptr(CtcFitWorkspace) circle_workspace = gsl_eigen_symmv_alloc(CTC_CIRCLE_TERM_COUNT);
    g_autoptr(CtcFitWorkspace) quadric_workspace = gsl_eigen_symmv_alloc(CTC_QUADRIC_TERM_COUNT);
    radius_mm = ctc_max(radius_mm, MIN_RADIUS_MM);
    Sampler sampler = {clean, ct, SECTION_EXTENT_RADII * radius_mm / CTC_SECTION_RADIUS, circle_workspace,
                       quadric_workspace};
    memset(sections, 0, sizeof *sections);
    for (int i = 0; i < CTC_SECTION_TRIPLE_COUNT; i++)
        compute_triple_features(
            &sampler, ctc_vec3_add_scaled(center_mm, sample_in_unit_sphere(random), SCATTER_RADII * radius_mm), random,
            sections->triple[i]);
}
