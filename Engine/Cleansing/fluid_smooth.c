/* Unmixing leaves two artifacts. One is the waterline, a thin ridge or groove where gas, tagging and wall meet,
 * because one value cannot determine three fractions. The other is noise, amplified by the ratio of gas contrast to
 * tagging contrast. */
#include "Engine/Cleansing/fluid.h"

#include <string.h>

#include "Engine/Image/kernel.h"

/* Each pass adds up to this fraction of a voxel's difference from each neighbor, which is a blur of half a voxel. */
constexpr float DIFFUSION_RATE = 0.125f;
constexpr int MAX_PASSES = 3;

/* Noise relative to the contrast of tagging and tissue: the level that needs no pass, and the increment per pass. */
constexpr float MAX_UNFILTERED_NOISE = 0.02f;
constexpr float NOISE_PER_PASS = 0.06f;

/* The filtered voxels of one run. */
typedef struct {
    int16_t hu[CTC_MAX_RUN_LENGTH];
} FilteredRun;

static int16_t compute_median_of_three(int16_t a, int16_t b, int16_t c)
{
    return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

/* The waterline is horizontal and at most two voxels thick, so a 5-voxel median along gravity removes it and
 * preserves edges. */
CTC_VECTORIZED static void remove_waterline(int16_t *restrict filtered, const CtcLumen *lumen, CtcRun run,
                                            int gravity_face)
{
    CtcWindowBuffer buffer;
    const CtcWindow window = ctc_run_get_window(run, lumen->cleansed, &buffer);
    const ptrdiff_t down = window.face_offsets[gravity_face];
    const int16_t *hu = window.hu;
#pragma omp simd
    for (int i = 0; i < CTC_MAX_RUN_LENGTH; i++) {
        int16_t a = hu[i - 2 * down], b = hu[i - down], c = hu[i + down], d = hu[i + 2 * down];
        filtered[i] = compute_median_of_three(hu[i], MAX(MIN(a, b), MIN(c, d)), MIN(MAX(a, b), MAX(c, d)));
    }
    const uint8_t *labels = lumen->labels + ctc_run_get_index(&lumen->ct->grid, run);
    for (int i = 0; i < run.length; i++)
        filtered[i] = hu[i] + (filtered[i] - hu[i]) * ((labels[i] & CTC_FLAG_SURFACE) != 0);
}

CTC_VECTORIZED static void diffuse_run(int16_t *restrict filtered, const CtcVolume *cleansed, CtcRun run, float rate)
{
    CtcWindowBuffer buffer;
    const CtcWindow window = ctc_run_get_window(run, cleansed, &buffer);
#pragma omp simd
    for (int i = 0; i < CTC_MAX_RUN_LENGTH; i++) {
        int16_t center = window.hu[i], laplacian = 0;
#pragma GCC unroll 6
        for (int face = 0; face < CTC_FACE_COUNT; face++)
            laplacian += window.hu[i + window.face_offsets[face]] - center;
        filtered[i] = ctc_round_hu(center + rate * laplacian);
    }
}

static void store_zone(CtcVolume *cleansed, const CtcRunSet *zone, const FilteredRun *filtered)
{
#pragma omp parallel for
    for (guint i = 0; i < zone->runs->len; i++) {
        CtcRun run = ctc_run_set_get_run(zone, i);
        memcpy(cleansed->hu + ctc_run_get_index(&cleansed->grid, run), filtered[i].hu, run.length * sizeof(int16_t));
    }
}

void ctc_fluid_smooth_zone(CtcLumen *lumen, const CtcRunSet *zone, int gravity_face, float relative_noise)
{
    g_autofree FilteredRun *filtered = ctc_allocate_voxels(zone->runs->len, sizeof(FilteredRun));
#pragma omp parallel for
    for (guint i = 0; i < zone->runs->len; i++)
        remove_waterline(filtered[i].hu, lumen, ctc_run_set_get_run(zone, i), gravity_face);
    store_zone(lumen->cleansed, zone, filtered);
    float passes = ctc_clamp((relative_noise - MAX_UNFILTERED_NOISE) / NOISE_PER_PASS, 0, MAX_PASSES);
    for (int pass = 0; pass < passes; pass++) {
#pragma omp parallel for
        for (guint i = 0; i < zone->runs->len; i++)
            diffuse_run(filtered[i].hu, lumen->cleansed, ctc_run_set_get_run(zone, i),
                        ctc_min(passes - pass, 1) * DIFFUSION_RATE);
        store_zone(lumen->cleansed, zone, filtered);
    }
}
