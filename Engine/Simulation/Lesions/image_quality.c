#include "Engine/Simulation/Lesions/image_quality.h"

#include "Engine/Image/statistics.h"
#include "Engine/Simulation/random.h"

constexpr int EDGE_SAMPLE_COUNT = 4000;
constexpr float EDGE_MIN_COSINE = 0.96f;
constexpr float EDGE_STEP_MM = 0.05f;
constexpr float EDGE_MAX_DISTANCE_MM = 8.0f;
/* From gas to a wall with fat behind it, these two levels lie 1.4 sigma apart. */
constexpr int EDGE_LOW_HU = -800;
constexpr int EDGE_HIGH_HU = -300;
constexpr float EDGE_SIGMAS = 1.4f;
/* Curved and thin walls can only widen an edge, so a low quantile of the widths estimates the point spread. */
constexpr float EDGE_QUANTILE = 0.3f;
constexpr float MIN_BLUR_PIXELS = 0.4f;

constexpr int NOISE_STRIDE = 3;
/* Noise in gas is often clipped. */
constexpr int UNCLIPPED_MIN_HU = -250;
constexpr float MEDIAN_TO_DEVIATION = 1.4826f;

static float compute_array_quantile(const GArray *values, float fraction)
{
    return ctc_compute_quantile((const float *)values->data, (int)values->len, fraction);
}

/* Returns the distance from @start along @direction at which @scan crosses @level_hu, or NAN if it does not. */
static float measure_distance_to_level(const CtcVolume *scan, CtcVec3 start, CtcVec3 direction, float level_hu)
{
    bool below = ctc_volume_sample(scan, start) < level_hu;
    for (int i = 1; i * EDGE_STEP_MM < EDGE_MAX_DISTANCE_MM; i++)
        if ((ctc_volume_sample(scan, ctc_vec3_add_scaled(start, direction, i * EDGE_STEP_MM)) < level_hu) != below)
            return (i - 0.5f) * EDGE_STEP_MM;
    return NAN;
}

/* Subtracts the variance of 1/6 voxel^2 that linear interpolation adds to @widths_mm. */
static float convert_edge_widths_to_sigma(GArray *widths_mm, float spacing_mm)
{
    float sigma = compute_array_quantile(widths_mm, EDGE_QUANTILE) / EDGE_SIGMAS / spacing_mm;
    return spacing_mm * sqrtf(ctc_max(sigma * sigma - 1.0f / 6, MIN_BLUR_PIXELS * MIN_BLUR_PIXELS));
}

CtcVec3 ctc_estimate_blur_mm(const CtcVolume *scan, const CtcSiteSampler *sites)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(0);
    g_autoptr(GArray) in_plane = g_array_new(false, false, sizeof(float));
    g_autoptr(GArray) along_z = g_array_new(false, false, sizeof(float));
    for (int i = 0; i < EDGE_SAMPLE_COUNT; i++) {
        CtcSite site;
        if (!ctc_sample_site(sites, rand, false, &site) || site.on_fold)
            continue;
        CtcVec3 point = site.frame.origin, normal = site.frame.normal;
        bool faces_z = fabsf(normal.z) > EDGE_MIN_COSINE;
        float hu = ctc_volume_sample(scan, point);
        if ((!faces_z && fabsf(normal.z) > 1 - EDGE_MIN_COSINE) || hu < EDGE_LOW_HU || hu > EDGE_HIGH_HU)
            continue;
        float width_mm = measure_distance_to_level(scan, point, normal, EDGE_LOW_HU) +
                         measure_distance_to_level(scan, point, ctc_vec3_scale(normal, -1), EDGE_HIGH_HU);
        if (!isnan(width_mm))
            g_array_append_val(faces_z ? along_z : in_plane, width_mm);
    }
    float in_plane_mm = convert_edge_widths_to_sigma(in_plane, scan->grid.spacing_mm.x);
    return ctc_make_vec3(in_plane_mm, in_plane_mm, convert_edge_widths_to_sigma(along_z, scan->grid.spacing_mm.z));
}

/* Estimates the variance of the finite difference at @first_offset. If @second_offset is not 0, it uses the mixed
 * second difference, which suppresses anatomy. The median makes the estimate robust to edges. */
static float estimate_difference_variance(const CtcVolume *scan, CtcBox box, size_t first_offset, size_t second_offset)
{
    g_autoptr(GArray) differences = g_array_new(false, false, sizeof(float));
    for (int z = box.low[2]; z < box.high[2] - 1; z += NOISE_STRIDE)
        for (int y = box.low[1]; y < box.high[1] - 1 && !scan->missing[z + 1]; y += NOISE_STRIDE)
            for (int x = box.low[0]; x < box.high[0] - 1; x += NOISE_STRIDE) {
                const int16_t *hu = scan->hu + ctc_grid_get_index(&scan->grid, x, y, z);
                float difference = abs(hu[first_offset] - hu[0] -
                                       (second_offset > 0 ? hu[second_offset + first_offset] - hu[second_offset] : 0));
                if (MIN(hu[0], hu[first_offset + second_offset]) > UNCLIPPED_MIN_HU)
                    g_array_append_val(differences, difference);
            }
    return powf(MEDIAN_TO_DEVIATION * compute_array_quantile(differences, 0.5f), 2) + 1e-3f;
}

/* A finite difference along an axis multiplies the variance by @variance_ratio = 2 (1 - correlation). White noise
 * smoothed with a Gaussian has a correlation of exp(-1 / (4 sigma^2)) between adjacent voxels. */
static float compute_correlation_sigma_voxels(float variance_ratio)
{
    return 0.5f / sqrtf(-logf(ctc_clamp(1 - variance_ratio / 2, 0.01f, 0.9f)));
}

CtcNoiseEstimate ctc_estimate_noise(const CtcVolume *scan, CtcBox box)
{
    const CtcGrid *grid = &scan->grid;
    size_t row_stride = grid->nx, slice_stride = row_stride * grid->ny;
    float x = estimate_difference_variance(scan, box, 1, 0), y = estimate_difference_variance(scan, box, row_stride, 0);
    float xy = estimate_difference_variance(scan, box, 1, row_stride),
          xz = estimate_difference_variance(scan, box, 1, slice_stride);
    /* The second term limits the estimate in a noise-free scan, where all differences come from anatomy. */
    float variance = ctc_min(x * y / xy, 2 * xy);
    return (CtcNoiseEstimate){sqrtf(variance),
                              ctc_make_vec3(compute_correlation_sigma_voxels(xy / y) * grid->spacing_mm.x,
                                            compute_correlation_sigma_voxels(xy / x) * grid->spacing_mm.y,
                                            compute_correlation_sigma_voxels(xz / x) * grid->spacing_mm.z)};
}
