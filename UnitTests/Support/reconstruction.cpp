#include "UnitTests/Support/reconstruction.h"

#include "Engine/Simulation/Augmentation/scan_transform.h"

namespace
{

// A prime, so that the samples are not aligned with the grid.
constexpr size_t SAMPLE_STRIDE = 37;
constexpr float NOISE_SIGMA_MM = 0.4f;

// Returns a sample of the voxels of `lumen` that adjoin its wall.
std::vector<CtcVec3> sample_wall_points(const CtcLumen *lumen)
{
    const CtcGrid *grid = &lumen->ct->grid;
    size_t row = grid->nx, slice = row * grid->ny, end = ctc_grid_get_voxel_count(grid) - slice;
    std::vector<CtcVec3> points;
    for (size_t i = slice; i < end; i += SAMPLE_STRIDE) {
        const uint8_t *label = lumen->labels + i;
        if (*label && !(label[1] && *(label - 1) && label[row] && *(label - row) && label[slice] && *(label - slice)))
            points.push_back(ctc_grid_get_point_at_index(grid, i));
    }
    return points;
}

bool is_near_lumen(const AnalyzedSeries &series, CtcVec3 point_mm)
{
    for (float z : {0, -2, 2})
        for (float y : {0, -2, 2})
            for (float x : {0, -2, 2})
                if (series.is_in_lumen(ctc_vec3_add(point_mm, {x, y, z})))
                    return true;
    return false;
}

} // namespace

std::string Reconstruction::format_name() const
{
    g_autofree char *name = g_strdup_printf("slices %.1f mm, phase %.2f, sharpening %.1f, noise %3.0f HU", slice_mm,
                                            phase, sharpening, noise_hu);
    return name;
}

Volume Reconstruction::simulate(const CtcVolume *scan) const
{
    CtcGrid grid = scan->grid;
    if (slice_mm > 0) {
        grid = ctc_grid_change_spacing(&grid, {grid.spacing_mm.x, grid.spacing_mm.y, slice_mm});
        grid.origin_mm.z += phase * slice_mm;
        grid.nz--;
    }
    CtcScanTransform transform = {};
    transform.sharpening = sharpening;
    transform.noise_hu = noise_hu;
    transform.noise_sigma_mm = NOISE_SIGMA_MM;
    Volume resampled = wrap_volume(slice_mm > 0 ? ctc_volume_resample(scan, &grid) : nullptr);
    return wrap_volume(ctc_scan_transform_simulate_acquisition(&transform, resampled ? resampled.get() : scan));
}

ColonAgreement compare_colons(const AnalyzedSeries &reference, const AnalyzedSeries &series)
{
    double point_count = 0, same_count = 0, searched_count = 0;
    for (CtcVec3 point_mm : sample_wall_points(reference.lumen.get())) {
        CtcSegment segment = reference.locate_point(point_mm).segment;
        if (segment == CTC_SEGMENT_UNKNOWN)
            continue;
        point_count++;
        same_count += series.locate_point(point_mm).segment == segment;
        searched_count += is_near_lumen(series, point_mm);
    }
    return {series.anatomy->length_mm / reference.anatomy->length_mm - 1, same_count / point_count,
            searched_count / point_count, series.lumen->fluid_ml - reference.lumen->fluid_ml};
}
