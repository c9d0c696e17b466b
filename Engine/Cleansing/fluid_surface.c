/* A voxel at a gas interface may contain gas, tagging and tissue at once, and a fluid level has the attenuation of
 * tissue. The gas-free material just behind the interface distinguishes these cases. */
#include "Engine/Cleansing/fluid.h"

#include "Engine/Image/kernel.h"

/* A voxel below this attenuation contains gas. */
constexpr int GAS_EDGE_HU = -200;
constexpr float RAY_STEP_MM = 0.5f;
/* Interpolation along a ray adds this to the scan's blur. */
constexpr float RAY_BLUR_MM = 0.4f;
/* Distances from the interface, in standard deviations of the blur: the extent of the edge on the gas side and on
 * the solid side, the start of the fade-out of the gas fraction, the peak of a thin film, and a depth beyond that
 * film. */
constexpr float GAS_RANGE_SIGMAS = 4.5f;
constexpr float SOLID_RANGE_SIGMAS = 3.3f;
constexpr float GAS_FADE_SIGMAS = 1.3f;
constexpr float NEAR_DEPTH_SIGMAS = 2.1f;
constexpr float FAR_DEPTH_SIGMAS = 3.9f;
/* Blur lowers the attenuation of a meniscus or coating, and raises that of a thin wall in front of fluid.
 * Extrapolation from the far to the near depth corrects both, with gains fitted to menisci and walls of known shape. */
constexpr float FILM_GAIN = 1.6f;
constexpr float WALL_GAIN = 0.5f;
/* Cosines between the normal and gravity: above the first, the surface is a fluid level; below the second, it may be
 * wall. */
constexpr float LEVEL_COSINE = 0.8f;
constexpr float STEEP_COSINE = 0.3f;

constexpr int MAX_RAYS = CTC_MAX_SURFACE_RUNS * CTC_MAX_RUN_LENGTH;

/* One ray for each voxel near gas, along the direction out of the gas. */
typedef struct {
    int count;
    int output_index[MAX_RAYS];
    CtcVec3 origin[MAX_RAYS], normal[MAX_RAYS];
    float hu[MAX_RAYS];         /* at the origin */
    float surface_mm[MAX_RAYS]; /* the distance to the gas surface: negative behind it, and NAN if out of range */
} Rays;

/* Sets `gradients` to the direction out of the gas at each voxel of `window`, from its 5 x 5 x 5 neighborhood. */
static inline void compute_gas_gradients(const CtcWindow *window, int gradients[3][CTC_MAX_RUN_LENGTH])
{
    static const int16_t smoothing_kernel[] = {1, 3, 4, 3, 1}, derivative_kernel[] = {-2, -3, 0, 3, 2};
    constexpr int column_count = CTC_MAX_RUN_LENGTH + CTC_PADDING_VOXELS;
    int sums[3][column_count];
#pragma omp simd simdlen(8)
    for (int i = 0; i < column_count; i++) {
        int x_sum = 0, y_sum = 0, z_sum = 0;
#pragma GCC unroll 5
        for (int k = 0; k < 5; k++) {
            int16_t smoothed = 0, derivative = 0;
#pragma GCC unroll 5
            for (int j = 0; j < 5; j++) {
                int16_t hu = window->hu[i - 2 + (j - 2) * window->face_offsets[3] + (k - 2) * window->face_offsets[5]];
                hu = MIN(hu, GAS_EDGE_HU) - GAS_EDGE_HU;
                smoothed += smoothing_kernel[j] * hu;
                derivative += derivative_kernel[j] * hu;
            }
            x_sum += smoothing_kernel[k] * smoothed;
            y_sum += smoothing_kernel[k] * derivative;
            z_sum += derivative_kernel[k] * smoothed;
        }
        sums[0][i] = x_sum;
        sums[1][i] = y_sum;
        sums[2][i] = z_sum;
    }
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
#pragma omp simd
        for (int i = 0; i < CTC_MAX_RUN_LENGTH; i++) {
            int gradient = 0;
#pragma GCC unroll 5
            for (int j = 0; j < 5; j++)
                gradient += (axis == 0 ? derivative_kernel : smoothing_kernel)[j] * sums[axis][i + j];
            gradients[axis][i] = gradient;
        }
}

/* Sets `is_near_gas` for the voxels of `window`. Returns whether it holds for any of the first `length`. */
static inline bool flag_voxels_near_gas(const CtcWindow *window, int16_t length, int16_t *restrict is_near_gas)
{
    int16_t has_any = 0;
#pragma omp simd reduction(| : has_any)
    for (int16_t i = 0; i < CTC_MAX_RUN_LENGTH; i++) {
        int16_t min_hu = window->hu[i];
#pragma GCC unroll 6
        for (int face = 0; face < CTC_FACE_COUNT; face++)
            min_hu = MIN(min_hu, window->hu[i + 2 * window->face_offsets[face]]);
        has_any |= is_near_gas[i] = (min_hu < GAS_EDGE_HU) & (i < length);
    }
    return has_any;
}

/* Appends the rays of `run`, with normals that are not yet unit vectors. */
CTC_VECTORIZED static void append_rays(Rays *rays, const CtcVolume *ct, CtcRun run, int first_output_index)
{
    CtcWindowBuffer buffer;
    const CtcWindow window = ctc_run_get_window(run, ct, &buffer);
    int16_t is_near_gas[CTC_MAX_RUN_LENGTH];
    if (!flag_voxels_near_gas(&window, run.length, is_near_gas))
        return;
    int gradients[3][CTC_MAX_RUN_LENGTH], count = rays->count;
    compute_gas_gradients(&window, gradients);
    for (int i = 0; i < run.length; i++) {
        rays->output_index[count] = first_output_index + i;
        rays->origin[count] = ctc_make_vec3(run.x + i, run.y, run.z);
        rays->normal[count] = ctc_make_vec3(gradients[0][i], gradients[1][i], gradients[2][i]);
        rays->hu[count] = window.hu[i];
        count += is_near_gas[i] & ((gradients[0][i] | gradients[1][i] | gradients[2][i]) != 0);
    }
    rays->count = count;
}

/* Marches all rays together. Termination is unpredictable, so the loop over the active rays has no branch: it writes a
 * result for each, and compacts those that continue. */
static inline void find_surfaces(Rays *rays, const CtcVolume *ct, float blur_mm)
{
    const int step_counts[] = {ceilf(SOLID_RANGE_SIGMAS * blur_mm / RAY_STEP_MM),
                               ceilf(GAS_RANGE_SIGMAS * blur_mm / RAY_STEP_MM)};
    const float steps_mm[] = {-RAY_STEP_MM, RAY_STEP_MM}, miss_offsets[] = {NAN, 0};
    int active[MAX_RAYS], active_count = rays->count;
    float last_hu[MAX_RAYS], next_hu[MAX_RAYS];
    CtcVec3 points[MAX_RAYS];
    for (int k = 0; k < active_count; k++) {
        active[k] = k;
        last_hu[k] = rays->hu[k];
    }
    for (int i = 1; active_count > 0; i++) {
        for (int k = 0; k < active_count; k++)
            points[k] = ctc_vec3_add_scaled(rays->origin[active[k]], rays->normal[active[k]],
                                            i * steps_mm[last_hu[k] < CTC_WALL_HU]);
        ctc_volume_sample_points(ct, points, active_count, next_hu);
        int count = 0;
        for (int k = 0; k < active_count; k++) {
            bool is_gas = last_hu[k] < CTC_WALL_HU, is_hit = (next_hu[k] < CTC_WALL_HU) != is_gas;
            rays->surface_mm[active[k]] =
                (i - (next_hu[k] - CTC_WALL_HU) / (next_hu[k] - last_hu[k])) * steps_mm[is_gas] + miss_offsets[is_hit];
            active[count] = active[k];
            last_hu[count] = next_hu[k];
            count += !is_hit & (i < step_counts[is_gas]);
        }
        active_count = count;
    }
}

/* Writes to `hu` the attenuation at `depth_mm` behind the surface of each of `rays`, or at a ray's origin if it found
 * none. */
static inline void sample_behind_surfaces(const Rays *rays, const CtcVolume *ct, float depth_mm, float *hu)
{
    CtcVec3 points[MAX_RAYS];
    for (int k = 0; k < rays->count; k++)
        points[k] = ctc_vec3_add_scaled(rays->origin[k], rays->normal[k],
                                        isnan(rays->surface_mm[k]) ? 0 : rays->surface_mm[k] + depth_mm);
    ctc_volume_sample_points(ct, points, rays->count, hu);
}

/* Estimates the attenuation of the material at the surface from samples at two depths behind it. */
static inline float extrapolate_surface_hu(float near_hu, float far_hu, float gravity_cosine)
{
    float drop_hu = near_hu - ctc_max(far_hu, CTC_TISSUE_HU);
    if (drop_hu > 0) {
        /* If there is also gas behind the film, the correction is reduced, because it would erase a thin fold. */
        float backing_weight = ctc_clamp((far_hu - CTC_WALL_HU) / (GAS_EDGE_HU - CTC_WALL_HU), 0, 1);
        return near_hu + backing_weight * FILM_GAIN * drop_hu;
    }
    float level_weight = ctc_clamp((gravity_cosine - STEEP_COSINE) / (LEVEL_COSINE - STEEP_COSINE), 0, 1);
    return ctc_interpolate_linear(near_hu + WALL_GAIN * drop_hu, near_hu - drop_hu, level_weight);
}

/* Writes one result for each of `rays`, which must not be empty, to `gas_free_hu`. */
CTC_VECTORIZED static void trace_rays(Rays *rays, const CtcLumen *lumen, float blur_mm, float *restrict gas_free_hu)
{
    for (int k = 0; k < rays->count; k++)
        rays->normal[k] = ctc_vec3_normalize(rays->normal[k]);
    find_surfaces(rays, lumen->ct, blur_mm);
    float near_hu[MAX_RAYS], far_hu[MAX_RAYS];
    sample_behind_surfaces(rays, lumen->ct, NEAR_DEPTH_SIGMAS * blur_mm, near_hu);
    sample_behind_surfaces(rays, lumen->ct, FAR_DEPTH_SIGMAS * blur_mm, far_hu);
    const CtcVec3 gravity = lumen->gravity;
    for (int k = 0; k < rays->count; k++) {
        float hu = rays->hu[k], surface_mm = rays->surface_mm[k];
        float behind_hu = extrapolate_surface_hu(near_hu[k], far_hu[k], ctc_vec3_dot(rays->normal[k], gravity));
        float depth_weight =
            ctc_clamp((-surface_mm / blur_mm - GAS_FADE_SIGMAS) / (SOLID_RANGE_SIGMAS - GAS_FADE_SIGMAS), 0, 1);
        gas_free_hu[k] = isnan(surface_mm) ? NAN : ctc_max(ctc_interpolate_linear(behind_hu, hu, depth_weight), hu);
    }
}

void ctc_fluid_estimate_gas_free_hu(const CtcLumen *lumen, const CtcRun *runs, int run_count, float blur_mm,
                                    float *gas_free_hu)
{
    Rays rays;
    rays.count = 0;
    for (int i = 0; i < run_count; i++)
        append_rays(&rays, lumen->ct, runs[i], i * CTC_MAX_RUN_LENGTH);
    for (int i = 0; i < run_count * CTC_MAX_RUN_LENGTH; i++)
        gas_free_hu[i] = NAN;
    if (rays.count == 0)
        return;
    float results[MAX_RAYS];
    trace_rays(&rays, lumen, sqrtf(blur_mm * blur_mm + RAY_BLUR_MM * RAY_BLUR_MM), results);
    for (int k = 0; k < rays.count; k++)
        gas_free_hu[rays.output_index[k]] = results[k];
}
