/* Each voxel of the zone is a mixture of gas, tagging and tissue (after Serlie's three-material model). Its tissue
 * fraction is preserved and the remainder becomes gas, which gives the wall the edge profile that it would have in
 * gas. */
#include "Engine/Cleansing/fluid.h"

#include "Engine/Image/kernel.h"

/* Where pools fill less than about this fraction of the neighborhood, the mean tagging attenuation dominates. */
constexpr float PRIOR_WEIGHT = 0.003f;
/* Pseudo-enhancement raises the attenuation of tissue within tagging by up to this fraction of their difference. */
constexpr float ENHANCEMENT_FRACTION = 0.16f;
/* Tissue fractions within this distance of 0 or 1 are treated as noise. */
constexpr float NOISE_FRACTION = 0.08f;

/* A run intersects this many cells of a map. */
constexpr int RUN_CELL_COUNT = CTC_MAX_RUN_LENGTH / CTC_TAGGING_MAP_STEP + 1;
constexpr int RUN_CELL_VOXELS = RUN_CELL_COUNT * CTC_TAGGING_MAP_STEP;

/* Writes to `values` the trilinear interpolation of `map` at the voxels of the cells that `run` intersects. The voxels
 * of a cell share its corners, so they are computed as one vector. */
static inline void sample_map(float values[restrict RUN_CELL_VOXELS], const CtcField *map, CtcRun run)
{
    const CtcGrid *grid = &map->grid;
    CtcCell row = ctc_grid_get_cell(grid, ctc_vec3_scale(ctc_make_vec3(0, run.y, run.z), 1.0f / CTC_TAGGING_MAP_STEP));
    for (int k = 0; k * CTC_TAGGING_MAP_STEP < run.x % CTC_TAGGING_MAP_STEP + run.length; k++) {
        int x = MIN(run.x / CTC_TAGGING_MAP_STEP + k, grid->nx - 1);
#pragma omp simd
        for (int i = 0; i < CTC_TAGGING_MAP_STEP; i++) {
            CtcCell cell = {row.first_index + x,
                            x + 1 < grid->nx,
                            row.dy,
                            row.dz,
                            {(float)i / CTC_TAGGING_MAP_STEP, row.weights.y, row.weights.z}};
            values[k * CTC_TAGGING_MAP_STEP + i] = CTC_INTERPOLATE_CELL(map->values, cell);
        }
    }
}

/* Returns the tissue fraction of a gas-free mixture with attenuation `hu`, given the local values of `tagging`. */
static inline float compute_tissue_fraction(const CtcTagging *tagging, float pool_fraction, float weighted_hu, float hu)
{
    float tagging_hu = (weighted_hu + PRIOR_WEIGHT * tagging->mean_hu) / (pool_fraction + PRIOR_WEIGHT);
    float tissue_hu = ctc_interpolate_tagging_hu(tagging_hu, ENHANCEMENT_FRACTION * pool_fraction);
    return ctc_clamp(((tagging_hu - hu) / (tagging_hu - tissue_hu) - NOISE_FRACTION) / (1 - 2 * NOISE_FRACTION), 0, 1);
}

CTC_VECTORIZED static void unmix_run(CtcLumen *lumen, const CtcTagging *tagging, CtcRun run, const float *gas_free_hu)
{
    size_t index = ctc_run_get_index(&lumen->ct->grid, run);
    CtcWindowBuffer buffer;
    const int16_t *scanned_hu = ctc_run_get_window(run, lumen->ct, &buffer).hu;
    float pool_fractions[RUN_CELL_VOXELS] = {}, weighted_hu[RUN_CELL_VOXELS] = {};
    sample_map(pool_fractions, tagging->pool_fraction, run);
    sample_map(weighted_hu, tagging->weighted_hu, run);
    int first = run.x % CTC_TAGGING_MAP_STEP;
    int16_t unmixed_hu[CTC_MAX_RUN_LENGTH];
#pragma omp simd
    for (int i = 0; i < CTC_MAX_RUN_LENGTH; i++) {
        float hu = scanned_hu[i], material_hu = isnan(gas_free_hu[i]) ? hu : gas_free_hu[i];
        float solid_fraction = (hu - CTC_GAS_HU) / (material_hu - CTC_GAS_HU);
        float tissue_fraction = solid_fraction * compute_tissue_fraction(tagging, pool_fractions[first + i],
                                                                         weighted_hu[first + i], material_hu);
        unmixed_hu[i] = ctc_round_hu(
            material_hu > CTC_TISSUE_HU ? ctc_interpolate_linear(CTC_GAS_HU, CTC_TISSUE_HU, tissue_fraction) : hu);
    }
    uint8_t *labels = lumen->labels + index;
    int16_t *cleansed_hu = lumen->cleansed->hu + index;
    for (int i = 0; i < run.length; i++) {
        bool is_bright_fringe =
            (scanned_hu[i] > CTC_TISSUE_HU) & ((labels[i] & (CTC_FLAG_ZONE | CTC_FLAG_FRINGE)) != CTC_FLAG_ZONE);
        cleansed_hu[i] = unmixed_hu[i] + is_bright_fringe * (CTC_TISSUE_HU - unmixed_hu[i]);
        labels[i] |= (!is_bright_fringe & !isnan(gas_free_hu[i])) * CTC_FLAG_SURFACE;
    }
}

void ctc_fluid_unmix_zone(CtcLumen *lumen, const CtcRunSet *zone, const CtcTagging *tagging, float blur_mm)
{
#pragma omp parallel for schedule(dynamic, 16)
    for (guint first = 0; first < zone->runs->len; first += CTC_MAX_SURFACE_RUNS) {
        const CtcRun *runs = &g_array_index(zone->runs, CtcRun, first);
        int run_count = MIN(zone->runs->len - first, CTC_MAX_SURFACE_RUNS);
        float gas_free_hu[CTC_MAX_SURFACE_RUNS * CTC_MAX_RUN_LENGTH];
        for (int i = 0; i < run_count; i++)
            ctc_fluid_prefetch_run(lumen, runs[i]);
        ctc_fluid_estimate_gas_free_hu(lumen, runs, run_count, blur_mm, gas_free_hu);
        for (int i = 0; i < run_count; i++)
            unmix_run(lumen, tagging, runs[i], &gas_free_hu[(size_t)i * CTC_MAX_RUN_LENGTH]);
    }
}
