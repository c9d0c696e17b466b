#include "Engine/Lumen/gas_segmentation.h"

#include "Engine/Base/error.h"
#include "Engine/Image/kernel.h"
#include "Engine/Lumen/bubbles.h"
#include "Engine/Lumen/coarse_segmentation.h"

/* An insufflated colon holds 1.4 to 1.9 liters (SD 0.6; Pickhardt 2014), and an unprepared bowel about 0.1. */
constexpr int MIN_GAS_ML = 250;
/* Margins around the gas for filters, and for the pools below it, which may be this deep in any patient position. */
constexpr int AXIAL_MARGIN_MM = 60;
constexpr int END_MARGIN_MM = 30;

/* Every crop is aligned with one grid, so a neighborhood has the same voxels as the whole colon. */
static CtcGrid compute_working_grid(const CtcSliceSource *scan, CtcVec3 low_mm, CtcVec3 high_mm)
{
    CtcGrid full_grid = ctc_grid_change_spacing(
        &scan->grid, ctc_make_vec3(CTC_WORKING_SPACING_MM, CTC_WORKING_SPACING_MM, CTC_WORKING_SPACING_MM));
    CtcBox low = ctc_grid_get_box_around(&full_grid, low_mm, 0), box = ctc_grid_get_box_around(&full_grid, high_mm, 0);
    for (int axis = 0; axis < 3; axis++)
        box.low[axis] = MIN(low.low[axis], box.high[axis]);
    return ctc_grid_crop(&full_grid, box);
}

static CtcLumen *lumen_new(const CtcSliceSource *scan, const CtcGrid *grid)
{
    CtcLumen *lumen = g_new0(CtcLumen, 1);
    CtcBubbleSearch search;
    const CtcSliceVisitor visitor = ctc_bubble_search_init(&search, scan, grid);
    lumen->ct = ctc_slice_source_resample(scan, grid, &visitor);
    lumen->bubbles = ctc_bubble_search_finish(&search);
    lumen->labels = ctc_allocate_voxels(ctc_grid_get_voxel_count(grid), 1);
    return lumen;
}

CTC_VECTORIZED static void label_row(uint8_t *restrict labels, const int16_t *restrict hu,
                                     const uint8_t *restrict coarse_labels, size_t pair_count)
{
    for (size_t x = 0; x < pair_count; x++) {
        uint8_t label = coarse_labels[x] == CTC_COARSE_BOWEL ? CTC_LUMEN_GAS : CTC_NOT_LUMEN;
        labels[2 * x] = hu[2 * x] < CTC_WALL_HU ? label : CTC_NOT_LUMEN;
        labels[2 * x + 1] = hu[2 * x + 1] < CTC_WALL_HU ? label : CTC_NOT_LUMEN;
    }
}

/* Along x, each voxel of the coarse mask `bowel` covers two voxels of `lumen`. */
static void label_bowel_gas(CtcLumen *lumen, const CtcMask *bowel)
{
    const CtcGrid *grid = &lumen->ct->grid;
#pragma omp parallel for schedule(dynamic, 8)
    for (int z = 0; z < grid->nz; z++)
        for (int y = 0; y < grid->ny && !lumen->ct->missing[z]; y++) {
            size_t row = ctc_grid_get_index(grid, 0, y, z);
            const uint8_t *coarse_labels =
                bowel->labels + ctc_grid_find_nearest_index(&bowel->grid, ctc_grid_get_point(grid, 0.5f, y, z));
            label_row(lumen->labels + row, lumen->ct->hu + row, coarse_labels, grid->nx / 2);
        }
}

CtcLumen *ctc_segment_bowel_gas(const CtcSliceSource *scan, CtcVolume *coarse, bool forced, CtcBody **body,
                                GError **error)
{
    g_autoptr(CtcCoarseSegmentation) segmentation = ctc_coarse_segmentation_new(coarse);
    ctc_volume_free(coarse);
    if (segmentation->gas_ml == 0 || (!forced && segmentation->gas_ml < MIN_GAS_ML)) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_NOT_CTC, "No gas-distended colon: the bowel holds only %.0f ml of gas",
                    segmentation->gas_ml);
        return nullptr;
    }
    CtcVec3 margin = {AXIAL_MARGIN_MM, AXIAL_MARGIN_MM, END_MARGIN_MM};
    CtcGrid grid = compute_working_grid(scan, ctc_vec3_subtract(segmentation->low_mm, margin),
                                        ctc_vec3_add(segmentation->high_mm, margin));
    CtcLumen *lumen = lumen_new(scan, &grid);
    label_bowel_gas(lumen, segmentation->mask);
    *body = g_steal_pointer(&segmentation->body);
    return lumen;
}

CtcLumen *ctc_segment_gas_near(const CtcVolume *scan, CtcVec3 point_mm, float radius_mm)
{
    const CtcSliceSource source = ctc_volume_get_slice_source(scan);
    float in_plane_radius_mm = ctc_max(radius_mm, AXIAL_MARGIN_MM);
    CtcVec3 half_size_mm = {in_plane_radius_mm, in_plane_radius_mm, radius_mm};
    CtcGrid grid =
        compute_working_grid(&source, ctc_vec3_subtract(point_mm, half_size_mm), ctc_vec3_add(point_mm, half_size_mm));
    if (ctc_grid_get_voxel_count(&grid) == 0)
        return nullptr;
    CtcLumen *lumen = lumen_new(&source, &grid);
    g_autoptr(CtcVolume) coarse = ctc_downsample_scan(&source, nullptr);
    g_autoptr(CtcCoarseSegmentation) segmentation = ctc_coarse_segmentation_new(coarse);
    label_bowel_gas(lumen, segmentation->mask);
    return lumen;
}
