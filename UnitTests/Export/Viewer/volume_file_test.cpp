#include <gtest/gtest.h>

#include "Engine/Export/Viewer/volume_file.h"

TEST(ViewerGrid, ATypicalScanKeepsItsNativeSpacing)
{
    const CtcGrid scan = {512, 512, 700, {-180, -180, -500}, {0.7f, 0.7f, 0.625f}};
    CtcGrid viewer_grid = ctc_compute_viewer_grid(&scan, CTC_VIEWER_MAX_VOXELS);
    EXPECT_EQ(ctc_grid_get_voxel_count(&viewer_grid), ctc_grid_get_voxel_count(&scan));
    EXPECT_EQ(ctc_vec3_get_distance(viewer_grid.spacing_mm, scan.spacing_mm), 0);
}

TEST(ViewerGrid, AnOversizedScanIsDownsampledOnlyAlongItsFinestAxes)
{
    const CtcGrid scan = {1024, 1024, 500, {-180, -180, -500}, {0.35f, 0.35f, 1}};
    CtcGrid viewer_grid = ctc_compute_viewer_grid(&scan, CTC_VIEWER_MAX_VOXELS);
    EXPECT_LE(ctc_grid_get_voxel_count(&viewer_grid), CTC_VIEWER_MAX_VOXELS);
    EXPECT_EQ(viewer_grid.nz, 500);
    // The limit allows 400,000 pixels per slice of 358 mm, which is 632 per side.
    EXPECT_NEAR(viewer_grid.spacing_mm.x, 358.4 / 632, 0.01);
    EXPECT_NEAR((viewer_grid.nx - 1) * viewer_grid.spacing_mm.x, 1023 * 0.35, viewer_grid.spacing_mm.x);
}
