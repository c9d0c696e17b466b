/* Measures the attenuation and the noise of the tagging, in one pass over the pools. */
#include "Engine/Cleansing/fluid.h"

#include "Engine/Image/kernel.h"

constexpr float MAP_BLUR_MM = 2.5f;
/* The weight of a pool's boundary voxels, whose attenuation is too low near a wall and especially near a thin fold. */
constexpr float BOUNDARY_WEIGHT = 0.1f;

typedef struct {
    uint32_t cell; /* in the map */
    int16_t hu;
    bool is_interior;
} PoolSample;

static inline PoolSample sample_pool(const CtcLumen *lumen, CtcFloodVoxel voxel, const CtcGrid *map_grid)
{
    const CtcGrid *grid = &lumen->ct->grid;
    size_t index = ctc_flood_get_index(grid, voxel);
    uint8_t flags = CTC_FLAG_POOL;
#pragma GCC unroll 6
    for (int face = 0; face < CTC_FACE_COUNT; face++)
        flags &= lumen->labels[index + ctc_flood_get_face_offset(grid, voxel, face)];
    return (PoolSample){ctc_grid_find_nearest_index(map_grid, ctc_grid_get_point(grid, voxel.x, voxel.y, voxel.z)),
                        lumen->ct->hu[index], flags != 0};
}

/* Fills `samples` for `pools`. The noise comes from the differences between pool voxels that are two steps apart, whose
 * noise is independent. */
static CtcTagging sample_pools(PoolSample *samples, const CtcLumen *lumen, const GArray *pools, const CtcGrid *map_grid)
{
    const CtcGrid *grid = &lumen->ct->grid;
    int64_t sum_hu = 0, sum_of_squares = 0, pair_count = 0;
#pragma omp parallel for reduction(+ : sum_hu, sum_of_squares, pair_count)
    for (guint i = 0; i < pools->len; i++) {
        CtcFloodVoxel voxel = g_array_index(pools, CtcFloodVoxel, i);
        PoolSample sample = sample_pool(lumen, voxel, map_grid);
        size_t other = ctc_flood_get_index(grid, ctc_flood_get_neighbor(grid, voxel, i % CTC_FACE_COUNT, 2));
        int64_t difference = sample.hu - lumen->ct->hu[other], is_pair = (lumen->labels[other] & CTC_FLAG_POOL) != 0;
        sum_hu += sample.hu;
        sum_of_squares += is_pair * difference * difference;
        pair_count += is_pair;
        samples[i] = sample;
    }
    float mean_hu = (double)sum_hu / pools->len;
    double noise_hu = sqrt((double)sum_of_squares / (2 * MAX(pair_count, 1)));
    return (CtcTagging){.mean_hu = mean_hu, .relative_noise = noise_hu / (mean_hu - CTC_TISSUE_HU)};
}

/* Returns a new field with the local volume fraction of `samples`, multiplied by their attenuation if `weights_hu`. */
static CtcField *map_samples(const PoolSample *samples, guint count, const CtcGrid *grid, bool weights_hu)
{
    const float voxel_fraction = powf(CTC_WORKING_SPACING_MM / CTC_TAGGING_MAP_SPACING_MM, 3),
                weights[] = {BOUNDARY_WEIGHT * voxel_fraction, voxel_fraction};
    CtcField *field = ctc_field_new(grid);
    for (guint i = 0; i < count; i++)
        field->values[samples[i].cell] += weights[samples[i].is_interior] * (weights_hu ? samples[i].hu : 1);
    ctc_field_blur(field, ctc_make_vec3(MAP_BLUR_MM, MAP_BLUR_MM, MAP_BLUR_MM));
    return field;
}

static void remove_interior_voxels(GArray *pools, const PoolSample *samples, guint count)
{
    CtcFloodVoxel *voxels = &g_array_index(pools, CtcFloodVoxel, 0);
    guint boundary_count = 0;
    for (guint i = 0; i < count; i++) {
        voxels[boundary_count] = voxels[i];
        boundary_count += !samples[i].is_interior;
    }
    g_array_set_size(pools, boundary_count);
}

CtcTagging ctc_fluid_measure_tagging(const CtcLumen *lumen, GArray *pools)
{
    constexpr float spacing_mm = CTC_TAGGING_MAP_SPACING_MM;
    CtcGrid grid = ctc_grid_change_spacing(&lumen->ct->grid, ctc_make_vec3(spacing_mm, spacing_mm, spacing_mm));
    guint count = pools->len;
    g_autofree PoolSample *samples = ctc_allocate_voxels(count, sizeof(PoolSample));
    CtcTagging tagging = sample_pools(samples, lumen, pools, &grid);
#pragma omp parallel sections
    {
        tagging.pool_fraction = map_samples(samples, count, &grid, false);
#pragma omp section
        tagging.weighted_hu = map_samples(samples, count, &grid, true);
#pragma omp section
        remove_interior_voxels(pools, samples, count);
    }
    return tagging;
}

void ctc_tagging_clear(CtcTagging *tagging)
{
    ctc_field_free(tagging->pool_fraction);
    ctc_field_free(tagging->weighted_hu);
}
