#include "Engine/Unfolding/half_edge_mesh.h"

#include <string.h>

#include "Engine/Unfolding/tasks.h"

guint *ctc_create_index_array(size_t count)
{
    return memset(g_new(guint, count + 1), UINT8_MAX, (count + 1) * sizeof(guint));
}

/* As ctc_sort_indices(). @offsets has @key_count + 1 elements, and receives the end of each key's indices. */
static guint *sort_indices(const guint *keys, guint count, guint key_count, guint *offsets)
{
    memset(offsets, 0, (key_count + 1) * sizeof(guint));
    for (guint i = 0; i < count; i++)
        offsets[keys[i] + 1]++;
    for (guint key = 0; key < key_count; key++)
        offsets[key + 1] += offsets[key];
    guint *order = g_new(guint, count + 1);
    for (guint i = 0; i < count; i++)
        order[offsets[keys[i]]++] = i;
    return order;
}

guint *ctc_sort_indices(const guint *keys, guint count, guint key_count)
{
    g_autofree guint *offsets = g_new(guint, key_count + 1);
    return sort_indices(keys, count, key_count, offsets);
}

static CtcHalfEdgeMesh *allocate_mesh(guint triangle_count)
{
    CtcHalfEdgeMesh *mesh = g_new(CtcHalfEdgeMesh, 1);
    *mesh = (CtcHalfEdgeMesh){.triangle_count = triangle_count,
                              .origins = g_new(guint, 3 * (size_t)triangle_count),
                              .twins = g_new(guint, 3 * (size_t)triangle_count),
                              .source_indices = g_new(guint, triangle_count)};
    return mesh;
}

void ctc_half_edge_mesh_free(CtcHalfEdgeMesh *mesh)
{
    g_free(mesh->origins);
    g_free(mesh->twins);
    g_free(mesh->source_indices);
    g_free(mesh->first_edges);
    g_free(mesh->vertices);
    g_free(mesh);
}

/* Gives each fan that starts at one of @first_edges a copy of its vertex. */
static void duplicate_vertices(CtcHalfEdgeMesh *mesh, const GArray *first_edges)
{
    mesh->vertices = g_renew(CtcMeshPoint, mesh->vertices, mesh->vertex_count + first_edges->len);
    mesh->first_edges = g_renew(guint, mesh->first_edges, mesh->vertex_count + first_edges->len);
    for (guint i = 0; i < first_edges->len; i++) {
        guint first = g_array_index(first_edges, guint, i), vertex = mesh->vertex_count++;
        mesh->vertices[vertex] = mesh->vertices[mesh->origins[first]];
        mesh->first_edges[vertex] = first;
        for (guint e = first; e != CTC_NO_INDEX; e = ctc_half_edge_mesh_rotate_edge(mesh, e))
            mesh->origins[e] = vertex;
    }
}

/* Each fan that a cut has opened starts at a boundary half-edge, and one of them keeps the vertex. */
void ctc_half_edge_mesh_split_vertices(CtcHalfEdgeMesh *mesh)
{
    g_autoptr(GArray) other_fans = g_array_new(false, false, sizeof(guint));
    for (guint edge = 0; edge < 3 * mesh->triangle_count; edge++) {
        if (mesh->twins[edge] != CTC_NO_INDEX)
            continue;
        guint *first_edge = &mesh->first_edges[mesh->origins[edge]];
        if (mesh->twins[*first_edge] != CTC_NO_INDEX)
            *first_edge = edge;
        else if (*first_edge != edge)
            g_array_append_vals(other_fans, &(guint){edge}, 1);
    }
    duplicate_vertices(mesh, other_fans);
}

/* Splits the vertices at which a closed fan meets another fan. Call it after ctc_half_edge_mesh_split_vertices(). */
static void split_closed_fans(CtcHalfEdgeMesh *mesh)
{
    g_autofree bool *is_in_fan = g_new0(bool, 3 * (size_t)mesh->triangle_count);
    CTC_TASK_LOOP(mesh->vertex_count)
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++)
        for (guint e = mesh->first_edges[vertex]; e != CTC_NO_INDEX; e = ctc_half_edge_mesh_rotate_edge(mesh, e))
            is_in_fan[e] = true;
    g_autoptr(GArray) other_fans = g_array_new(false, false, sizeof(guint));
    for (guint edge = 0; edge < 3 * mesh->triangle_count; edge++) {
        if (!is_in_fan[edge])
            g_array_append_vals(other_fans, &(guint){edge}, 1);
        for (guint e = edge; !is_in_fan[e]; e = mesh->twins[ctc_get_previous_edge(e)])
            is_in_fan[e] = true;
    }
    duplicate_vertices(mesh, other_fans);
}

void ctc_half_edge_mesh_cut_edge(CtcHalfEdgeMesh *mesh, guint edge)
{
    if (mesh->twins[edge] != CTC_NO_INDEX)
        mesh->twins[mesh->twins[edge]] = CTC_NO_INDEX;
    mesh->twins[edge] = CTC_NO_INDEX;
}

/* Returns how far the triangle of half-edge @other rises from the plane of that of @edge into the lumen. */
static float compute_concavity(const CtcHalfEdgeMesh *mesh, guint edge, guint other)
{
    CtcVec3 apex = ctc_half_edge_mesh_get_point(mesh, ctc_get_previous_edge(other));
    return ctc_vec3_dot(ctc_vec3_subtract(apex, ctc_half_edge_mesh_get_point(mesh, edge)),
                        ctc_half_edge_mesh_compute_area_vector(mesh, edge / 3));
}

/* Sets the twin of each of the @count @edges that leave one vertex to the opposite half-edge that it prefers. Each
 * half-edge that arrives at the vertex precedes one of them. */
static void choose_twins(const CtcHalfEdgeMesh *mesh, const guint *edges, guint count, guint *sources)
{
    for (guint k = 0; k < count; k++)
        sources[k] = mesh->origins[ctc_get_previous_edge(edges[k])];
    for (guint i = 0; i < count; i++) {
        guint target = ctc_half_edge_mesh_get_target(mesh, edges[i]), match_count = 0, match = 0;
        for (guint k = 0; k < count; k++) {
            match_count += sources[k] == target;
            match += k * (sources[k] == target);
        }
        guint twin = match_count == 1 ? ctc_get_previous_edge(edges[match]) : CTC_NO_INDEX;
        for (guint k = match_count > 1 ? count : 0; k-- > 0;) {
            guint other = ctc_get_previous_edge(edges[k]);
            if (sources[k] == target && (twin == CTC_NO_INDEX || compute_concavity(mesh, edges[i], other) >
                                                                     compute_concavity(mesh, edges[i], twin)))
                twin = other;
        }
        mesh->twins[edges[i]] = twin;
    }
}

/* Sets the twins, and the first edge of each vertex to one of those that leave it. */
static void find_twins(CtcHalfEdgeMesh *mesh)
{
    guint edge_count = 3 * mesh->triangle_count;
    g_autofree guint *ends = g_new(guint, mesh->vertex_count + 1);
    g_autofree guint *edges = sort_indices(mesh->origins, edge_count, mesh->vertex_count, ends);
    mesh->first_edges = g_new(guint, mesh->vertex_count);
#pragma omp taskloop grainsize(1)
    for (guint start = 0; start < mesh->vertex_count; start += CTC_MIN_PARALLEL_COUNT) {
        g_autoptr(GArray) sources = g_array_new(false, false, sizeof(guint));
        for (guint vertex = start; vertex < MIN(start + CTC_MIN_PARALLEL_COUNT, mesh->vertex_count); vertex++) {
            guint first = vertex > 0 ? ends[vertex - 1] : 0, count = ends[vertex] - first;
            if (count > sources->len)
                g_array_set_size(sources, count);
            choose_twins(mesh, &edges[first], count, (guint *)sources->data);
            mesh->first_edges[vertex] = count > 0 ? edges[first] : CTC_NO_INDEX;
        }
    }
    for (guint edge = 0; edge < edge_count; edge++)
        if (mesh->twins[edge] != CTC_NO_INDEX && mesh->twins[mesh->twins[edge]] != edge)
            mesh->twins[edge] = CTC_NO_INDEX;
}

CtcHalfEdgeMesh *ctc_half_edge_mesh_new(const CtcTriangleMesh *source)
{
    CtcHalfEdgeMesh *mesh = allocate_mesh(source->triangles->len);
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle++) {
        mesh->source_indices[triangle] = triangle;
        for (int corner = 0; corner < 3; corner++)
            mesh->origins[3 * triangle + corner] =
                g_array_index(source->triangles, CtcMeshTriangle, triangle).points[corner];
    }
    mesh->vertex_count = source->points->len;
    mesh->vertices = g_memdup2(source->points->data, mesh->vertex_count * sizeof(CtcMeshPoint));
    find_twins(mesh);
    ctc_half_edge_mesh_split_vertices(mesh);
    split_closed_fans(mesh);
    return mesh;
}

/* Sets the element of @labels of each triangle that is connected to @seed to @label. Returns whether their area is at
 * least @min_area_mm2. */
static bool fill_component(const CtcHalfEdgeMesh *mesh, guint seed, guint label, float min_area_mm2, guint *labels,
                           guint *stack)
{
    float area_mm2 = 0;
    labels[stack[0] = seed] = label;
    for (guint length = 1; length > 0;) {
        guint triangle = stack[--length];
        if (area_mm2 < min_area_mm2)
            area_mm2 += ctc_half_edge_mesh_compute_area_mm2(mesh, triangle);
        for (guint edge = 3 * triangle; edge < 3 * triangle + 3; edge++)
            if (mesh->twins[edge] != CTC_NO_INDEX && labels[mesh->twins[edge] / 3] == CTC_NO_INDEX)
                // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): each triangle is pushed at most once.
                labels[stack[length++] = mesh->twins[edge] / 3] = label;
    }
    return area_mm2 >= min_area_mm2;
}

/* Gives @copy, whose origins are vertices of @mesh, vertices of its own. The elements of @new_indices, one per vertex
 * of @mesh, are CTC_NO_INDEX before and after. */
static void copy_vertices(CtcHalfEdgeMesh *copy, const CtcHalfEdgeMesh *mesh, guint *new_indices)
{
    guint max_count = MIN(3 * copy->triangle_count, mesh->vertex_count) + 1, count = 0;
    g_autofree guint *old_indices = g_new(guint, max_count);
    guint *first_edges = copy->first_edges = g_new(guint, max_count);
    /* Without a branch, which would be mispredicted for every vertex. */
    for (guint edge = 0; edge < 3 * copy->triangle_count; edge++) {
        guint vertex = old_indices[count] = copy->origins[edge];
        first_edges[count] = edge;
        guint index = copy->origins[edge] = new_indices[vertex] = MIN(new_indices[vertex], count);
        count += index == count;
    }
    copy->vertex_count = count;
    copy->vertices = g_new(CtcMeshPoint, count);
    for (guint vertex = 0; vertex < count; vertex++) {
        copy->vertices[vertex] = mesh->vertices[old_indices[vertex]];
        new_indices[old_indices[vertex]] = CTC_NO_INDEX;
    }
    ctc_half_edge_mesh_split_vertices(copy);
}

/* Returns a copy of the component with the @count @triangles, but without vertices. @new_indices is scratch memory, one
 * element per triangle. */
static CtcHalfEdgeMesh *copy_triangles(const CtcHalfEdgeMesh *mesh, const guint *labels, const guint *triangles,
                                       guint count, guint *new_indices)
{
    CtcHalfEdgeMesh *copy = allocate_mesh(count);
    for (guint i = 0; i < count; i++) {
        new_indices[triangles[i]] = i;
        copy->source_indices[i] = mesh->source_indices[triangles[i]];
    }
    CTC_TASK_LOOP(count)
    for (guint i = 0; i < count; i++)
        for (guint corner = 0; corner < 3; corner++) {
            guint old_edge = 3 * triangles[i] + corner, twin = mesh->twins[old_edge];
            copy->origins[3 * i + corner] = mesh->origins[old_edge];
            bool is_interior = twin != CTC_NO_INDEX && labels[twin / 3] == labels[triangles[0]];
            copy->twins[3 * i + corner] = is_interior ? 3 * new_indices[twin / 3] + twin % 3 : CTC_NO_INDEX;
        }
    return copy;
}

GPtrArray *ctc_half_edge_mesh_extract_components(const CtcHalfEdgeMesh *mesh, const bool *is_selected,
                                                 float min_area_mm2)
{
    guint count = mesh->triangle_count;
    g_autofree guint *labels = ctc_create_index_array(count), *scratch = g_new(guint, count + 1);
    g_autofree guint *new_vertex_indices = ctc_create_index_array(mesh->vertex_count);
    /* By label. Label 0 is that of the triangles that are not selected. */
    g_autoptr(GArray) is_large = g_array_set_size(g_array_new(false, true, sizeof(bool)), 1);
    for (guint triangle = 0; is_selected != nullptr && triangle < count; triangle++)
        if (!is_selected[triangle])
            labels[triangle] = 0;
    for (guint triangle = 0; triangle < count; triangle++)
        if (labels[triangle] == CTC_NO_INDEX) {
            bool has_min_area = fill_component(mesh, triangle, is_large->len, min_area_mm2, labels, scratch);
            g_array_append_val(is_large, has_min_area);
        }
    g_autofree guint *ends = g_new(guint, is_large->len + 1), *order = sort_indices(labels, count, is_large->len, ends);
    GPtrArray *components = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_half_edge_mesh_free);
    for (guint label = 1; label < is_large->len; label++) {
        if (!g_array_index(is_large, bool, label))
            continue;
        guint first = ends[label - 1];
        CtcHalfEdgeMesh *component = copy_triangles(mesh, labels, order + first, ends[label] - first, scratch);
        copy_vertices(component, mesh, new_vertex_indices);
        g_ptr_array_add(components, component);
    }
    return components;
}

CtcGraph *ctc_half_edge_mesh_create_graph(const CtcHalfEdgeMesh *mesh, const float *edge_weights,
                                          float **neighbor_weights)
{
    size_t max_count = 3 * (size_t)mesh->triangle_count + mesh->vertex_count;
    CtcGraph *graph = ctc_graph_new(mesh->vertex_count, max_count);
    float *weights = *neighbor_weights = g_new(float, max_count);
    for (guint vertex = 0, count = 0; vertex < mesh->vertex_count; vertex++) {
        for (guint e = mesh->first_edges[vertex]; e != CTC_NO_INDEX; e = ctc_half_edge_mesh_rotate_edge(mesh, e)) {
            guint twin = mesh->twins[e], incoming = ctc_get_previous_edge(e);
            weights[count] = edge_weights[e] + (twin != CTC_NO_INDEX ? edge_weights[twin] : 0);
            graph->neighbors[count++] = ctc_half_edge_mesh_get_target(mesh, e);
            if (mesh->twins[incoming] != CTC_NO_INDEX)
                continue;
            weights[count] = edge_weights[incoming];
            graph->neighbors[count++] = mesh->origins[incoming];
        }
        graph->offsets[vertex + 1] = count;
    }
    return graph;
}
