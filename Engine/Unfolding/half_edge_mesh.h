/* An oriented manifold triangle mesh that can be cut along its edges. Half-edge 3t + k leaves corner k of triangle t.
 */
#pragma once

#include "Engine/Image/graph.h"
#include "Engine/Rendering/triangle_mesh.h"

G_BEGIN_DECLS

constexpr guint CTC_NO_INDEX = G_MAXUINT;

typedef struct {
    guint triangle_count, vertex_count;
    guint *origins;        /* per half-edge: the vertex that it leaves */
    guint *twins;          /* per half-edge: the opposite half-edge, or CTC_NO_INDEX on a boundary */
    guint *source_indices; /* per triangle: its index in the CtcTriangleMesh; ascending */
    guint *first_edges;    /* per vertex: the first half-edge of its fan, which is a boundary half-edge if it has one */
    CtcMeshPoint *vertices; /* a point is repeated for each fan of triangles that meets at it */
} CtcHalfEdgeMesh;

/** Returns a new mesh with the triangles of @source. Where more than two share an edge, the tissue stays connected. */
[[nodiscard]] CtcHalfEdgeMesh *ctc_half_edge_mesh_new(const CtcTriangleMesh *source);
void ctc_half_edge_mesh_free(CtcHalfEdgeMesh *mesh);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcHalfEdgeMesh, ctc_half_edge_mesh_free)

/** Separates the two triangles at half-edge @edge of @mesh. Call ctc_half_edge_mesh_split_vertices() afterwards. */
void ctc_half_edge_mesh_cut_edge(CtcHalfEdgeMesh *mesh, guint edge);

/** Gives each fan of triangles that a cut of @mesh has separated a vertex of its own. */
void ctc_half_edge_mesh_split_vertices(CtcHalfEdgeMesh *mesh);

/**
 * Returns a new array that owns a CtcHalfEdgeMesh for each connected component of @mesh of @min_area_mm2 or more.
 * Unless @is_selected, one element per triangle, is nullptr, only the selected triangles count.
 */
[[nodiscard]] GPtrArray *ctc_half_edge_mesh_extract_components(const CtcHalfEdgeMesh *mesh, const bool *is_selected,
                                                               float min_area_mm2);

/**
 * Returns the new graph of the vertices and edges of @mesh. @neighbor_weights receives a new array with the sum of
 * both half-edges' @edge_weights for each neighbor in the graph.
 */
[[nodiscard]] CtcGraph *ctc_half_edge_mesh_create_graph(const CtcHalfEdgeMesh *mesh, const float *edge_weights,
                                                        float **neighbor_weights);

/** Returns the half-edge that follows @edge in its triangle. */
static inline guint ctc_get_next_edge(guint edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

/** Returns the half-edge that precedes @edge in its triangle. */
static inline guint ctc_get_previous_edge(guint edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

/** Returns the vertex of @mesh at which half-edge @edge ends. */
static inline guint ctc_half_edge_mesh_get_target(const CtcHalfEdgeMesh *mesh, guint edge)
{
    return mesh->origins[ctc_get_next_edge(edge)];
}

/** Returns the half-edge after @edge in the fan around its origin in @mesh, or CTC_NO_INDEX after the last one. */
static inline guint ctc_half_edge_mesh_rotate_edge(const CtcHalfEdgeMesh *mesh, guint edge)
{
    guint next = mesh->twins[ctc_get_previous_edge(edge)];
    return next == mesh->first_edges[mesh->origins[edge]] ? CTC_NO_INDEX : next;
}

/** Returns the position of the origin of half-edge @edge of @mesh. */
static inline CtcVec3 ctc_half_edge_mesh_get_point(const CtcHalfEdgeMesh *mesh, guint edge)
{
    return mesh->vertices[mesh->origins[edge]].point_mm;
}

/** Returns the normal of @triangle of @mesh, toward the lumen, whose length is the triangle's area in mm^2. */
static inline CtcVec3 ctc_half_edge_mesh_compute_area_vector(const CtcHalfEdgeMesh *mesh, guint triangle)
{
    CtcVec3 corner = ctc_half_edge_mesh_get_point(mesh, 3 * triangle);
    CtcVec3 first = ctc_vec3_subtract(ctc_half_edge_mesh_get_point(mesh, 3 * triangle + 1), corner);
    CtcVec3 second = ctc_vec3_subtract(ctc_half_edge_mesh_get_point(mesh, 3 * triangle + 2), corner);
    return ctc_vec3_scale(ctc_vec3_cross(first, second), 0.5f);
}

/** Returns the area of @triangle of @mesh. */
static inline float ctc_half_edge_mesh_compute_area_mm2(const CtcHalfEdgeMesh *mesh, guint triangle)
{
    return ctc_vec3_get_length(ctc_half_edge_mesh_compute_area_vector(mesh, triangle));
}

/** Returns a new array of @count elements that are all CTC_NO_INDEX. Free it with g_free(). */
[[nodiscard]] guint *ctc_create_index_array(size_t count);

/** Returns a new array with the indices of the @count @keys, each under @key_count, in stable ascending order, and one
 * spare element. */
[[nodiscard]] guint *ctc_sort_indices(const guint *keys, guint count, guint key_count);

G_END_DECLS
