#include "Engine/Candidates/curvature.h"

#include "Engine/Image/binomial.h"
#include "Engine/Image/kernel.h"

CTC_VECTORIZED CtcPrincipalCurvatures ctc_sample_principal_curvatures(const CtcVolume *volume, CtcVec3 point_mm)
{
    constexpr int SIDE = CTC_SMALL_BLOCK_SIDE;
    const CtcGrid *grid = &volume->grid;
    CtcVec3 point = ctc_grid_locate_point(grid, point_mm);
    const int low[3] = {(int)ctc_clamp(point.x + 0.5f, 0, grid->nx - 1) - 1,
                        (int)ctc_clamp(point.y + 0.5f, 0, grid->ny - 1) - 1,
                        (int)ctc_clamp(point.z + 0.5f, 0, grid->nz - 1) - 1};
    int16_t block[SIDE * SIDE * SIDE + CTC_CURVATURE_ROW_LENGTH] = {};
    ctc_volume_smooth_small_block(volume, low, block);
    CtcCurvatureRow row;
    ctc_compute_curvature_row(&row, &block[SIDE * SIDE * SIDE / 2], SIDE, (ptrdiff_t)SIDE * SIDE);
    CtcPrincipalCurvatures curvatures = ctc_curvature_row_get_element(&row, 0);
    float per_mm = 1 / (curvatures.gradient_magnitude * grid->spacing_mm.x);
    return (CtcPrincipalCurvatures){curvatures.larger * per_mm, curvatures.smaller * per_mm,
                                    curvatures.gradient_magnitude / grid->spacing_mm.x};
}
