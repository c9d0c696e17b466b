/* Wall that is near an inscribed sphere and faces it is labeled directly. The labels then spread along the wall, and
 * so never through it. */
#include "Engine/Unfolding/centerline_labels.h"

/* Seeds are about 4 mm apart. */
constexpr guint SEED_STRIDE = 47;
constexpr float MAX_SEED_DISTANCE_MM = 5;
/* Successive seeds lie in one block of the mesh, which is about this large. */
constexpr float NEIGHBORHOOD_RADIUS_MM = 30;
constexpr float MIN_SEED_COSINE = 0.5f;
/* More than the way around the fold in the tightest flexure. */
constexpr float MAX_NEIGHBOR_DISTANCE_MM = 150;

/* The centerline's spheres that may be near the seeds around a point. */
typedef struct {
    const CtcSphere *spheres;
    int sphere_count;
    CtcVec3 center_mm;
    int *indices, index_count;
} Neighborhood;

static CtcSphere get_sphere(const void *data, int index)
{
    const Neighborhood *neighborhood = data;
    return neighborhood->spheres[neighborhood->indices[index]];
}

static void move_neighborhood(Neighborhood *neighborhood, CtcVec3 center_mm)
{
    neighborhood->center_mm = center_mm;
    neighborhood->index_count = 0;
    for (int i = 0; i < neighborhood->sphere_count; i++)
        if (ctc_vec3_get_distance(neighborhood->spheres[i].center_mm, center_mm) - neighborhood->spheres[i].radius_mm <=
            MAX_SEED_DISTANCE_MM + NEIGHBORHOOD_RADIUS_MM)
            neighborhood->indices[neighborhood->index_count++] = i;
}

static guint label_seed(const CtcMeshPoint *vertex, Neighborhood *neighborhood)
{
    if (ctc_vec3_get_distance(vertex->point_mm, neighborhood->center_mm) >= NEIGHBORHOOD_RADIUS_MM)
        move_neighborhood(neighborhood, vertex->point_mm);
    int index = ctc_find_nearest_sphere(neighborhood, get_sphere, 0, neighborhood->index_count, vertex->point_mm,
                                        MAX_SEED_DISTANCE_MM);
    if (index < 0)
        return CTC_NO_INDEX;
    CtcVec3 to_center =
        ctc_vec3_normalize(ctc_vec3_subtract(get_sphere(neighborhood, index).center_mm, vertex->point_mm));
    return ctc_vec3_dot(to_center, vertex->normal) >= MIN_SEED_COSINE ? (guint)neighborhood->indices[index]
                                                                      : CTC_NO_INDEX;
}

/* Breadth-first search from the @length triangles in @queue, which has a spare element. Each level of the search
 * traverses the whole mesh, so it prefetches, and no branch depends on a loaded label. */
static void spread_labels(const CtcHalfEdgeMesh *mesh, guint *labels, guint *queue, guint length)
{
    constexpr guint prefetch_distance = 16;
    const guint *twins = mesh->twins;
    for (guint next = 0; next < length; next++) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the first @length elements are set.
        guint upcoming = queue[MIN(next + prefetch_distance, length - 1)];
        __builtin_prefetch(&twins[3 * upcoming]);
        __builtin_prefetch(&labels[upcoming]);
        guint triangle = queue[next], label = labels[triangle];
        for (guint edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
            if (twins[edge] == CTC_NO_INDEX)
                continue;
            guint neighbor = queue[length] = twins[edge] / 3, is_new = labels[neighbor] == CTC_NO_INDEX;
            labels[neighbor] &= label | (is_new - 1);
            length += is_new;
        }
    }
}

guint *ctc_label_wall(const CtcHalfEdgeMesh *mesh, const CtcStoredCenterline *centerline)
{
    int sphere_count = (int)centerline->samples->len;
    g_autofree CtcSphere *spheres = g_new(CtcSphere, sphere_count);
    for (int i = 0; i < sphere_count; i++) {
        const CtcCenterlineSample *sample = &g_array_index(centerline->samples, CtcCenterlineSample, i);
        spheres[i] = (CtcSphere){sample->point_mm, sample->is_gap ? -INFINITY : (float)sample->radius_mm};
    }
    guint *labels = ctc_create_index_array(mesh->triangle_count), length = 0;
    g_autofree guint *queue = g_new(guint, mesh->triangle_count + 1);
    g_autofree int *sphere_indices = g_new(int, sphere_count);
    Neighborhood neighborhood = {spheres, sphere_count, {INFINITY, 0, 0}, sphere_indices, 0};
    for (guint triangle = 0; triangle < mesh->triangle_count; triangle += SEED_STRIDE) {
        labels[triangle] = label_seed(&mesh->vertices[mesh->origins[3 * triangle]], &neighborhood);
        if (labels[triangle] != CTC_NO_INDEX)
            queue[length++] = triangle;
    }
    spread_labels(mesh, labels, queue, length);
    return labels;
}

void ctc_separate_loops(CtcHalfEdgeMesh *mesh, const guint *labels, const CtcStoredCenterline *centerline)
{
    const CtcCenterlineSample *samples = (const CtcCenterlineSample *)centerline->samples->data;
    bool has_cut = false;
    for (guint edge = 0; edge < 3 * mesh->triangle_count; edge++) {
        guint twin = mesh->twins[edge];
        if (twin != CTC_NO_INDEX && labels[edge / 3] != labels[twin / 3] &&
            samples[labels[edge / 3]].distance_mm - samples[labels[twin / 3]].distance_mm > MAX_NEIGHBOR_DISTANCE_MM) {
            ctc_half_edge_mesh_cut_edge(mesh, edge);
            has_cut = true;
        }
    }
    if (has_cut)
        ctc_half_edge_mesh_split_vertices(mesh);
}
