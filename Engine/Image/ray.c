#include "Engine/Image/ray.h"

#include "Engine/Image/kernel.h"

/* The sampling step is smaller than the thinnest fold that remains above CTC_WALL_HU after blur. */
constexpr float STEP_VOXELS = 0.7f;

/* The rays that have not yet hit the wall, in voxel coordinates. */
typedef struct {
    int index[CTC_MAX_RAYS];
    CtcVec3 point[CTC_MAX_RAYS], step[CTC_MAX_RAYS];
    float last_hu[CTC_MAX_RAYS]; /* relative to CTC_WALL_HU; its sign gives the ray's direction */
} ActiveRays;

/* Samples the starts of the @count rays, and moves each by its first step, toward the wall. */
CTC_VECTORIZED static void start_rays(ActiveRays *restrict rays, CtcInterpolator interpolator, const CtcVec3 *starts_mm,
                                      const CtcVec3 *outward, int count, float step_mm)
{
    const CtcGrid grid = interpolator.volume->grid;
    CtcVec3 step = {step_mm / grid.spacing_mm.x, step_mm / grid.spacing_mm.y, step_mm / grid.spacing_mm.z};
    for (int k = 0; k < count; k++)
        rays->point[k] = ctc_grid_locate_point(&grid, starts_mm[k]);
    float hu[CTC_MAX_RAYS];
    ctc_interpolator_sample_points(interpolator, rays->point, count, hu);
    for (int k = 0; k < count; k++) {
        rays->index[k] = k;
        rays->last_hu[k] = hu[k] - CTC_WALL_HU;
        rays->step[k] =
            ctc_vec3_scale(ctc_make_vec3(outward[k].x * step.x, outward[k].y * step.y, outward[k].z * step.z),
                           copysignf(1, rays->last_hu[k]));
        rays->point[k] = ctc_vec3_add(rays->point[k], rays->step[k]);
    }
}

void ctc_interpolator_find_walls(CtcInterpolator interpolator, const CtcVec3 *starts_mm, const CtcVec3 *outward,
                                 int count, float max_distance_mm, float *wall_mm)
{
    ActiveRays rays;
    float hu[CTC_MAX_RAYS], step_mm = STEP_VOXELS * interpolator.volume->grid.spacing_mm.x;
    start_rays(&rays, interpolator, starts_mm, outward, count, step_mm);
    for (int i = 0; i * step_mm < max_distance_mm && count > 0; i++) {
        ctc_interpolator_sample_points(interpolator, rays.point, count, hu);
        /* Termination is unpredictable, so this loop is branchless: it writes a result for every ray, and then compacts
         * those that remain active. */
        int active_count = 0;
        for (int k = 0; k < count; k++) {
            float before = rays.last_hu[k], after = hu[k] - CTC_WALL_HU;
            wall_mm[rays.index[k]] =
                copysignf(ctc_min((i + before / (before - after)) * step_mm, max_distance_mm), before);
            rays.index[active_count] = rays.index[k];
            rays.point[active_count] = ctc_vec3_add(rays.point[k], rays.step[k]);
            rays.step[active_count] = rays.step[k];
            rays.last_hu[active_count] = after;
            active_count += (after < 0) == (before < 0) ? 1 : 0;
        }
        count = active_count;
    }
    for (int k = 0; k < count; k++)
        wall_mm[rays.index[k]] = copysignf(max_distance_mm, rays.last_hu[k]);
}

void ctc_rays_find_wall(const CtcVolume *volume, const CtcVec3 *starts_mm, int count, CtcVec3 outward,
                        float max_distance_mm, float *wall_mm)
{
    CtcVec3 directions[CTC_MAX_RAYS];
    for (int k = 0; k < MAX(count, 1); k++)
        directions[k] = outward;
    ctc_interpolator_find_walls(ctc_make_linear_interpolator(volume), starts_mm, directions, count, max_distance_mm,
                                wall_mm);
}

float ctc_ray_find_wall(const CtcVolume *volume, CtcVec3 start_mm, CtcVec3 outward, float max_distance_mm)
{
    float wall_mm = 0;
    ctc_rays_find_wall(volume, &start_mm, 1, outward, max_distance_mm, &wall_mm);
    return wall_mm;
}

CtcVec3 ctc_interpolator_compute_wall_normal(CtcInterpolator interpolator, CtcVec3 point_mm)
{
    const CtcGrid *grid = &interpolator.volume->grid;
    float step = grid->spacing_mm.x, hu[6];
    const CtcVec3 offsets_mm[6] = {{-step, 0, 0}, {step, 0, 0},  {0, -step, 0},
                                   {0, step, 0},  {0, 0, -step}, {0, 0, step}};
    CtcVec3 points[6];
    for (int i = 0; i < 6; i++)
        points[i] = ctc_grid_locate_point(grid, ctc_vec3_add(point_mm, offsets_mm[i]));
    ctc_interpolator_sample_points(interpolator, points, 6, hu);
    return ctc_vec3_normalize(ctc_make_vec3(hu[0] - hu[1], hu[2] - hu[3], hu[4] - hu[5]));
}

CtcVec3 ctc_volume_compute_wall_normal(const CtcVolume *volume, CtcVec3 point_mm)
{
    return ctc_interpolator_compute_wall_normal(ctc_make_linear_interpolator(volume), point_mm);
}
