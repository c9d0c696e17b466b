#include "Engine/Image/grid.h"

CtcBox ctc_grid_get_box_around(const CtcGrid *grid, CtcVec3 center_mm, float radius_mm)
{
    CtcVec3 half_size_mm = ctc_make_vec3(radius_mm, radius_mm, radius_mm);
    CtcVec3 low = ctc_grid_locate_point(grid, ctc_vec3_subtract(center_mm, half_size_mm));
    CtcVec3 high = ctc_grid_locate_point(grid, ctc_vec3_add(center_mm, half_size_mm));
    return (CtcBox){
        .low = {ctc_clamp(ceilf(low.x), 0, grid->nx), ctc_clamp(ceilf(low.y), 0, grid->ny),
                ctc_clamp(ceilf(low.z), 0, grid->nz)},
        .high = {ctc_clamp(floorf(high.x) + 1, 0, grid->nx), ctc_clamp(floorf(high.y) + 1, 0, grid->ny),
                 ctc_clamp(floorf(high.z) + 1, 0, grid->nz)},
    };
}

CtcGrid ctc_grid_crop(const CtcGrid *grid, CtcBox box)
{
    return (CtcGrid){box.high[0] - box.low[0], box.high[1] - box.low[1], box.high[2] - box.low[2],
                     ctc_grid_get_point(grid, box.low[0], box.low[1], box.low[2]), grid->spacing_mm};
}

static int compute_resampled_count(int count, float old_mm, float new_mm)
{
    constexpr float rounding_tolerance = 0.01f;
    return (int)((count - 1) * old_mm / new_mm + rounding_tolerance) + 1;
}

CtcGrid ctc_grid_change_spacing(const CtcGrid *grid, CtcVec3 spacing_mm)
{
    return (CtcGrid){compute_resampled_count(grid->nx, grid->spacing_mm.x, spacing_mm.x),
                     compute_resampled_count(grid->ny, grid->spacing_mm.y, spacing_mm.y),
                     compute_resampled_count(grid->nz, grid->spacing_mm.z, spacing_mm.z), grid->origin_mm, spacing_mm};
}
