#include "Engine/Anatomy/tagged_fluid.h"

#include "Engine/Centerline/geodesic_labels.h"

/* In voxels. A cecum of 50 ml still has 1,800 samples. */
constexpr int SAMPLE_STEP = 3;

void ctc_measure_tagged_fractions(const CtcAnatomy *anatomy, const CtcLumen *lumen, double fractions[CTC_SEGMENT_COUNT])
{
    int lumen_counts[CTC_SEGMENT_COUNT + 1] = {}, fluid_counts[CTC_SEGMENT_COUNT + 1] = {};
    const CtcGrid *grid = &lumen->ct->grid;
    int slice_count = anatomy->point_count > 0 && lumen->tagging_hu > 0 ? grid->nz : 0;
#pragma omp parallel for schedule(dynamic, 8) reduction(+ : lumen_counts, fluid_counts)
    for (int z = 0; z < slice_count; z += SAMPLE_STEP)
        for (int y = 0; y < grid->ny; y += SAMPLE_STEP)
            for (int x = 0; x < grid->nx; x += SAMPLE_STEP) {
                CtcLumenLabel label = lumen->labels[ctc_grid_get_index(grid, x, y, z)];
                int index =
                    label != CTC_NOT_LUMEN
                        ? ctc_colon_path_get_geodesic_label(anatomy->colon_path, ctc_grid_get_point(grid, x, y, z))
                        : CTC_GEODESIC_NONE;
                if (index < 0)
                    continue;
                CtcSegment segment = anatomy->points[MIN(index, anatomy->point_count - 1)].segment;
                lumen_counts[segment]++;
                fluid_counts[segment] += label == CTC_LUMEN_FLUID;
            }
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++)
        fractions[segment] = (double)fluid_counts[segment] / MAX(lumen_counts[segment], 1);
}
