#include "Engine/Unfolding/elastic_forces.h"

#include <float.h>

#include "Engine/Image/kernel.h"

/* A triangle resists only the rest of its stretch, up to twice its size. Thus the wall around a pouch yields, and the
 * pouch is compressed less. */
constexpr float STRETCH_TOLERANCE = 0.7f;
constexpr guint BATCH_TRIANGLES = 2048;
constexpr guint TASK_TRIANGLES = 16 * BATCH_TRIANGLES;

/* A complex number, or a vector in the plane. Unlike CtcVec2, it lets a loop over triangles vectorize. */
typedef struct {
    float x, y;
} Pair;

/* Values at corners 1 and 2 of a triangle. */
typedef struct {
    Pair base, apex;
} CornerPairs;

static inline Pair combine_pairs(float a_weight, Pair a, float b_weight, Pair b)
{
    return (Pair){a_weight * a.x + b_weight * b.x, a_weight * a.y + b_weight * b.y};
}

/* Returns the corners of the scaled rotation of @shape that is nearest to @sides, stretched by part of their largest
 * stretch. Both are relative to corner 0. */
static inline CornerPairs compute_target(CtcTriangleShape shape, CornerPairs sides)
{
    float inverse_base = 1 / shape.base_mm, inverse_height = 1 / shape.apex_y_mm;
    Pair along = {sides.base.x * inverse_base, sides.base.y * inverse_base};
    Pair across = combine_pairs(inverse_height, sides.apex, -shape.apex_x_mm * inverse_height, along);
    /* As complex numbers, the map is z -> a z + b conj(z), and its larger singular value is |a| + |b|. */
    Pair a = combine_pairs(0.5f, along, 0.5f, (Pair){across.y, -across.x});
    Pair b = combine_pairs(0.5f, along, 0.5f, (Pair){-across.y, across.x});
    float a_length = sqrtf(a.x * a.x + a.y * a.y + FLT_MIN), b_length = sqrtf(b.x * b.x + b.y * b.y + FLT_MIN);
    float stretch = STRETCH_TOLERANCE * ctc_clamp(a_length + b_length - shape.scale, 0, shape.scale);
    float a_factor = (shape.scale + stretch / 2) / a_length, b_factor = stretch / 2 / b_length;
    along = combine_pairs(a_factor, a, b_factor, b);
    across = combine_pairs(a_factor, (Pair){-a.y, a.x}, b_factor, (Pair){b.y, -b.x});
    return (CornerPairs){{shape.base_mm * along.x, shape.base_mm * along.y},
                         combine_pairs(shape.apex_x_mm, along, shape.apex_y_mm, across)};
}

/* Replaces the sides from corner 0 in the @count elements of @batch by the forces on the other two corners. */
CTC_VECTORIZED static void compute_forces(CornerPairs *restrict batch, const CtcTriangleShape *restrict shapes,
                                          const float *restrict weights, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        CornerPairs sides = {{batch[i].base.x, batch[i].base.y}, {batch[i].apex.x, batch[i].apex.y}};
        CornerPairs target = compute_target(shapes[i], sides);
        Pair base_error = combine_pairs(1, target.base, -1, sides.base);
        Pair apex_error = combine_pairs(1, target.apex, -1, sides.apex);
        Pair third_error = combine_pairs(1, apex_error, -1, base_error);
        Pair base_force = combine_pairs(weights[3 * i], base_error, -weights[3 * i + 1], third_error);
        Pair apex_force = combine_pairs(weights[3 * i + 2], apex_error, weights[3 * i + 1], third_error);
        batch[i].base.x = base_force.x;
        batch[i].base.y = base_force.y;
        batch[i].apex.x = apex_force.x;
        batch[i].apex.y = apex_force.y;
    }
}

static void gather_sides(CornerPairs *restrict batch, const CtcTubeMap *map, guint first, guint count)
{
    for (guint i = 0; i < count; i++) {
        CtcVec2 corners[3];
        ctc_tube_map_get_corners(map, first + i, corners);
        CtcVec2 base = corners[1] - corners[0], apex = corners[2] - corners[0];
        batch[i] = (CornerPairs){{base[0], base[1]}, {apex[0], apex[1]}};
    }
}

/* A force on a vertex that another task owns. */
typedef struct {
    guint vertex;
    CtcVec2 force;
} DeferredForce;

/* A task adds to the elements of the residual that it owns, and defers the other forces. */
typedef struct {
    CtcVec2 *residual;
    guint first_vertex, vertex_count;
    GArray *deferred_forces;
} Accumulator;

static inline void add_force(Accumulator accumulator, guint vertex, CtcVec2 force)
{
    if (G_LIKELY(vertex - accumulator.first_vertex < accumulator.vertex_count))
        accumulator.residual[vertex] += force;
    else
        g_array_append_vals(accumulator.deferred_forces, &(DeferredForce){vertex, force}, 1);
}

static void scatter_forces(const CornerPairs *batch, const guint *origins, size_t count, Accumulator accumulator)
{
    for (size_t i = 0; i < count; i++) {
        CtcVec2 base = {batch[i].base.x, batch[i].base.y}, apex = {batch[i].apex.x, batch[i].apex.y};
        add_force(accumulator, origins[3 * i], -(base + apex));
        add_force(accumulator, origins[3 * i + 1], base);
        add_force(accumulator, origins[3 * i + 2], apex);
    }
}

/* Returns about the first vertex that no triangle before @triangle uses, since vertices are numbered by first use. A
 * binary search is monotonic in @triangle even where the array is not sorted, so the tasks' ranges are disjoint. */
static guint find_first_vertex(const CtcHalfEdgeMesh *mesh, guint triangle)
{
    guint low = 0, high = mesh->vertex_count;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (mesh->first_edges[middle] / 3 < triangle)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds the forces of the triangles of @task to @residual. Returns a new array of those that it has deferred. */
static GArray *add_task_forces(const CtcTubeMap *map, const CtcTriangleShape *shapes, const float *weights, guint task,
                               CtcVec2 *residual)
{
    guint first = task * TASK_TRIANGLES, end = MIN(first + TASK_TRIANGLES, map->mesh->triangle_count);
    guint first_vertex = find_first_vertex(map->mesh, first);
    const Accumulator accumulator = {residual, first_vertex, find_first_vertex(map->mesh, end) - first_vertex,
                                     g_array_new(false, false, sizeof(DeferredForce))};
    CornerPairs batch[BATCH_TRIANGLES];
    for (; first < end; first += BATCH_TRIANGLES) {
        guint count = MIN(BATCH_TRIANGLES, end - first);
        gather_sides(batch, map, first, count);
        compute_forces(batch, &shapes[first], &weights[3 * (size_t)first], count);
        scatter_forces(batch, &map->mesh->origins[3 * (size_t)first], count, accumulator);
    }
    return accumulator.deferred_forces;
}

void ctc_add_elastic_forces(const CtcTubeMap *map, const CtcTriangleShape *shapes, const float *weights,
                            CtcVec2 *residual)
{
    guint task_count = (map->mesh->triangle_count + TASK_TRIANGLES - 1) / TASK_TRIANGLES;
    g_autofree GArray **deferred_forces = g_new(GArray *, task_count);
#pragma omp taskloop grainsize(1) if (task_count > 1)
    for (guint task = 0; task < task_count; task++)
        deferred_forces[task] = add_task_forces(map, shapes, weights, task, residual);
    for (guint task = 0; task < task_count; task++) {
        g_autoptr(GArray) forces = deferred_forces[task];
        for (guint i = 0; i < forces->len; i++) {
            const DeferredForce *deferred = &g_array_index(forces, DeferredForce, i);
            residual[deferred->vertex] += deferred->force;
        }
    }
}
