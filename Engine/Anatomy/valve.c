#include "Engine/Anatomy/valve.h"

#include <gsl/gsl_statistics_float.h>

#include "Engine/Centerline/geodesic_labels.h"
#include "Engine/Image/directions.h"
#include "Engine/Image/field.h"
#include "Engine/Image/kernel.h"

/* The valve lies within this arc length of the cecal pole. */
constexpr int SEARCH_MM = 130;
constexpr float STEP_MM = 2.0f;
/* A point is inside a lip if there is no gas within this radius, and both it and its local mean are darker than a
 * polyp. */
constexpr float SOLID_RADIUS_MM = 2.0f;
constexpr int SOLID_MIN_HU = -250;
constexpr int FATTY_MAX_HU = -10;
/* For a point just inside a flat wall, less than this fraction of a sphere of this radius is lumen. */
constexpr float SPHERE_RADIUS_MM = 10.0f;
constexpr float FLAT_WALL_FRACTION = 0.35f;
constexpr int SPHERE_POINTS = 48;
/* Merges the responses of both lips into one peak. */
constexpr float SMOOTHING_SIGMA_MM = 6.0f;
/* The response of about 0.1 ml of clearly protruding fat. */
constexpr float MIN_RESPONSE = 0.004f;
/* An opening nearer to the cecal pole is the appendix, or a loop that lies against the pole. */
constexpr int MIN_POLE_DISTANCE_MM = 25;

static bool is_inside_fat(const CtcVolume *cleansed, CtcVec3 point_mm)
{
    float center = cleansed->hu[ctc_grid_find_nearest_index(&cleansed->grid, point_mm)], min_hu = center, sum = center;
    if (center > FATTY_MAX_HU)
        return false;
    for (int f = 0; f < CTC_FACE_COUNT && min_hu > SOLID_MIN_HU; f++) {
        float offset_mm = f & 1 ? SOLID_RADIUS_MM : -SOLID_RADIUS_MM;
        CtcVec3 neighbor =
            ctc_vec3_add_scaled(point_mm, ctc_make_vec3(f >> 1 == 0, f >> 1 == 1, f >> 1 == 2), offset_mm);
        float hu = cleansed->hu[ctc_grid_find_nearest_index(&cleansed->grid, neighbor)];
        min_hu = ctc_min(min_hu, hu);
        sum += hu;
    }
    return min_hu > SOLID_MIN_HU && sum / (CTC_FACE_COUNT + 1) < FATTY_MAX_HU;
}

typedef struct {
    const CtcAnatomy *anatomy;
    const CtcLumen *lumen;
    int first_point;
    CtcVec3 sphere[SPHERE_POINTS];
} Search;

static bool is_in_search_range(const Search *search, CtcVec3 point_mm)
{
    return ctc_colon_path_get_geodesic_label(search->anatomy->colon_path, point_mm) >= search->first_point;
}

CTC_VECTORIZED static void find_sphere_voxels(uint32_t *restrict voxels, const Search *search, CtcVec3 center_mm)
{
    const CtcGrid grid = search->lumen->ct->grid;
    for (int i = 0; i < SPHERE_POINTS; i++)
        voxels[i] = ctc_grid_find_nearest_index(&grid, ctc_vec3_add(center_mm, search->sphere[i]));
}

/* Counts only the lumen of the right colon; otherwise the fat between two loops would also appear to protrude. */
static float compute_protrusion(const Search *search, CtcVec3 point_mm)
{
    const CtcLumen *lumen = search->lumen;
    if (!is_in_search_range(search, point_mm) || !is_inside_fat(lumen->cleansed, point_mm))
        return 0;
    uint32_t voxels[SPHERE_POINTS];
    find_sphere_voxels(voxels, search, point_mm);
    int lumen_points[SPHERE_POINTS], any_lumen_count = 0, lumen_count = 0;
    for (int i = 0; i < SPHERE_POINTS; i++) {
        lumen_points[any_lumen_count] = i;
        any_lumen_count += lumen->labels[voxels[i]] != CTC_NOT_LUMEN;
    }
    if (any_lumen_count < FLAT_WALL_FRACTION * SPHERE_POINTS)
        return 0;
    for (int i = 0; i < any_lumen_count; i++)
        lumen_count += is_in_search_range(search, ctc_vec3_add(point_mm, search->sphere[lumen_points[i]]));
    return ctc_max((float)lumen_count / SPHERE_POINTS - FLAT_WALL_FRACTION, 0);
}

void ctc_anatomy_locate_valve(CtcAnatomy *anatomy, const CtcLumen *lumen)
{
    if (!anatomy->colon_path->ends_in_cecum)
        return;
    int count = anatomy->point_count;
    Search search = {anatomy, lumen, MAX(count - (int)(SEARCH_MM / CTC_CENTERLINE_STEP_MM), 0), {{0, 0, 0}}};
    for (int i = 0; i < SPHERE_POINTS; i++)
        search.sphere[i] = ctc_vec3_scale(ctc_get_fibonacci_direction(i, SPHERE_POINTS), SPHERE_RADIUS_MM);
    CtcGrid grid = ctc_grid_change_spacing(&lumen->ct->grid, ctc_make_vec3(STEP_MM, STEP_MM, STEP_MM));
    CtcVec3 middle = anatomy->points[(search.first_point + count) / 2].point_mm;
    grid = ctc_grid_crop(&grid, ctc_grid_get_box_around(&grid, middle, SEARCH_MM / 2.0f));
    g_autoptr(CtcField) response = ctc_field_new(&grid);
#pragma omp parallel for schedule(dynamic)
    for (int z = 0; z < grid.nz; z++)
        for (int y = 0; y < grid.ny; y++)
            for (int x = 0; x < grid.nx; x++)
                response->values[ctc_grid_get_index(&grid, x, y, z)] =
                    compute_protrusion(&search, ctc_grid_get_point(&grid, x, y, z));
    ctc_field_blur(response, ctc_make_vec3(SMOOTHING_SIGMA_MM, SMOOTHING_SIGMA_MM, SMOOTHING_SIGMA_MM));

    size_t peak = gsl_stats_float_max_index(response->values, 1, ctc_grid_get_voxel_count(&grid));
    bool has_fatty_lips = response->values[peak] > MIN_RESPONSE;
    bool has_open_ileum = anatomy->colon_path->has_ileum &&
                          ctc_vec3_get_distance(anatomy->colon_path->ileum_mm, anatomy->points[count - 1].point_mm) >
                              MIN_POLE_DISTANCE_MM;
    anatomy->has_valve = has_fatty_lips || has_open_ileum;
    anatomy->valve_mm = has_fatty_lips ? ctc_grid_get_point_at_index(&grid, peak) : anatomy->colon_path->ileum_mm;
}
