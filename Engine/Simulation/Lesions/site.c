#include "Engine/Simulation/Lesions/site.h"

#include "Engine/Image/directions.h"
#include "Engine/Simulation/random.h"

constexpr int SUBSAMPLING_STRIDE = 2;
constexpr int SPHERE_POINT_COUNT = 48;
constexpr float PATH_STEP_MM = 0.5f;
constexpr float GRADIENT_STEP_MM = 1.5f;
/* A sphere centered on a flat wall is at most half lumen; on a fold it includes lumen from both sides. */
constexpr float FOLD_RADIUS_MM = 5.0f;
constexpr float FOLD_MIN_LUMEN_FRACTION = 0.6f;
constexpr float CREST_MIN_LUMEN_FRACTION = 0.72f;
/* A point with this much lumen around it is on a particle of residue. */
constexpr float RESIDUE_MIN_LUMEN_FRACTION = 0.93f;
constexpr float TUBE_CLEARANCE_MM = 15.0f;
/* Wall further from the centerline than this belongs to a side branch, such as the ileum. */
constexpr float BRANCH_RADII = 2.0f;
constexpr float BRANCH_MARGIN_MM = 8.0f;
/* A fluid level is horizontal, and has water where a wall has fat or more lumen behind it. */
constexpr float FLUID_LEVEL_MIN_COSINE = 0.985f;
constexpr int WATER_MIN_HU = -45;
/* Fluid below this attenuation counts as untagged, because a polyp in it would not be visible. */
constexpr int TAGGED_MIN_HU = 200;

static bool is_adjacent_to_wall(const CtcVolume *clean, size_t index)
{
    const int16_t *hu = clean->hu + index;
    ptrdiff_t row_stride = clean->grid.nx, slice_stride = row_stride * clean->grid.ny;
    return MAX(MAX(MAX(hu[-1], hu[1]), MAX(hu[-row_stride], hu[row_stride])),
               MAX(hu[-slice_stride], hu[slice_stride])) >= CTC_WALL_HU;
}

CtcSiteSampler *ctc_site_sampler_new(const CtcLumen *lumen, const CtcAnatomy *anatomy)
{
    CtcSiteSampler *sampler = g_new(CtcSiteSampler, 1);
    *sampler = (CtcSiteSampler){lumen, anatomy, g_array_new(false, false, sizeof(CtcVec3)),
                                g_array_new(false, false, sizeof(CtcVec3))};
    const CtcGrid *grid = &lumen->cleansed->grid;
    for (int z = 1; z < grid->nz - 1; z++)
        for (int y = 1; y < grid->ny - 1; y++)
            for (int x = 1 + (y + z) % SUBSAMPLING_STRIDE; x < grid->nx - 1; x += SUBSAMPLING_STRIDE) {
                size_t index = ctc_grid_get_index(grid, x, y, z);
                if (lumen->labels[index] == CTC_NOT_LUMEN || !is_adjacent_to_wall(lumen->cleansed, index))
                    continue;
                CtcVec3 point = ctc_grid_get_point(grid, x, y, z);
                g_array_append_val(
                    lumen->labels[index] == CTC_LUMEN_FLUID ? sampler->fluid_points : sampler->gas_points, point);
            }
    return sampler;
}

void ctc_site_sampler_free(CtcSiteSampler *sampler)
{
    g_array_unref(sampler->gas_points);
    g_array_unref(sampler->fluid_points);
    g_free(sampler);
}

float ctc_measure_free_path_mm(const CtcLumen *lumen, CtcVec3 start_mm, CtcVec3 direction, float max_distance_mm)
{
    float path_mm = 1;
    while (path_mm < max_distance_mm && ctc_is_point_in_lumen(lumen, ctc_vec3_add_scaled(start_mm, direction, path_mm)))
        path_mm += PATH_STEP_MM;
    return path_mm;
}

CtcVec3 ctc_compute_mean_wall_direction(const CtcLumen *lumen, CtcVec3 center_mm, float radius_mm,
                                        float *lumen_fraction)
{
    CtcVec3 sum = {};
    int lumen_count = 0;
    for (int i = 0; i < SPHERE_POINT_COUNT; i++) {
        CtcVec3 direction = ctc_get_fibonacci_direction(i, SPHERE_POINT_COUNT);
        if (ctc_is_point_in_lumen(lumen, ctc_vec3_add_scaled(center_mm, direction, radius_mm)))
            lumen_count++;
        else
            sum = ctc_vec3_add(sum, direction);
    }
    if (lumen_fraction != nullptr)
        *lumen_fraction = (float)lumen_count / SPHERE_POINT_COUNT;
    return ctc_vec3_scale(sum, 1.0f / SPHERE_POINT_COUNT);
}

static float compute_hu_decrease(const CtcVolume *clean, CtcVec3 point, CtcVec3 direction)
{
    return ctc_volume_sample(clean, ctc_vec3_add_scaled(point, direction, -GRADIENT_STEP_MM)) -
           ctc_volume_sample(clean, ctc_vec3_add_scaled(point, direction, GRADIENT_STEP_MM));
}

static CtcVec3 compute_wall_normal(const CtcVolume *clean, CtcVec3 point)
{
    return ctc_vec3_normalize(ctc_make_vec3(compute_hu_decrease(clean, point, ctc_make_vec3(1, 0, 0)),
                                            compute_hu_decrease(clean, point, ctc_make_vec3(0, 1, 0)),
                                            compute_hu_decrease(clean, point, ctc_make_vec3(0, 0, 1))));
}

static bool project_onto_wall(const CtcLumen *lumen, CtcVec3 *point)
{
    constexpr float step_mm = 0.1f;
    constexpr int max_steps = 20;
    CtcVec3 normal = compute_wall_normal(lumen->cleansed, *point);
    for (int i = 0; i < max_steps && ctc_is_point_in_lumen(lumen, *point); i++)
        *point = ctc_vec3_add_scaled(*point, normal, -step_mm);
    return !ctc_is_point_in_lumen(lumen, *point);
}

static bool is_fluid_level(const CtcLumen *lumen, CtcVec3 point, CtcVec3 normal)
{
    bool gravity_known = ctc_vec3_get_length(lumen->gravity) > 0;
    float vertical_cosine =
        gravity_known ? -ctc_vec3_dot(normal, lumen->gravity) : ctc_max(fabsf(normal.x), fabsf(normal.y));
    return vertical_cosine > FLUID_LEVEL_MIN_COSINE &&
           ctc_volume_sample(lumen->cleansed, ctc_vec3_add_scaled(point, normal, -3)) > WATER_MIN_HU;
}

static bool is_in_tagged_fluid(const CtcLumen *lumen, CtcVec3 point, CtcVec3 normal)
{
    return ctc_volume_sample(lumen->ct, ctc_vec3_add_scaled(point, normal, 2)) > TAGGED_MIN_HU;
}

static bool is_colon_wall(const CtcLocation *location, CtcVec3 point)
{
    return location->on_centerline && location->tube_distance_mm > TUBE_CLEARANCE_MM &&
           ctc_vec3_get_distance(point, location->axis_point_mm) <
               BRANCH_RADII * location->radius_mm + BRANCH_MARGIN_MM;
}

bool ctc_sample_site(const CtcSiteSampler *sampler, GRand *rand, bool in_fluid, CtcSite *site)
{
    const GArray *points = in_fluid ? sampler->fluid_points : sampler->gas_points;
    if (points->len == 0)
        return false;
    CtcVec3 point = g_array_index(points, CtcVec3, g_rand_int_range(rand, 0, points->len));
    CtcLocation location = ctc_anatomy_locate_point(sampler->anatomy, point);
    bool has_centerline = sampler->anatomy != nullptr && sampler->anatomy->point_count > 0;
    if ((has_centerline && !is_colon_wall(&location, point)) || !project_onto_wall(sampler->lumen, &point))
        return false;
    CtcVec3 normal = compute_wall_normal(sampler->lumen->cleansed, point);
    if (in_fluid ? !is_in_tagged_fluid(sampler->lumen, point, normal) : is_fluid_level(sampler->lumen, point, normal))
        return false;

    float lumen_fraction = 0;
    ctc_compute_mean_wall_direction(sampler->lumen, point, FOLD_RADIUS_MM, &lumen_fraction);
    CtcVec3 u = ctc_vec3_normalize(ctc_vec3_cross(normal, ctc_sample_direction(rand)));
    *site = (CtcSite){{point, u, ctc_vec3_cross(normal, u), normal},
                      lumen_fraction > FOLD_MIN_LUMEN_FRACTION,
                      lumen_fraction > CREST_MIN_LUMEN_FRACTION,
                      location.segment};
    return lumen_fraction < RESIDUE_MIN_LUMEN_FRACTION;
}
