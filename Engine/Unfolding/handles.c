/* A tree-cotree decomposition (Eppstein 2003) leaves two edges for each handle. They get pseudo-random labels, and the
 * cotree's edges get those that make the XOR around every triangle 0. The XOR along a loop is then its homology class:
 * 0 if the loop separates the surface. A breadth-first search from each leftover edge finds a short loop that does not.
 */
#include "Engine/Unfolding/handles.h"

constexpr guint FLATNESS_LEVEL_COUNT = 16;
/* Each round doubles the radius, so that a hole between two loops of colon is cut before the colon itself. */
constexpr guint FIRST_SEARCH_RADIUS = 24;
constexpr int MAX_ROUND_COUNT = 8;

typedef struct {
    guint homology_class;
    GArray *edges;
} Loop;

typedef struct {
    guint search_id, parent_edge, depth, potential;
} Visit;

typedef struct {
    const CtcHalfEdgeMesh *mesh;
    guint *labels; /* per half-edge */
    Visit *visits; /* per vertex */
    guint *queue;
    guint search_id, max_depth;
} Search;

static guint find_root(guint *parents, guint element)
{
    while (parents[element] != CTC_NO_INDEX) {
        guint parent = parents[element];
        if (parents[parent] == CTC_NO_INDEX)
            return parent;
        element = parents[element] = parents[parent];
    }
    return element;
}

/* Returns false if @a and @b were in the same set already. */
static bool merge_sets(guint *parents, guint a, guint b)
{
    a = find_root(parents, a);
    b = find_root(parents, b);
    if (a != b)
        parents[MAX(a, b)] = MIN(a, b);
    return a != b;
}

/* Returns a new array with the flatness level of each vertex, from the largest difference to a neighbor's normal. */
static uint8_t *compute_flatness_levels(const CtcHalfEdgeMesh *mesh)
{
    g_autofree float *squared_differences = g_new0(float, mesh->vertex_count);
    for (guint edge = 0; edge < 3 * mesh->triangle_count; edge += 3)
        for (guint k = 0; k < 3; k++) {
            guint origin = mesh->origins[edge + k], target = mesh->origins[edge + (k + 1) % 3];
            CtcVec3 difference = ctc_vec3_subtract(mesh->vertices[origin].normal, mesh->vertices[target].normal);
            squared_differences[origin] = ctc_max(squared_differences[origin], ctc_vec3_dot(difference, difference));
        }
    uint8_t *levels = g_new(uint8_t, mesh->vertex_count);
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++)
        levels[vertex] = (uint8_t)ctc_clamp((1 - sqrtf(squared_differences[vertex]) / 2) * FLATNESS_LEVEL_COUNT, 0,
                                            FLATNESS_LEVEL_COUNT - 1);
    return levels;
}

/* Returns one half-edge of each inner edge, from the most to the least curved, and then CTC_NO_INDEX. The rim of a hole
 * through a fold comes early, so that the edge that closes it is a leftover edge. */
static guint *sort_edges_by_flatness(const CtcHalfEdgeMesh *mesh)
{
    guint edge_count = 3 * mesh->triangle_count, count = 0;
    g_autofree uint8_t *vertex_levels = compute_flatness_levels(mesh);
    g_autofree guint *edges = g_new(guint, edge_count / 2 + 1), *levels = g_new(guint, edge_count / 2 + 1);
    for (guint edge = 0; edge < edge_count; edge += 3)
        for (guint k = 0; k < 3; k++) {
            edges[count] = edge + k;
            levels[count] =
                MAX(vertex_levels[mesh->origins[edge + k]], vertex_levels[mesh->origins[edge + (k + 1) % 3]]);
            count += mesh->twins[edge + k] < edge + k;
        }
    guint *order = ctc_sort_indices(levels, count, FLATNESS_LEVEL_COUNT);
    for (guint i = 0; i < count; i++)
        order[i] = edges[order[i]];
    order[count] = CTC_NO_INDEX;
    return order;
}

/* Sets bit k of an element of @cotree_masks if half-edge k of that triangle is in the cotree. Returns the leftover
 * edges. Boundaries count as filled, so a loop around one separates. */
static GArray *decompose_edges(const CtcHalfEdgeMesh *mesh, const guint *order, uint8_t *cotree_masks)
{
    guint edge_count = 3 * mesh->triangle_count, other_count = 0;
    g_autofree guint *vertex_sets = ctc_create_index_array(mesh->vertex_count);
    g_autofree guint *triangle_sets = ctc_create_index_array(mesh->triangle_count);
    g_autofree guint *other_edges = g_new(guint, edge_count / 2 + 1);
    for (guint edge = 0; edge < edge_count; edge++)
        if (mesh->twins[edge] == CTC_NO_INDEX)
            merge_sets(vertex_sets, mesh->origins[edge], ctc_half_edge_mesh_get_target(mesh, edge));
    for (guint i = 0; order[i] != CTC_NO_INDEX; i++)
        if (mesh->twins[order[i]] != CTC_NO_INDEX &&
            !merge_sets(vertex_sets, mesh->origins[order[i]], ctc_half_edge_mesh_get_target(mesh, order[i])))
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): the order has each inner edge once.
            other_edges[other_count++] = order[i];
    GArray *leftover_edges = g_array_new(false, false, sizeof(guint));
    while (other_count > 0) {
        guint edge = other_edges[--other_count], twin = mesh->twins[edge];
        if (merge_sets(triangle_sets, edge / 3, twin / 3)) {
            cotree_masks[edge / 3] |= 1 << edge % 3;
            cotree_masks[twin / 3] |= 1 << twin % 3;
        } else {
            g_array_append_val(leftover_edges, edge);
        }
    }
    return leftover_edges;
}

/* Labels the cotree from its leaves inward, which clears @cotree_masks. */
static guint *compute_labels(const CtcHalfEdgeMesh *mesh, const GArray *leftover_edges, uint8_t *cotree_masks)
{
    guint *labels = g_new0(guint, 3 * (size_t)mesh->triangle_count);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < leftover_edges->len; i++) {
        guint edge = g_array_index(leftover_edges, guint, i);
        labels[edge] = labels[mesh->twins[edge]] = g_rand_int(random);
    }
    for (guint start = 0; start < mesh->triangle_count; start++)
        for (guint leaf = start; __builtin_popcount(cotree_masks[leaf]) == 1;) {
            guint edge = 3 * leaf + __builtin_ctz(cotree_masks[leaf]), twin = mesh->twins[edge];
            labels[edge] = labels[twin] = labels[ctc_get_next_edge(edge)] ^ labels[ctc_get_previous_edge(edge)];
            cotree_masks[leaf] = 0;
            leaf = twin / 3;
            cotree_masks[leaf] &= ~(1 << twin % 3);
        }
    return labels;
}

/* Returns @closing_edge and the paths from its ends to their common ancestor in the search tree. */
static GArray *trace_loop(const Search *search, guint closing_edge)
{
    GArray *edges = g_array_new(false, false, sizeof(guint));
    g_array_append_val(edges, closing_edge);
    guint ends[2] = {search->mesh->origins[closing_edge], ctc_half_edge_mesh_get_target(search->mesh, closing_edge)};
    while (ends[0] != ends[1]) {
        guint *deeper = &ends[search->visits[ends[1]].depth > search->visits[ends[0]].depth];
        g_array_append_val(edges, search->visits[*deeper].parent_edge);
        *deeper = search->mesh->origins[search->visits[*deeper].parent_edge];
    }
    return edges;
}

/* Appends to @loops the nonseparating loop nearest to vertex @start, if there is one within the maximum depth. */
static void find_loop(Search *search, guint start, GArray *loops)
{
    const CtcHalfEdgeMesh *mesh = search->mesh;
    search->visits[search->queue[0] = start] = (Visit){.search_id = ++search->search_id};
    for (guint next = 0, length = 1; next < length; next++) {
        guint vertex = search->queue[next];
        Visit visit = search->visits[vertex];
        if (visit.depth > search->max_depth)
            return;
        for (guint e = mesh->first_edges[vertex]; e != CTC_NO_INDEX; e = ctc_half_edge_mesh_rotate_edge(mesh, e)) {
            guint target = ctc_half_edge_mesh_get_target(mesh, e), potential = visit.potential ^ search->labels[e];
            if (search->visits[target].search_id != search->search_id) {
                search->visits[search->queue[length++] = target] =
                    (Visit){search->search_id, e, visit.depth + 1, potential};
            } else if (search->visits[target].potential != potential) {
                Loop loop = {search->visits[target].potential ^ potential, trace_loop(search, e)};
                g_array_append_val(loops, loop);
                return;
            }
        }
    }
}

static int compare_loop_lengths(const void *a, const void *b)
{
    return (int)((const Loop *)a)->edges->len - (int)((const Loop *)b)->edges->len;
}

static bool touches_cut(const CtcHalfEdgeMesh *mesh, const GArray *edges, const bool *is_on_cut)
{
    for (guint i = 0; i < edges->len; i++) {
        guint edge = g_array_index(edges, guint, i);
        if (is_on_cut[mesh->origins[edge]] || is_on_cut[ctc_half_edge_mesh_get_target(mesh, edge)])
            return true;
    }
    return false;
}

/* Cuts the disjoint @loops of different classes, shortest first, and frees their edges. Returns how many it cut. */
static guint cut_loops(CtcHalfEdgeMesh *mesh, GArray *loops)
{
    g_autoptr(GHashTable) cut_classes = g_hash_table_new(nullptr, nullptr);
    g_autofree bool *is_on_cut = g_new0(bool, mesh->vertex_count);
    g_array_sort(loops, compare_loop_lengths);
    for (guint i = 0; i < loops->len; i++) {
        const Loop *loop = &g_array_index(loops, Loop, i);
        g_autoptr(GArray) edges = loop->edges;
        if (touches_cut(mesh, edges, is_on_cut) ||
            !g_hash_table_add(cut_classes, GUINT_TO_POINTER(loop->homology_class)))
            continue;
        for (guint k = 0; k < edges->len; k++) {
            guint edge = g_array_index(edges, guint, k);
            is_on_cut[mesh->origins[edge]] = is_on_cut[ctc_half_edge_mesh_get_target(mesh, edge)] = true;
            ctc_half_edge_mesh_cut_edge(mesh, edge);
        }
    }
    ctc_half_edge_mesh_split_vertices(mesh);
    return g_hash_table_size(cut_classes);
}

guint ctc_half_edge_mesh_cut_handles(CtcHalfEdgeMesh *mesh)
{
    g_autofree guint *order = sort_edges_by_flatness(mesh);
    guint total_cut_count = 0;
    for (int round = 0; round < MAX_ROUND_COUNT; round++) {
        g_autofree uint8_t *cotree_masks = g_new0(uint8_t, mesh->triangle_count);
        g_autoptr(GArray) leftover_edges = decompose_edges(mesh, order, cotree_masks);
        if (leftover_edges->len == 0)
            break;
        g_autofree guint *labels = compute_labels(mesh, leftover_edges, cotree_masks);
        g_autofree guint *queue = g_new(guint, mesh->vertex_count);
        g_autofree Visit *visits = g_new0(Visit, mesh->vertex_count);
        Search search = {mesh, labels, visits, queue, .max_depth = FIRST_SEARCH_RADIUS << round};
        g_autoptr(GArray) loops = g_array_new(false, false, sizeof(Loop));
        for (guint i = 0; i < leftover_edges->len; i++)
            find_loop(&search, mesh->origins[g_array_index(leftover_edges, guint, i)], loops);
        guint cut_count = cut_loops(mesh, loops);
        total_cut_count += cut_count;
        if (2 * cut_count >= leftover_edges->len)
            break;
    }
    return total_cut_count;
}
