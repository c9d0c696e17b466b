#include "Engine/Simulation/Augmentation/scan_transform.h"

#include "Engine/Image/binomial.h"
#include "Engine/Image/kernel.h"
#include "Engine/Simulation/random.h"

/* This threshold is above the attenuation of soft tissue and its noise. */
constexpr int TAGGING_MIN_HU = 100;
/* The noise is tiled with this period in rows and slices, which is much larger than any region that the detector reads.
 */
constexpr int NOISE_ROWS = 61;
constexpr int NOISE_SLICES = 47;
constexpr int THICKENING_RADIUS_ROWS = 4;
constexpr int NEAR_GAS_HU = -150;
constexpr int GAS_NOISE_HU = 60;
constexpr float THICK_SEGMENT_GAIN = 2;
constexpr int MAX_UNTAGGED_HU = 60;
constexpr int WATER_HU = 10;

CtcScanTransform ctc_sample_scan_transform(guint32 seed)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
    CtcScanTransform transform = {.noise_seed = g_rand_int(rand)};
    transform.pixel_mm = ctc_sample_bernoulli(rand, 0.5f) ? ctc_sample_uniform(rand, 0.7f, 0.98f) : 0;
    transform.slice_mm = ctc_sample_bernoulli(rand, 0.45f) ? ctc_sample_log_uniform(rand, 1.25f, 4) : 0;
    transform.sharpening = ctc_sample_uniform(rand, -0.8f, 1);
    transform.tagging_change = ctc_sample_uniform(rand, -0.55f, 0.25f);
    transform.noise_hu = ctc_sample_bernoulli(rand, 0.75f) ? ctc_sample_log_uniform(rand, 10, 60) : 0;
    transform.noise_sigma_mm = ctc_sample_uniform(rand, 0.3f, 0.7f);
    transform.mirrored = ctc_sample_bernoulli(rand, 0.5f);
    /* Anisotropic scaling varies the thickness of folds as between patients. The factors are normalized to a mean scale
     * of their own, which varies the caliber. */
    float x = ctc_sample_log_uniform(rand, 0.7f, 1.43f), y = ctc_sample_log_uniform(rand, 0.7f, 1.43f),
          z = ctc_sample_log_uniform(rand, 0.7f, 1.43f);
    transform.scale_change = ctc_vec3_subtract(
        ctc_vec3_scale(ctc_make_vec3(x, y, z), ctc_sample_log_uniform(rand, 0.75f, 1.1f) / cbrtf(x * y * z)),
        ctc_make_vec3(1, 1, 1));
    transform.wall_thickening = ctc_sample_bernoulli(rand, 0.6f) ? ctc_sample_uniform(rand, 1, 6) : 0;
    transform.has_thick_segments = transform.wall_thickening > 0 && ctc_sample_bernoulli(rand, 0.6f);
    transform.untagged = ctc_sample_bernoulli(rand, 0.25f);
    return transform;
}

/* Amplifies the blurred gas-wall edge by @gain, clamped to soft tissue, which moves the wall into the gas. The gain is
 * scaled by the positive part of @modulation, unless that is nullptr. Tagged fluid levels are skipped; they are
 * parallel to the rows in every position except decubitus. */
static void thicken_walls(CtcVolume *scan, float gain, const CtcRandomField *modulation)
{
    g_autoptr(CtcVolume) blurred = ctc_volume_smooth_binomial(scan);
    g_autoptr(CtcVolume) twice_blurred = ctc_volume_smooth_binomial(blurred);
    size_t row_offset = (size_t)THICKENING_RADIUS_ROWS * scan->grid.nx, count = ctc_grid_get_voxel_count(&scan->grid);
#pragma omp parallel for
    for (size_t i = row_offset; i < count - MIN(row_offset, count); i++) {
        float edge = twice_blurred->hu[i] - CTC_GAS_HU - GAS_NOISE_HU;
        if (edge <= 0 || twice_blurred->hu[i] >= NEAR_GAS_HU ||
            MAX(blurred->hu[i - row_offset], blurred->hu[i + row_offset]) >= TAGGING_MIN_HU)
            continue;
        if (modulation != nullptr)
            edge *= powf(
                ctc_max(ctc_random_field_get_value(modulation, ctc_grid_get_point_at_index(&scan->grid, i)) + 0.5f, 0),
                2);
        scan->hu[i] = MAX(scan->hu[i], ctc_round_hu(ctc_min(scan->hu[i] + gain * edge, CTC_TISSUE_HU)));
    }
}

/* The mapping is continuous, so that the blurred edge of a pool leaves no seam. */
CTC_VECTORIZED static void remove_tagging(int16_t *hu, size_t count)
{
    for (size_t i = 0; i < count; i++)
        hu[i] = (int16_t)(hu[i] <= MAX_UNTAGGED_HU ? hu[i]
                                                   : MAX(MAX_UNTAGGED_HU - (hu[i] - MAX_UNTAGGED_HU) / 4, WATER_HU));
}

void ctc_scan_transform_deform_anatomy(const CtcScanTransform *transform, CtcVolume *scan)
{
    if (transform->untagged)
        remove_tagging(scan->hu, ctc_grid_get_voxel_count(&scan->grid));
    if (transform->wall_thickening > 0)
        thicken_walls(scan, transform->wall_thickening, nullptr);
    if (transform->has_thick_segments) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(transform->noise_seed);
        CtcRandomField modulation = ctc_sample_random_field(rand, ctc_sample_uniform(rand, 90, 200));
        thicken_walls(scan, THICK_SEGMENT_GAIN, &modulation);
    }
    scan->grid.spacing_mm.x *= 1 + transform->scale_change.x;
    scan->grid.spacing_mm.y *= 1 + transform->scale_change.y;
    scan->grid.spacing_mm.z *= 1 + transform->scale_change.z;
}

CtcVec3 ctc_scan_transform_map_point(const CtcScanTransform *transform, CtcVec3 point_mm)
{
    return ctc_make_vec3(transform->mirrored ? -point_mm.x : point_mm.x, point_mm.y, point_mm.z);
}

/* Writes all but the first and last voxel of @output. The rows before and after @row must be readable. */
CTC_VECTORIZED static void transform_row(int16_t *restrict output, const int16_t *restrict row, int nx,
                                         const float *restrict noise, CtcScanTransform transform)
{
    const int16_t *previous_row = row - nx, *next_row = row + nx;
    for (int x = 1; x < nx - 1; x++) {
        int corners = previous_row[x - 1] + previous_row[x + 1] + next_row[x - 1] + next_row[x + 1];
        int sides = previous_row[x] + next_row[x] + row[x - 1] + row[x + 1];
        float hu = row[x] + transform.sharpening * (12 * row[x] - 2 * sides - corners) / 16;
        hu += transform.tagging_change * ctc_max(hu - TAGGING_MIN_HU, 0);
        output[x] = ctc_round_hu(hu + transform.noise_hu * noise[x]);
    }
}

static void mirror_row(int16_t *row, int nx)
{
    for (int left = 0, right = nx - 1; left < right; left++, right--) {
        int16_t hu = row[left];
        row[left] = row[right];
        row[right] = hu;
    }
}

static void transform_slice(CtcVolume *volume, int z, const CtcField *noise, const CtcScanTransform *transform)
{
    int nx = volume->grid.nx, ny = volume->grid.ny;
    int16_t *slice = volume->hu + ctc_grid_get_index(&volume->grid, 0, 0, z);
    g_autofree int16_t *original = g_memdup2(slice, sizeof(int16_t) * nx * ny);
    for (int y = 1; y < ny - 1; y++)
        transform_row(slice + y * nx, original + y * nx, nx,
                      noise->values + ctc_grid_get_index(&noise->grid, 0, y % NOISE_ROWS, z % NOISE_SLICES),
                      *transform);
    for (int y = 0; y < ny && transform->mirrored; y++)
        mirror_row(slice + y * nx, nx);
}

CtcVolume *ctc_scan_transform_simulate_acquisition(const CtcScanTransform *transform, const CtcVolume *scan)
{
    CtcVec3 original_spacing = scan->grid.spacing_mm;
    CtcVec3 spacing = ctc_make_vec3(ctc_max(original_spacing.x, transform->pixel_mm),
                                    ctc_max(original_spacing.y, transform->pixel_mm),
                                    ctc_max(original_spacing.z, transform->slice_mm));
    CtcGrid grid = ctc_grid_change_spacing(&scan->grid, spacing);
    CtcVolume *transformed =
        ctc_vec3_get_distance(original_spacing, spacing) > 0 ? ctc_volume_resample(scan, &grid) : ctc_volume_copy(scan);

    g_autoptr(GRand) rand = g_rand_new_with_seed(transform->noise_seed);
    CtcGrid tile = {grid.nx, NOISE_ROWS, NOISE_SLICES, grid.origin_mm, spacing};
    g_autoptr(CtcField) noise =
        ctc_sample_noise_field(rand, &tile, ctc_make_vec3(transform->noise_sigma_mm, transform->noise_sigma_mm, 0.45f));
#pragma omp parallel for schedule(dynamic, 8)
    for (int z = 0; z < grid.nz; z++)
        transform_slice(transformed, z, noise, transform);
    if (transform->mirrored)
        transformed->grid.origin_mm.x = -ctc_grid_get_point(&grid, grid.nx - 1, 0, 0).x;
    return transformed;
}
