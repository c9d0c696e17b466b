#include "Engine/Unfolding/tube_ends.h"

constexpr int TANGENT_SAMPLE_COUNT = 5;
/* In samples. Another loop, such as the sigmoid behind the cecum, can be nearer than the end itself. */
constexpr int MAX_POLE_LABEL_OFFSET = 25;

static const CtcCenterlineSample *get_sample(const CtcStoredCenterline *centerline, int index)
{
    return &g_array_index(centerline->samples, CtcCenterlineSample, index);
}

/* Returns the vertex nearest to @point_mm among the triangles whose @labels are near @index. */
static guint find_nearest_vertex(const CtcHalfEdgeMesh *mesh, const guint *labels, int index, CtcVec3 point_mm)
{
    guint nearest = 0;
    float min_distance_mm = INFINITY;
    for (guint vertex = 0; vertex < mesh->vertex_count; vertex++) {
        int label = (int)labels[mesh->source_indices[mesh->first_edges[vertex] / 3]];
        float distance_mm = ctc_vec3_get_distance(mesh->vertices[vertex].point_mm, point_mm);
        if (distance_mm < min_distance_mm && ABS(label - index) <= MAX_POLE_LABEL_OFFSET) {
            min_distance_mm = distance_mm;
            nearest = vertex;
        }
    }
    return nearest;
}

/* Sets the elements of @depths, which are CTC_NO_INDEX, to the number of edges from vertex @start, or from its whole
 * boundary if it is on one, up to @max_depth. Returns the farthest of those vertices. */
static guint measure_depths(const CtcHalfEdgeMesh *mesh, guint start, guint max_depth, guint *depths)
{
    g_autofree guint *queue = ctc_create_index_array(mesh->vertex_count);
    guint length = 0, vertex = start;
    do {
        depths[queue[length++] = vertex] = 0;
        if (mesh->twins[mesh->first_edges[vertex]] == CTC_NO_INDEX)
            vertex = ctc_half_edge_mesh_get_target(mesh, mesh->first_edges[vertex]);
    } while (depths[vertex] == CTC_NO_INDEX);
    for (guint next = 0; next < length && depths[queue[next]] < max_depth; next++)
        for (guint e = mesh->first_edges[queue[next]]; e != CTC_NO_INDEX; e = ctc_half_edge_mesh_rotate_edge(mesh, e)) {
            guint target = ctc_half_edge_mesh_get_target(mesh, e);
            if (depths[target] == CTC_NO_INDEX)
                depths[queue[length++] = target] = depths[queue[next]] + 1;
        }
    return queue[length - 1];
}

static guint find_farthest_vertex(const CtcHalfEdgeMesh *mesh, guint start)
{
    g_autofree guint *depths = ctc_create_index_array(mesh->vertex_count);
    return measure_depths(mesh, start, G_MAXUINT, depths);
}

/* Returns whether vertex @other is at or next to vertex @start, or to its boundary if it is on one. */
static bool are_coincident(const CtcHalfEdgeMesh *mesh, guint start, guint other)
{
    g_autofree guint *depths = ctc_create_index_array(mesh->vertex_count);
    measure_depths(mesh, start, 2, depths);
    return depths[other] != CTC_NO_INDEX;
}

/* Returns the vertex nearest to where the centerline, continued from sample @index away from @inner_index, leaves the
 * lumen. */
static guint find_pole(const CtcHalfEdgeMesh *mesh, const guint *labels, const CtcStoredCenterline *centerline,
                       int index, int inner_index)
{
    const CtcCenterlineSample *sample = get_sample(centerline, index);
    inner_index = CLAMP(inner_index, index - TANGENT_SAMPLE_COUNT, index + TANGENT_SAMPLE_COUNT);
    CtcVec3 tangent =
        ctc_vec3_normalize(ctc_vec3_subtract(sample->point_mm, get_sample(centerline, inner_index)->point_mm));
    return find_nearest_vertex(mesh, labels, index,
                               ctc_vec3_add_scaled(sample->point_mm, tangent, (float)sample->radius_mm));
}

/* Returns a vertex on the boundary of @mesh that has the most edges, or CTC_NO_INDEX if @mesh is closed. */
static guint find_longest_boundary(const CtcHalfEdgeMesh *mesh)
{
    g_autofree bool *is_visited = g_new0(bool, mesh->vertex_count);
    guint longest = CTC_NO_INDEX, max_length = 0;
    for (guint start = 0; start < mesh->vertex_count; start++) {
        guint length = 0;
        for (guint vertex = start; !is_visited[vertex] && mesh->twins[mesh->first_edges[vertex]] == CTC_NO_INDEX;
             vertex = ctc_half_edge_mesh_get_target(mesh, mesh->first_edges[vertex]), length++)
            is_visited[vertex] = true;
        if (length > max_length) {
            max_length = length;
            longest = start;
        }
    }
    return longest;
}

CtcTube ctc_create_side_tube(CtcHalfEdgeMesh *mesh)
{
    guint start = find_longest_boundary(mesh);
    if (start == CTC_NO_INDEX)
        start = find_farthest_vertex(mesh, 0);
    return (CtcTube){mesh, -1, -1, {start, find_farthest_vertex(mesh, start)}};
}

static void find_poles(CtcTube *tube, const guint *labels, const CtcStoredCenterline *centerline)
{
    tube->poles[0] = find_pole(tube->mesh, labels, centerline, tube->first_index, tube->last_index);
    tube->poles[1] = find_pole(tube->mesh, labels, centerline, tube->last_index, tube->first_index);
    if (are_coincident(tube->mesh, tube->poles[0], tube->poles[1]))
        tube->poles[1] = find_farthest_vertex(tube->mesh, tube->poles[0]);
}

/* A component beside a larger one, such as floating stool, has labels but is no stretch of the colon. */
static bool is_beside_larger_tube(const CtcTube *tube, const GArray *tubes)
{
    int middle_index = (tube->first_index + tube->last_index) / 2;
    for (guint i = 0; i < tubes->len; i++) {
        const CtcTube *other = &g_array_index(tubes, CtcTube, i);
        if (other->mesh->triangle_count > tube->mesh->triangle_count && other->first_index <= middle_index &&
            middle_index <= other->last_index)
            return true;
    }
    return false;
}

static int compare_tubes(const void *a, const void *b)
{
    guint first = ((const CtcTube *)a)->first_index, second = ((const CtcTube *)b)->first_index;
    return (first > second) - (first < second);
}

GArray *ctc_locate_tubes(const GPtrArray *components, const guint *labels, const CtcStoredCenterline *centerline)
{
    GArray *tubes = g_array_new(false, false, sizeof(CtcTube));
    for (guint component = 0; component < components->len; component++) {
        CtcHalfEdgeMesh *mesh = components->pdata[component];
        int first_label = (int)labels[mesh->source_indices[0]];
        CtcTube tube = {.mesh = mesh, .first_index = first_label, .last_index = first_label};
        for (guint triangle = 0; triangle < mesh->triangle_count; triangle++) {
            tube.first_index = MIN(tube.first_index, (int)labels[mesh->source_indices[triangle]]);
            tube.last_index = MAX(tube.last_index, (int)labels[mesh->source_indices[triangle]]);
        }
        g_array_append_val(tubes, tube);
    }
    for (guint i = 0; i < tubes->len; i++) {
        CtcTube *tube = &g_array_index(tubes, CtcTube, i);
        if (tube->first_index == tube->last_index || is_beside_larger_tube(tube, tubes))
            *tube = ctc_create_side_tube(tube->mesh);
        else
            find_poles(tube, labels, centerline);
    }
    g_array_sort(tubes, compare_tubes);
    return tubes;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

GArray *ctc_tube_map_centerline(const CtcTube *tube, const CtcTubeMap *map, const guint *labels)
{
    int count = tube->first_index >= 0 ? tube->last_index - tube->first_index + 1 : 0;
    GArray *positions = g_array_set_size(g_array_new(false, true, sizeof(float)), count);
    if (count == 0)
        return positions;
    float *means = &g_array_index(positions, float, 0);
    g_autofree guint *triangle_counts = g_new0(guint, count);
    for (guint triangle = 0; triangle < map->mesh->triangle_count; triangle++) {
        guint i = labels[map->mesh->source_indices[triangle]] - tube->first_index;
        means[i] += (map->coordinates[map->mesh->origins[3 * triangle]][0] - means[i]) / ++triangle_counts[i];
    }
    for (int i = 1, previous = 0; i < count; i++) {
        if (triangle_counts[i] == 0)
            continue;
        for (int k = previous + 1; k < i; k++)
            means[k] = ctc_interpolate_linear(means[previous], means[i], (float)(k - previous) / (i - previous));
        previous = i;
    }
    g_array_sort(positions, compare_floats);
    return positions;
}
