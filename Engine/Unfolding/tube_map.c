/* A conformal map (Haker 2000) never overlaps, but it shrinks pouches and stalked polyps exponentially. It is therefore
 * only the start of as-rigid-as-possible iterations (Liu 2008), which restore each triangle's size relative to the
 * tube's local circumference. */
#include "Engine/Unfolding/tube_map.h"

#include <float.h>
#include <string.h>

#include "Engine/Unfolding/elastic_forces.h"

/* The limits keep the Laplacian positive and well conditioned on obtuse and thin triangles. */
constexpr float MIN_EDGE_WEIGHT = 0.02f;
constexpr float MAX_EDGE_WEIGHT = 1.5f;
constexpr float MIN_LENGTH_MM = 0.01f;
constexpr float MIN_CIRCUMFERENCE_MM = 1;
constexpr float MAX_CAP_OPENING_MM = 25; /* the perimeter of a boundary that still counts as a point */
constexpr float CIRCUMFERENCE_SIGMA = 0.15f;
/* A branch is a part that the conformal map shrinks to less than this fraction of the tube's scale. */
constexpr float MAX_BRANCH_SCALE_RATIO = 0.1f;
constexpr float MIN_BRANCH_AREA_MM2 = 200;
/* A polyp stays in place, up to a head of 35 mm. The elongation is 1 for a sphere, and 1.6 with a typical stalk. */
constexpr float MAX_POLYP_AREA_MM2 = 4000;
constexpr float MAX_POLYP_ELONGATION = 2.5f;
constexpr int CONFORMAL_ITERATION_COUNT = 5;
constexpr int RIGID_ITERATION_COUNT = 6;

void ctc_flatten_triangle(const CtcHalfEdgeMesh *mesh, guint triangle, CtcVec2 corners[3])
{
    CtcVec3 origin = ctc_half_edge_mesh_get_point(mesh, 3 * triangle);
    CtcVec3 base = ctc_vec3_subtract(ctc_half_edge_mesh_get_point(mesh, 3 * triangle + 1), origin);
    CtcVec3 apex = ctc_vec3_subtract(ctc_half_edge_mesh_get_point(mesh, 3 * triangle + 2), origin);
    float base_mm = ctc_max(ctc_vec3_get_length(base), MIN_LENGTH_MM);
    corners[0] = (CtcVec2){};
    corners[1] = (CtcVec2){base_mm, 0};
    corners[2] = (CtcVec2){ctc_vec3_dot(base, apex) / base_mm,
                           ctc_max(ctc_vec3_get_length(ctc_vec3_cross(base, apex)) / base_mm, MIN_LENGTH_MM)};
}

/* Returns the new shapes of the triangles of @mesh, and writes the cotangent weight of each half-edge to @weights. */
static CtcTriangleShape *measure_triangles(const CtcHalfEdgeMesh *mesh, float *weights)
{
    CtcTriangleShape *shapes = g_new(CtcTriangleShape, mesh->triangle_count);
    CTC_TASK_LOOP(mesh->triangle_count)
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle++) {
        CtcVec2 corners[3];
        ctc_flatten_triangle(mesh, triangle, corners);
        shapes[triangle] = (CtcTriangleShape){corners[1][0], corners[2][0], corners[2][1], 0};
        for (guint k = 0; k < 3; k++) {
            CtcVec2 products = (corners[k] - corners[(k + 2) % 3]) * (corners[(k + 1) % 3] - corners[(k + 2) % 3]);
            weights[3 * triangle + k] = ctc_clamp((products[0] + products[1]) / (4 * ctc_compute_signed_area(corners)),
                                                  MIN_EDGE_WEIGHT, MAX_EDGE_WEIGHT);
        }
    }
    return shapes;
}

/* Returns a boundary half-edge at @pole. A slit of one edge splits no vertex, so all indices stay valid. */
static guint open_pole(CtcHalfEdgeMesh *mesh, guint pole)
{
    guint edge = mesh->first_edges[pole], twin = mesh->twins[edge];
    if (twin == CTC_NO_INDEX)
        return edge;
    guint neighbor = mesh->origins[twin];
    if (mesh->twins[mesh->first_edges[neighbor]] == CTC_NO_INDEX)
        return mesh->first_edges[neighbor];
    ctc_half_edge_mesh_cut_edge(mesh, edge);
    mesh->first_edges[neighbor] = twin;
    return edge;
}

/* Spreads @flux in x evenly over the boundary that contains @first_edge. Returns that boundary's length. */
static float add_boundary_flux(const CtcHalfEdgeMesh *mesh, guint first_edge, float flux, CtcVec2 *residual)
{
    g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(guint));
    float length_mm = 0;
    guint edge = first_edge;
    do {
        guint target = ctc_half_edge_mesh_get_target(mesh, edge);
        length_mm += ctc_vec3_get_distance(ctc_half_edge_mesh_get_point(mesh, edge), mesh->vertices[target].point_mm);
        g_array_append_val(vertices, target);
        edge = mesh->first_edges[target];
    } while (edge != first_edge);
    for (guint i = 0; i < vertices->len; i++)
        residual[g_array_index(vertices, guint, i)][0] += flux / vertices->len;
    return length_mm;
}

/* The seam is a shortest strip of triangles from boundary half-edge @ends[0] to @ends[1]. Its course does not affect
 * the map. */
static int8_t *trace_seam(const CtcHalfEdgeMesh *mesh, const guint ends[2])
{
    g_autofree guint *entry_edges = ctc_create_index_array(mesh->triangle_count);
    g_autofree guint *queue = g_new(guint, mesh->triangle_count);
    entry_edges[queue[0] = ends[0] / 3] = ends[0];
    for (guint next = 0, length = 1; next < length; next++)
        for (guint edge = 3 * queue[next]; edge < 3 * queue[next] + 3; edge++) {
            guint twin = mesh->twins[edge];
            if (twin != CTC_NO_INDEX && entry_edges[twin / 3] == CTC_NO_INDEX)
                entry_edges[queue[length++] = twin / 3] = twin;
        }
    int8_t *crossings = g_new0(int8_t, 3 * (size_t)mesh->triangle_count);
    for (guint exit_edge = ends[1]; exit_edge != CTC_NO_INDEX; exit_edge = mesh->twins[entry_edges[exit_edge / 3]]) {
        crossings[exit_edge]++;
        crossings[entry_edges[exit_edge / 3]]--;
    }
    return crossings;
}

static void measure_circumferences(CtcTubeMap *map, const CtcTriangleShape *shapes)
{
    map->min_x = map->max_x = map->coordinates[0][0];
    for (guint vertex = 0; vertex < map->mesh->vertex_count; vertex++) {
        map->min_x = ctc_min(map->min_x, map->coordinates[vertex][0]);
        map->max_x = ctc_max(map->max_x, map->coordinates[vertex][0]);
    }
    g_clear_pointer(&map->circumferences, ctc_axial_profile_free);
    map->circumferences = ctc_axial_profile_new(map->min_x, map->max_x);
    for (guint triangle = 0; triangle < map->mesh->triangle_count; triangle++) {
        CtcVec2 corners[3];
        ctc_tube_map_get_corners(map, triangle, corners);
        float area = ctc_compute_signed_area(corners),
              area_mm2 = shapes[triangle].base_mm * shapes[triangle].apex_y_mm / 2;
        if (area > FLT_MIN / FLT_EPSILON)
            ctc_axial_profile_add_sample(map->circumferences, corners[0][0],
                                         ctc_make_vec3(sqrtf(area_mm2 / area), 0, 0), area);
    }
    ctc_axial_profile_smooth(map->circumferences, CIRCUMFERENCE_SIGMA);
}

static void set_target_scales(const CtcTubeMap *map, CtcTriangleShape *shapes)
{
    CTC_TASK_LOOP(map->mesh->triangle_count)
    for (guint triangle = 0; triangle < map->mesh->triangle_count; triangle++) {
        float x = map->coordinates[map->mesh->origins[3 * triangle]][0];
        shapes[triangle].scale =
            1 / ctc_max(ctc_axial_profile_interpolate(map->circumferences, x).x, MIN_CIRCUMFERENCE_MM);
    }
}

/* Returns whether @mesh protrudes into the lumen and is compact, unlike a pouch, a catheter or a streak artifact. */
static bool may_be_polyp(const CtcHalfEdgeMesh *mesh)
{
    CtcVec3 centroid_mm = {};
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++)
        centroid_mm = ctc_vec3_add_scaled(centroid_mm, mesh->vertices[vertex].point_mm, 1.0f / mesh->vertex_count);
    float flux = 0, area_mm2 = 0, second_moment = 0;
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle++) {
        CtcVec3 offset = ctc_vec3_subtract(ctc_half_edge_mesh_get_point(mesh, 3 * triangle), centroid_mm);
        CtcVec3 area_vector = ctc_half_edge_mesh_compute_area_vector(mesh, triangle);
        flux += ctc_vec3_dot(offset, area_vector);
        area_mm2 += ctc_vec3_get_length(area_vector);
        second_moment += ctc_vec3_get_length(area_vector) * ctc_vec3_dot(offset, offset);
    }
    float elongation = 4 * (float)G_PI * second_moment / (area_mm2 * area_mm2);
    return flux > 0 && area_mm2 <= MAX_POLYP_AREA_MM2 && elongation <= MAX_POLYP_ELONGATION;
}

static int compare_indices(const void *a, const void *b)
{
    return (*(const guint *)a > *(const guint *)b) - (*(const guint *)a < *(const guint *)b);
}

/* At its true size, a branch would cover the wall around it. It therefore gets a target scale of 0, unless it may be a
 * polyp, which must appear in its place too. */
static void extract_branches(CtcTubeMap *map, CtcTriangleShape *shapes)
{
    const CtcHalfEdgeMesh *mesh = map->mesh;
    g_autofree bool *is_shrunk = g_new(bool, mesh->triangle_count);
    CTC_TASK_LOOP(mesh->triangle_count)
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle++) {
        CtcVec2 corners[3];
        ctc_tube_map_get_corners(map, triangle, corners);
        CtcVec2 base = corners[1] - corners[0];
        float max_length = MAX_BRANCH_SCALE_RATIO * shapes[triangle].scale * shapes[triangle].base_mm;
        is_shrunk[triangle] = base[0] * base[0] + base[1] * base[1] < max_length * max_length;
    }
    map->branches = ctc_half_edge_mesh_extract_components(mesh, is_shrunk, MIN_BRANCH_AREA_MM2);
    for (guint i = map->branches->len; i-- > 0;) {
        const CtcHalfEdgeMesh *branch = map->branches->pdata[i];
        if (2 * branch->triangle_count > mesh->triangle_count) {
            g_ptr_array_remove_index(map->branches, i);
            continue;
        }
        if (may_be_polyp(branch))
            continue;
        for (guint k = 0; k < branch->triangle_count; k++) {
            const guint *source = bsearch(&branch->source_indices[k], mesh->source_indices, mesh->triangle_count,
                                          sizeof(guint), compare_indices);
            shapes[source - mesh->source_indices].scale = 0;
        }
    }
}

CtcTubeMap *ctc_tube_map_new(CtcHalfEdgeMesh *mesh, const guint poles[2])
{
    CtcTubeMap *map = g_new(CtcTubeMap, 1);
    *map = (CtcTubeMap){.mesh = mesh, .coordinates = g_new0(CtcVec2, mesh->vertex_count)};
    g_autofree CtcVec2 *residual = g_new0(CtcVec2, mesh->vertex_count);
    guint ends[2];
    for (int end = 0; end < 2; end++) {
        ends[end] = open_pole(mesh, poles[end]);
        map->is_end_closed[end] = add_boundary_flux(mesh, ends[end], end == 0 ? -1 : 1, residual) <= MAX_CAP_OPENING_MM;
    }
#pragma omp task
    map->seam_crossings = trace_seam(mesh, ends);
    g_autofree float *weights = g_new(float, 3 * (size_t)mesh->triangle_count);
    g_autofree CtcTriangleShape *shapes = measure_triangles(mesh, weights);
#pragma omp task
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle++)
        map->area_mm2 += shapes[triangle].base_mm * shapes[triangle].apex_y_mm / 2;
    g_autofree float *neighbor_weights = nullptr;
    map->hierarchy = ctc_graph_hierarchy_new(ctc_half_edge_mesh_create_graph(mesh, weights, &neighbor_weights));
    g_autoptr(CtcLaplaceSolver) solver = ctc_laplace_solver_new(map->hierarchy, neighbor_weights);
#pragma omp taskwait
#pragma omp task
    map->baselines = ctc_compute_baselines(mesh, map->hierarchy);

    /* While the target scales are 0, the energy is Dirichlet's. A unit flux and a unit period make its map conformal.
     */
    ctc_add_elastic_forces(map, shapes, weights, residual);
    ctc_laplace_solver_correct(solver, residual, map->coordinates, CONFORMAL_ITERATION_COUNT);
    measure_circumferences(map, shapes);
    set_target_scales(map, shapes);
    extract_branches(map, shapes);
    for (int iteration = 0; iteration < RIGID_ITERATION_COUNT; iteration++) {
        memset(residual, 0, mesh->vertex_count * sizeof(CtcVec2));
        ctc_add_elastic_forces(map, shapes, weights, residual);
        ctc_laplace_solver_correct(solver, residual, map->coordinates, 1);
    }
    measure_circumferences(map, shapes);
#pragma omp taskwait
    return map;
}

void ctc_tube_map_free(CtcTubeMap *map)
{
    ctc_graph_hierarchy_free(map->hierarchy);
    g_free(map->baselines);
    g_free(map->coordinates);
    g_free(map->seam_crossings);
    ctc_axial_profile_free(map->circumferences);
    g_ptr_array_unref(map->branches);
    g_free(map);
}
