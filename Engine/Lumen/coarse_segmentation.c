/* Gas is divided into cores, which are at least two voxels from any wall, and a shallow remainder. A rectal tube or
 * a thin part of the diaphragm has no core, so each core is classified separately. Shallow gas takes the class of
 * adjacent cores. */
#include "Engine/Lumen/coarse_segmentation.h"

#include <string.h>

#include "Engine/Image/kernel.h"
#include "Engine/Lumen/body_rotation.h"

/* Low enough that a wall of 1 mm still separates two gas regions on the coarse grid. */
constexpr int GAS_MAX_HU = -600;
/* Separates clear gas from hazy gas: bowel gas is near -1000 HU, and lung is -700 to -900 HU. */
constexpr int CLEAR_MAX_HU = -900;
/* Emphysema is darker than normal lung, but its vessels keep its mean above this value. */
constexpr int LUNG_MIN_MEAN_HU = -955;
/* Bowel gas in a large patient may be as bright as lung, but lung lies in this top fraction of the scan. */
constexpr float LUNG_TOP_FRACTION = 0.3f;
/* Metal streaks also make bowel gas hazy, but never in more than these volumes: anywhere, and in the top of the
 * scan. */
constexpr int LUNG_MIN_ML = 150;
constexpr int TOP_LUNG_MIN_ML = 20;
/* A skin concavity adjoins outside air over a larger fraction of its surface; colon cut by the field of view does
 * not. */
constexpr float MAX_OPEN_FRACTION = 0.15f;
/* Enough dilation steps to reach the wall from a core, including in corners. */
constexpr int CORE_TO_WALL_STEPS = 4;
/* The maximum length, in voxels, of a loop's bulge beyond the body contour. */
constexpr int BULGE_STEPS = 60;
/* Dilation into the wall includes crevices that only the working grid resolves. */
constexpr int WALL_DILATION_STEPS = 2;
constexpr float VOXEL_ML = CTC_COARSE_SPACING_MM * CTC_COARSE_SPACING_MM * CTC_COARSE_SPACING_MM / 1000;

enum : uint8_t {
    BORDER,
    BOWEL = CTC_COARSE_BOWEL,
    TISSUE,
    OUTSIDE_AIR,
    SHALLOW,
    CLEAR,
    HAZY,
    NON_BOWEL,
    CURRENT,
    TOP
};

CtcVolume *ctc_downsample_scan(const CtcSliceSource *scan, const CtcSliceVisitor *visitor)
{
    CtcGrid grid = ctc_grid_change_spacing(
        &scan->grid, ctc_make_vec3(CTC_COARSE_SPACING_MM, CTC_COARSE_SPACING_MM, CTC_COARSE_SPACING_MM));
    grid = ctc_grid_crop(&grid, (CtcBox){{-2, -2, -2}, {grid.nx + 2, grid.ny + 2, grid.nz + 2}});
    return ctc_slice_source_resample(scan, &grid, visitor);
}

static uint8_t classify_gas_voxel(const int16_t *voxel, const int *face_offsets)
{
    for (int f = 0; f < CTC_FACE_COUNT; f++)
        if (voxel[face_offsets[f]] >= GAS_MAX_HU || voxel[2 * face_offsets[f]] >= GAS_MAX_HU)
            return SHALLOW;
    return *voxel < CLEAR_MAX_HU ? CLEAR : HAZY;
}

CTC_VECTORIZED static void classify_row(CtcMask *mask, const CtcVolume *coarse, const CtcBody *body, int y, int z)
{
    const CtcGrid *grid = &mask->grid;
    CtcSpan span = ctc_body_get_span(body, ctc_grid_get_point(grid, 0, y, z));
    int first = (int)ctc_clamp(ceilf((span.right_mm - grid->origin_mm.x) / grid->spacing_mm.x), 2, grid->nx);
    int last = (int)ctc_clamp((span.left_mm - grid->origin_mm.x) / grid->spacing_mm.x, 0, grid->nx - 3);
    const int16_t *hu = coarse->hu + ctc_grid_get_index(grid, 0, y, z);
    uint8_t *labels = mask->labels + ctc_grid_get_index(grid, 0, y, z);
    for (int x = 2, end = grid->nx - 2; x < end; x++)
        labels[x] = hu[x] < GAS_MAX_HU ? OUTSIDE_AIR : TISSUE;
    for (int x = first; x <= last; x++)
        if (labels[x] == OUTSIDE_AIR)
            labels[x] = classify_gas_voxel(hu + x, mask->face_offsets);
}

static CtcMask *classify_voxels(const CtcVolume *coarse, const CtcBody *body)
{
    const CtcGrid *grid = &coarse->grid;
    CtcMask *mask = ctc_mask_new(grid);
#pragma omp parallel for schedule(dynamic, 8)
    for (int z = 2; z < grid->nz - 2; z++)
        for (int y = 2; y < grid->ny - 2; y++)
            classify_row(mask, coarse, body, y, z);
    memset(mask->labels + ctc_grid_get_index(grid, 0, 0, grid->nz - 2), TOP, (size_t)grid->nx * grid->ny);
    return mask;
}

static bool is_in_top_of_scan(const CtcMask *mask, const CtcRegion *region)
{
    double sum = 0;
    for (size_t i = 0; i < region->len; i++)
        sum += ctc_region_get_voxel(region, i);
    return sum / region->len > (1 - LUNG_TOP_FRACTION) * ctc_grid_get_voxel_count(&mask->grid);
}

static void classify_hazy_cores(CtcMask *mask)
{
    CtcRegion *core;
    for (size_t cursor = 0; (core = ctc_mask_find_next_region(mask, &cursor, HAZY, CURRENT)); g_array_unref(core)) {
        bool is_lung = core->len * VOXEL_ML > (is_in_top_of_scan(mask, core) ? TOP_LUNG_MIN_ML : LUNG_MIN_ML) ||
                       ctc_mask_count_contacts(mask, core, TOP) > 0;
        ctc_mask_fill_region(mask, core, is_lung ? NON_BOWEL : SHALLOW);
    }
}

static float compute_mean_hu(const CtcVolume *coarse, const CtcRegion *region)
{
    double sum = 0;
    for (size_t i = 0; i < region->len; i++)
        sum += coarse->hu[ctc_region_get_voxel(region, i)];
    return sum / region->len;
}

static size_t count_non_bowel_contacts(const CtcMask *mask, const CtcRegion *region)
{
    return ctc_mask_count_contacts(mask, region, OUTSIDE_AIR) + ctc_mask_count_contacts(mask, region, NON_BOWEL);
}

static void classify_clear_cores(CtcMask *mask, const CtcVolume *coarse)
{
    CtcRegion *core;
    for (size_t cursor = 0; (core = ctc_mask_find_next_region(mask, &cursor, CLEAR, CURRENT)); g_array_unref(core)) {
        size_t surface = (size_t)CTC_FACE_COUNT * core->len - ctc_mask_count_contacts(mask, core, CURRENT);
        bool non_bowel = count_non_bowel_contacts(mask, core) > MAX_OPEN_FRACTION * surface ||
                         (compute_mean_hu(coarse, core) > LUNG_MIN_MEAN_HU && is_in_top_of_scan(mask, core) &&
                          ctc_mask_count_contacts(mask, core, TOP) > 0);
        ctc_mask_fill_region(mask, core, non_bowel ? NON_BOWEL : BOWEL);
    }
}

static bool contains_clear_gas(const CtcVolume *coarse, const CtcRegion *region)
{
    for (size_t i = 0; i < region->len; i++)
        if (coarse->hu[ctc_region_get_voxel(region, i)] < CLEAR_MAX_HU)
            return true;
    return false;
}

/* A rectal tube has similar contact areas with bowel and outside air, and is classified as non-bowel. */
static void classify_shallow_regions(CtcMask *mask, const CtcVolume *coarse)
{
    CtcRegion *region;
    for (size_t cursor = 0; (region = ctc_mask_find_next_region(mask, &cursor, SHALLOW, CURRENT));
         g_array_unref(region)) {
        size_t non_bowel = count_non_bowel_contacts(mask, region), bowel = ctc_mask_count_contacts(mask, region, BOWEL);
        bool is_bowel = non_bowel + bowel == 0 ? contains_clear_gas(coarse, region) : bowel > 4 * non_bowel;
        ctc_mask_fill_region(mask, region, is_bowel ? BOWEL : NON_BOWEL);
    }
}

CTC_VECTORIZED static void flag_contacts(uint8_t *restrict flags, const uint8_t *restrict labels, int count,
                                         const int *restrict face_offsets, uint8_t label, uint8_t neighbor_label)
{
    for (int i = 0; i < count; i++) {
        uint8_t has_neighbor = 0;
        for (int f = 0; f < CTC_FACE_COUNT; f++)
            has_neighbor |= (labels + face_offsets[f])[i] == neighbor_label;
        flags[i] = has_neighbor & (labels[i] == label);
    }
}

/* Returns a new region of the voxels with `label` that adjoin `neighbor_label`, in ascending order. */
static CtcRegion *find_contact_voxels(const CtcMask *mask, uint8_t label, uint8_t neighbor_label)
{
    int slice_size = mask->grid.nx * mask->grid.ny, slice_count = mask->grid.nz - 2;
    g_autofree CtcRegion **slices = g_new(CtcRegion *, slice_count);
#pragma omp parallel for schedule(dynamic, 8)
    for (int i = 0; i < slice_count; i++) {
        uint32_t start = ctc_grid_get_index(&mask->grid, 0, 0, i + 1);
        g_autofree uint8_t *flags = g_malloc(slice_size);
        flag_contacts(flags, mask->labels + start, slice_size, mask->face_offsets, label, neighbor_label);
        slices[i] = ctc_region_new();
        for (uint8_t *match = flags; (match = memchr(match, true, flags + slice_size - match)) != nullptr; match++)
            g_array_append_vals(slices[i], &(uint32_t){start + (match - flags)}, 1);
    }
    return ctc_concatenate_arrays(slices, slice_count, sizeof(uint32_t));
}

/* The body contour excludes an abdominal wall of a few millimeters, so a loop beneath it is first labeled
 * OUTSIDE_AIR. */
static void classify_bulges(CtcMask *mask)
{
    g_autoptr(CtcRegion) bowel = find_contact_voxels(mask, BOWEL, OUTSIDE_AIR);
    for (size_t i = 0; i < bowel->len; i++)
        for (int f = 0; f < CTC_FACE_COUNT; f++) {
            uint32_t neighbor = ctc_region_get_voxel(bowel, i) + mask->face_offsets[f];
            if (mask->labels[neighbor] != OUTSIDE_AIR)
                continue;
            g_autoptr(CtcRegion) bulge = ctc_region_new();
            g_array_append_val(bulge, neighbor);
            mask->labels[neighbor] = CURRENT;
            ctc_mask_dilate_region(mask, bulge, OUTSIDE_AIR, BULGE_STEPS);
            ctc_mask_fill_region(mask, bulge, count_non_bowel_contacts(mask, bulge) == 0 ? BOWEL : NON_BOWEL);
        }
}

/* Dilates bowel and non-bowel gas simultaneously, so that neither crosses the middle of a thin wall. */
static void dilate_classes(CtcMask *mask, uint8_t target_label, int steps)
{
    g_autoptr(CtcRegion) front = find_contact_voxels(mask, BOWEL, target_label);
    g_autoptr(CtcRegion) non_bowel = find_contact_voxels(mask, NON_BOWEL, target_label);
    g_array_append_vals(front, non_bowel->data, non_bowel->len);
    ctc_mask_dilate_region(mask, front, target_label, steps);
}

static void measure_gas(CtcCoarseSegmentation *segmentation)
{
    const CtcGrid *grid = &segmentation->mask->grid;
    g_autoptr(CtcRegion) gas = ctc_mask_find_voxels(segmentation->mask, BOWEL);
    CtcBox box = ctc_region_get_bounding_box(gas, grid);
    segmentation->gas_ml = gas->len * VOXEL_ML;
    segmentation->low_mm = ctc_grid_get_point(grid, box.low[0], box.low[1], box.low[2]);
    segmentation->high_mm = ctc_grid_get_point(grid, box.high[0], box.high[1], box.high[2]);
}

CtcCoarseSegmentation *ctc_coarse_segmentation_new(const CtcVolume *coarse)
{
    CtcCoarseSegmentation *segmentation = g_new0(CtcCoarseSegmentation, 1);
    segmentation->body = ctc_body_segment(coarse);
    segmentation->body->quarter_turns = ctc_body_estimate_quarter_turns(coarse, segmentation->body);
    segmentation->mask = classify_voxels(coarse, segmentation->body);
    classify_hazy_cores(segmentation->mask);
    classify_clear_cores(segmentation->mask, coarse);
    dilate_classes(segmentation->mask, SHALLOW, CORE_TO_WALL_STEPS);
    classify_shallow_regions(segmentation->mask, coarse);
    classify_bulges(segmentation->mask);
    measure_gas(segmentation);
    dilate_classes(segmentation->mask, TISSUE, WALL_DILATION_STEPS);
    return segmentation;
}

void ctc_coarse_segmentation_free(CtcCoarseSegmentation *segmentation)
{
    if (segmentation == nullptr)
        return;
    ctc_mask_free(segmentation->mask);
    ctc_body_free(segmentation->body);
    g_free(segmentation);
}
