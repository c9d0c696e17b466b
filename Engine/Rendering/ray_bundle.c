#include "Engine/Rendering/ray_bundle.h"

#include "Engine/Image/kernel.h"

/* A ray takes coarse steps below CLEAR_HU, and fine steps where partial volume indicates a nearby wall or thin fold. */
constexpr int CLEAR_HU = -900;
constexpr float COARSE_STEP_MM = 1.3f;
constexpr float FINE_STEP_MM = 0.6f;

typedef struct {
    CtcVec3 voxels_per_mm[CTC_BUNDLE_MAX_RAYS];
    float end_mm[CTC_BUNDLE_MAX_RAYS], next_mm[CTC_BUNDLE_MAX_RAYS];
    float last_mm[CTC_BUNDLE_MAX_RAYS], last_hu[CTC_BUNDLE_MAX_RAYS]; /* the latest sample */
    float previous_mm[CTC_BUNDLE_MAX_RAYS], previous_hu[CTC_BUNDLE_MAX_RAYS];
} Rays;

/* Sets @low and @high, in voxel coordinates, to the box of scanned voxels of @volume around @origin. Leaves them
 * unchanged if @origin is not scanned. */
static void find_scanned_box(const CtcVolume *volume, CtcVec3 origin, CtcVec3 *low, CtcVec3 *high)
{
    const CtcGrid *grid = &volume->grid;
    int first_z = (int)lrintf(origin.z), last_z = first_z;
    if (!ctc_grid_contains_voxel(grid, (int)lrintf(origin.x), (int)lrintf(origin.y), first_z) ||
        volume->missing[first_z])
        return;
    while (first_z > 0 && !volume->missing[first_z - 1])
        first_z--;
    while (last_z + 1 < grid->nz && !volume->missing[last_z + 1])
        last_z++;
    *low = ctc_make_vec3(-0.5f, -0.5f, first_z - 0.5f);
    *high = ctc_make_vec3(grid->nx - 0.5f, grid->ny - 0.5f, last_z + 0.5f);
}

/* Returns the distance at which a ray with @slope along an axis leaves the range from @low to @high around 0. */
static inline float compute_exit_mm(float slope, float low, float high)
{
    return (slope < 0 ? -low : high) / ctc_max(fabsf(slope), 1e-6f);
}

/* @low and @high are the scanned box, in voxels from the origin of @bundle. */
CTC_VECTORIZED static void initialize_rays(Rays *restrict rays, const CtcRayBundle *restrict bundle, CtcVec3 spacing_mm,
                                           CtcVec3 low, CtcVec3 high)
{
    for (int i = 0; i < bundle->count; i++) {
        CtcVec3 slope = {bundle->directions[i].x / spacing_mm.x, bundle->directions[i].y / spacing_mm.y,
                         bundle->directions[i].z / spacing_mm.z};
        rays->voxels_per_mm[i] = slope;
        rays->end_mm[i] =
            ctc_min(ctc_min(compute_exit_mm(slope.x, low.x, high.x), compute_exit_mm(slope.y, low.y, high.y)),
                    ctc_min(compute_exit_mm(slope.z, low.z, high.z), bundle->max_distance_mm));
        rays->next_mm[i] = rays->last_mm[i] = rays->previous_mm[i] = bundle->start_mm[i];
        rays->last_hu[i] = rays->previous_hu[i] = CTC_GAS_HU;
    }
}

/* The rays advance in lockstep, so that their samples are taken together. The loops have no branch, because the end of
 * a ray is unpredictable. */
static void march_rays(Rays *rays, const CtcRayBundle *bundle, const CtcVolume *volume, CtcVec3 origin)
{
    static constexpr float STEPS_MM[] = {FINE_STEP_MM, COARSE_STEP_MM};
    int active[CTC_BUNDLE_MAX_RAYS] = {}, active_count = 0;
    for (int i = 0; i < bundle->count; i++) {
        active[active_count] = i;
        active_count += rays->next_mm[i] < rays->end_mm[i];
    }
    while (active_count > 0) {
        CtcVec3 points[CTC_BUNDLE_MAX_RAYS];
        float hu[CTC_BUNDLE_MAX_RAYS];
        for (int k = 0; k < active_count; k++)
            points[k] = ctc_vec3_add_scaled(origin, rays->voxels_per_mm[active[k]], rays->next_mm[active[k]]);
        ctc_volume_sample_points(volume, points, active_count, hu);
        int remaining_count = 0;
        for (int k = 0; k < active_count; k++) {
            int i = active[remaining_count] = active[k];
            rays->previous_mm[i] = rays->last_mm[i];
            rays->previous_hu[i] = rays->last_hu[i];
            rays->last_mm[i] = rays->next_mm[i];
            rays->last_hu[i] = hu[k];
            rays->next_mm[i] += STEPS_MM[hu[k] < CLEAR_HU];
            remaining_count += (hu[k] < bundle->isovalue_hu) & (rays->next_mm[i] < rays->end_mm[i]);
        }
        active_count = remaining_count;
    }
}

CTC_VECTORIZED static void interpolate_hits(const Rays *restrict rays, const CtcRayBundle *restrict bundle,
                                            float *restrict distances_mm)
{
    float isovalue_hu = bundle->isovalue_hu, max_distance_mm = bundle->max_distance_mm;
    for (int i = 0; i < bundle->count; i++) {
        float fraction = (isovalue_hu - rays->previous_hu[i]) / (rays->last_hu[i] - rays->previous_hu[i]);
        float hit_mm = ctc_interpolate_linear(rays->previous_mm[i], rays->last_mm[i], fraction);
        distances_mm[i] = rays->last_hu[i] >= isovalue_hu ? hit_mm : max_distance_mm;
    }
}

void ctc_ray_bundle_cast(const CtcRayBundle *bundle, const CtcVolume *volume, float *distances_mm)
{
    CtcVec3 origin = ctc_grid_locate_point(&volume->grid, bundle->origin_mm), low = origin, high = origin;
    find_scanned_box(volume, origin, &low, &high);
    Rays rays;
    initialize_rays(&rays, bundle, volume->grid.spacing_mm, ctc_vec3_subtract(low, origin),
                    ctc_vec3_subtract(high, origin));
    march_rays(&rays, bundle, volume, origin);
    interpolate_hits(&rays, bundle, distances_mm);
}
