#include "Engine/Candidates/pyramid.h"

CtcPyramid *ctc_pyramid_new(const CtcLumen *lumen)
{
    CtcPyramid *pyramid = g_new(CtcPyramid, 1);
    pyramid->lumen = lumen;
    g_autofree CtcLumenCells *cells = ctc_lumen_cells_new(lumen);
    for (int i = 0; i < CTC_PYRAMID_LEVEL_COUNT; i++) {
        CtcVolume *volume = i > 0 ? ctc_volume_halve_binomial(pyramid->levels[i - 1].volume) : lumen->cleansed;
        CtcWallBand *band = ctc_wall_band_new(volume, cells);
        GArray *wall = ctc_extract_wall_points(band, volume->missing, lumen);
        pyramid->levels[i] = (CtcPyramidLevel){volume, ctc_run_curvature_flow(band, wall), wall};
    }
    return pyramid;
}

void ctc_pyramid_free(CtcPyramid *pyramid)
{
    for (int i = 0; i < CTC_PYRAMID_LEVEL_COUNT; i++) {
        if (i > 0)
            ctc_volume_free(pyramid->levels[i].volume);
        ctc_erosion_free(pyramid->levels[i].erosion);
        g_array_unref(pyramid->levels[i].wall);
    }
    g_free(pyramid);
}
