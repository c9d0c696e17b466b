#include "Engine/Simulation/Lesions/lesion_mask.h"

/* The grid has about this many voxels per side. The spacing limits keep small polyps accurate and masses fast. */
constexpr int TARGET_GRID_SIZE = 36;
constexpr float MIN_SPACING_MM = 0.55f;
constexpr float MAX_SPACING_MM = 1.1f;
constexpr double MAX_DISCONNECTED_FRACTION = 0.03;
constexpr int DIAMETER_START_COUNT = 12;
constexpr int DIAMETER_ITERATION_COUNT = 3;
constexpr float FLUID_LEVEL_MIN_FRACTION = 0.15f;
constexpr float SUBMERGED_MIN_FRACTION = 0.85f;

static CtcGrid create_bounding_grid(CtcSphere sphere)
{
    float spacing_mm = ctc_clamp(2 * sphere.radius_mm / TARGET_GRID_SIZE, MIN_SPACING_MM, MAX_SPACING_MM);
    int half_size = (int)ceilf(sphere.radius_mm / spacing_mm) + 1, size = 2 * half_size + 1;
    CtcVec3 spacing = ctc_make_vec3(spacing_mm, spacing_mm, spacing_mm);
    return (CtcGrid){size, size, size, ctc_vec3_add_scaled(sphere.center_mm, spacing, -half_size), spacing};
}

static void fill_distances(CtcLesionMask *mask, const CtcShape *shape)
{
    const CtcGrid *grid = &mask->wall_mm->grid;
    size_t i = 0;
    for (int z = 0; z < grid->nz; z++)
        for (int y = 0; y < grid->ny; y++)
            for (int x = 0; x < grid->nx; x++, i++) {
                CtcVec3 point = ctc_grid_get_point(grid, x, y, z);
                float wall_mm = mask->wall_mm->values[i];
                mask->head_mm->values[i] = ctc_shape_compute_head_distance_mm(shape, point, wall_mm);
                mask->lesion_mm->values[i] =
                    ctc_shape_compute_lesion_distance_mm(shape, point, wall_mm, mask->head_mm->values[i]);
            }
}

static bool is_on_border(const CtcGrid *grid, guint32 index)
{
    guint32 last = grid->nx - 1, x = index % grid->nx, y = index / grid->nx % grid->ny, z = index / grid->nx / grid->ny;
    return MIN(MIN(x, y), z) == 0 || MAX(MAX(x, y), z) == last;
}

/* Sets @visited for the lumen voxels that are connected to @seed and within @margin_mm of the lesion. Returns how many
 * of them are inside the lesion, or 0 if the lesion touches the grid's border. */
static size_t flood_fill(const CtcLesionMask *mask, size_t seed, float margin_mm, uint8_t *visited)
{
    const CtcGrid *grid = &mask->wall_mm->grid;
    const ptrdiff_t slice_stride = (ptrdiff_t)grid->nx * grid->ny,
                    neighbor_offsets[] = {1, -1, grid->nx, -grid->nx, slice_stride, -slice_stride};
    g_autofree guint32 *queue = g_new(guint32, ctc_grid_get_voxel_count(grid));
    size_t queue_length = 1, inside_count = 0;
    queue[0] = seed;
    visited[seed] = true;
    for (size_t next = 0; next < queue_length; next++) {
        bool in_lesion = mask->lesion_mm->values[queue[next]] < 0;
        inside_count += in_lesion;
        if (is_on_border(grid, queue[next])) {
            if (in_lesion)
                return 0;
            visited[queue[next]] = false;
            continue;
        }
        for (size_t k = 0; k < G_N_ELEMENTS(neighbor_offsets); k++) {
            size_t i = queue[next] + neighbor_offsets[k];
            if (visited[i] || mask->wall_mm->values[i] <= 0 || mask->lesion_mm->values[i] >= margin_mm)
                continue;
            visited[i] = true;
            queue[queue_length++] = i;
        }
    }
    return inside_count;
}

CtcLesionMask *ctc_lesion_mask_new(const CtcShape *shape, const CtcLumen *lumen, float margin_mm)
{
    CtcGrid grid = create_bounding_grid((CtcSphere){shape->bounds.center_mm, shape->bounds.radius_mm + margin_mm});
    size_t count = ctc_grid_get_voxel_count(&grid), seed = ctc_grid_find_nearest_index(&grid, shape->seed_mm);
    g_autoptr(CtcLesionMask) mask = g_new(CtcLesionMask, 1);
    *mask = (CtcLesionMask){ctc_compute_wall_distance_map(lumen, &grid), ctc_field_new(&grid), ctc_field_new(&grid),
                            g_malloc0(count)};
    fill_distances(mask, shape);

    size_t connected_count = flood_fill(mask, seed, margin_mm + grid.spacing_mm.x, mask->connected);
    g_autofree uint8_t *interior = g_malloc0(count);
    bool is_unresolved = shape->height_mm < 2 * grid.spacing_mm.x;
    bool is_connected = is_unresolved || (double)flood_fill(mask, seed, 0, interior) >=
                                             (1 - MAX_DISCONNECTED_FRACTION) * connected_count;
    return connected_count > 0 && is_connected ? g_steal_pointer(&mask) : nullptr;
}

void ctc_lesion_mask_free(CtcLesionMask *mask)
{
    ctc_field_free(mask->wall_mm);
    ctc_field_free(mask->head_mm);
    ctc_field_free(mask->lesion_mm);
    g_free(mask->connected);
    g_free(mask);
}

/* Appends to @surface the zero crossings of head_mm between the outside voxel @i and its neighbors, and raises
 * @height_mm to their largest wall distance. */
static void add_surface_points(const CtcLesionMask *mask, size_t i, GArray *surface, float *height_mm)
{
    const CtcGrid *grid = &mask->wall_mm->grid;
    const float *head = mask->head_mm->values, *wall = mask->wall_mm->values;
    const ptrdiff_t slice_stride = (ptrdiff_t)grid->nx * grid->ny,
                    neighbor_offsets[] = {1, -1, grid->nx, -grid->nx, slice_stride, -slice_stride};
    for (size_t k = 0; k < G_N_ELEMENTS(neighbor_offsets); k++) {
        size_t j = i + neighbor_offsets[k];
        if (head[j] >= 0)
            continue;
        float fraction = head[i] / (head[i] - head[j]), wall_mm = ctc_interpolate_linear(wall[i], wall[j], fraction);
        if (wall_mm < 0)
            continue;
        CtcVec3 from = ctc_grid_get_point_at_index(grid, i);
        CtcVec3 point =
            ctc_vec3_add_scaled(from, ctc_vec3_subtract(ctc_grid_get_point_at_index(grid, j), from), fraction);
        g_array_append_val(surface, point);
        *height_mm = ctc_max(*height_mm, wall_mm);
    }
}

/* Iterates the farthest-point search from several start points, which avoids comparing all pairs of @points. */
static float estimate_max_chord_mm(const CtcVec3 *points, size_t count)
{
    float max_chord_mm = 0;
    for (size_t start = 0; start < count; start += count / DIAMETER_START_COUNT + 1) {
        CtcVec3 from = points[start], to = from;
        float chord_mm = 0;
        for (int iteration = 0; iteration < DIAMETER_ITERATION_COUNT; iteration++, from = to)
            for (size_t i = 0; i < count; i++)
                if (ctc_vec3_get_distance(from, points[i]) > chord_mm) {
                    chord_mm = ctc_vec3_get_distance(from, points[i]);
                    to = points[i];
                }
        max_chord_mm = ctc_max(max_chord_mm, chord_mm);
    }
    return max_chord_mm;
}

static CtcImmersion classify_immersion(const CtcLumen *lumen, const CtcVec3 *points, size_t count)
{
    size_t fluid_count = 0, gas_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint8_t label = lumen->labels[ctc_grid_find_nearest_index(&lumen->cleansed->grid, points[i])];
        fluid_count += label == CTC_LUMEN_FLUID;
        gas_count += label == CTC_LUMEN_GAS;
    }
    float fraction = (float)fluid_count / MAX(fluid_count + gas_count, 1);
    return fraction < FLUID_LEVEL_MIN_FRACTION ? CTC_IMMERSION_IN_GAS
           : fraction < SUBMERGED_MIN_FRACTION ? CTC_IMMERSION_AT_FLUID_LEVEL
                                               : CTC_IMMERSION_UNDER_FLUID;
}

void ctc_lesion_mask_measure_implant(const CtcLesionMask *mask, const CtcLumen *lumen, CtcImplant *implant)
{
    const CtcGrid *grid = &mask->wall_mm->grid;
    g_autoptr(GArray) surface = g_array_new(false, false, sizeof(CtcVec3));
    CtcVec3 moment = {};
    float voxel_count = 0;
    implant->height_mm = 0;
    for (size_t i = 0; i < ctc_grid_get_voxel_count(grid); i++) {
        if (!mask->connected[i])
            continue;
        float coverage = ctc_lesion_mask_compute_coverage(mask, mask->head_mm->values[i]);
        voxel_count += coverage;
        moment = ctc_vec3_add_scaled(moment, ctc_vec3_subtract(ctc_grid_get_point_at_index(grid, i), grid->origin_mm),
                                     coverage);
        if (mask->head_mm->values[i] >= 0)
            add_surface_points(mask, i, surface, &implant->height_mm);
    }
    implant->center_mm = ctc_vec3_add_scaled(grid->origin_mm, moment, 1 / ctc_max(voxel_count, 1e-6f));
    implant->volume_mm3 = voxel_count * powf(grid->spacing_mm.x, 3);
    implant->diameter_mm = estimate_max_chord_mm((CtcVec3 *)surface->data, surface->len);
    implant->immersion = classify_immersion(lumen, (CtcVec3 *)surface->data, surface->len);
}

bool ctc_lesion_mask_sample_bubbles(const CtcLesionMask *mask, GRand *rand, CtcMaterial *material)
{
    constexpr int MAX_ATTEMPTS = 4000;
    constexpr float MIN_COVER_MM = 0.6f;
    const CtcGrid *grid = &mask->wall_mm->grid;
    int requested_count = g_rand_int_range(rand, 2, CTC_MAX_BUBBLE_COUNT + 1);
    for (int attempt = 0; attempt < MAX_ATTEMPTS && material->bubble_count < requested_count; attempt++) {
        size_t i = g_rand_int_range(rand, 0, (gint32)ctc_grid_get_voxel_count(grid));
        float radius_mm = ctc_sample_uniform(rand, 0.6f, 1.4f);
        if (mask->connected[i] && mask->head_mm->values[i] < -radius_mm - MIN_COVER_MM &&
            mask->wall_mm->values[i] > radius_mm)
            material->bubbles[material->bubble_count++] = (CtcSphere){ctc_grid_get_point_at_index(grid, i), radius_mm};
    }
    return material->bubble_count >= 2;
}
