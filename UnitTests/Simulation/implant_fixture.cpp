#include "UnitTests/Simulation/implant_fixture.h"

#include <cmath>

static CtcGrid make_cubic_grid(int side_mm)
{
    float corner = 0.3f - side_mm / 2.0f;
    return {side_mm, side_mm, side_mm, {corner, corner, corner}, {1, 1, 1}};
}

WallFixture::WallFixture(int side_mm, const std::function<float(CtcVec3)> &wall_mm, const ScannerConfig &config)
    : original(wrap_volume(nullptr)), scan(wrap_volume(nullptr)), clean(wrap_volume(nullptr)), scanner(config)
{
    clean = make_volume(make_cubic_grid(side_mm), [&](CtcVec3 p) {
        float distance = wall_mm(p), lumen_fraction = distance > 0;
        if (std::abs(distance) < 4 * scanner.blur_mm.z) {
            float normal_z = (wall_mm({p.x, p.y, p.z + 0.01f}) - distance) / 0.01f;
            float variance = ctc_interpolate_linear(std::pow(scanner.blur_mm.x, 2.0f),
                                                    std::pow(scanner.blur_mm.z, 2.0f), normal_z * normal_z);
            lumen_fraction = std::erfc(-distance / std::sqrt(2 * variance)) / 2;
        }
        return ctc_interpolate_linear(CTC_TISSUE_HU, CTC_GAS_HU, lumen_fraction);
    });
    original = wrap_volume(ctc_volume_copy(clean.get()));
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    g_autoptr(CtcField) noise = ctc_sample_noise_field(rand, &clean->grid, {0.7f, 0.7f, 0});
    bool tagged = scanner.lumen_hu > 0;
    labels.resize(ctc_grid_get_voxel_count(&clean->grid));
    for (size_t i = 0; i < labels.size(); i++) {
        float lumen_fraction = static_cast<float>(clean->hu[i] - CTC_TISSUE_HU) / (CTC_GAS_HU - CTC_TISSUE_HU);
        original->hu[i] = ctc_round_hu(ctc_interpolate_linear(CTC_TISSUE_HU, scanner.lumen_hu, lumen_fraction) +
                                       scanner.noise_hu * noise->values[i]);
        labels[i] = lumen_fraction <= 0.5f ? CTC_NOT_LUMEN : tagged ? CTC_LUMEN_FLUID : CTC_LUMEN_GAS;
    }
    scan = wrap_volume(ctc_volume_copy(original.get()));
    lumen.ct = original.get();
    lumen.cleansed = clean.get();
    lumen.labels = labels.data();
    lumen.gravity = {0, 1, 0};
    lumen.tagging_hu = tagged ? scanner.lumen_hu : 0;
}

double WallFixture::compute_added_volume_mm3(const std::function<bool(CtcVec3)> &is_included) const
{
    double sum = 0;
    for (size_t i = 0; i < labels.size(); i++)
        if (scan->hu[i] != original->hu[i] && is_included(ctc_grid_get_point_at_index(&scan->grid, i)))
            sum += scan->hu[i] - original->hu[i];
    return sum / (CTC_TISSUE_HU - scanner.lumen_hu);
}
