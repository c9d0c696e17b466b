#include "Engine/Lumen/lumen.h"

#include "Engine/Image/kernel.h"

constexpr float VOXEL_ML = CTC_WORKING_SPACING_MM * CTC_WORKING_SPACING_MM * CTC_WORKING_SPACING_MM / 1000;

CTC_VECTORIZED static uint32_t count_label(const uint8_t *labels, size_t count, uint8_t label)
{
    uint32_t match_count = 0;
    for (size_t i = 0; i < count; i++)
        match_count += labels[i] == label;
    return match_count;
}

void ctc_lumen_measure_volumes(CtcLumen *lumen)
{
    const CtcGrid *grid = &lumen->ct->grid;
    size_t slice_size = (size_t)grid->nx * grid->ny, gas_count = 0, fluid_count = 0;
#pragma omp parallel for reduction(+ : gas_count, fluid_count)
    for (int z = 0; z < grid->nz; z++) {
        gas_count += count_label(lumen->labels + z * slice_size, slice_size, CTC_LUMEN_GAS);
        fluid_count += count_label(lumen->labels + z * slice_size, slice_size, CTC_LUMEN_FLUID);
    }
    lumen->gas_ml = gas_count * VOXEL_ML;
    lumen->fluid_ml = fluid_count * VOXEL_ML;
}

void ctc_lumen_free(CtcLumen *lumen)
{
    if (lumen == nullptr)
        return;
    if (lumen->cleansed != lumen->ct)
        ctc_volume_free(lumen->cleansed);
    ctc_volume_free(lumen->ct);
    if (lumen->colon_path != nullptr)
        lumen->unref_colon_path(lumen->colon_path);
    g_clear_pointer(&lumen->bubbles, g_array_unref);
    g_free(lumen->labels);
    g_free(lumen);
}
