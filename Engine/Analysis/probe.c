#include "Engine/Analysis/probe.h"

#include <string.h>

#include "Engine/Analysis/result_builder.h"
#include "Engine/Dicom/catalog.h"
#include "Engine/Dicom/continuity.h"
#include "Engine/Dicom/hounsfield_check.h"
#include "Engine/Dicom/pixels.h"
#include "Engine/Image/mask.h"
#include "Engine/Image/statistics.h"
#include "Engine/Lumen/body.h"

constexpr int MAX_SAMPLE_COUNT = 16;
constexpr int MIN_SAMPLE_COUNT = 8;
/* 20% below the minimum of the lumen stage, because the estimate varies by 10% with the choice of slices. */
constexpr int MIN_GAS_ML = 200;
constexpr float COARSE_MM = 2.0f;
/* Stool and the thin edges of the lungs are above GAS_MAX_HU. A large lung region approaches it at full inspiration,
 * so regions from LARGE_AREA_MM2 need the lower LARGE_GAS_MAX_HU. Emphysema is counted as gas, which only costs time.
 */
constexpr int GAS_MAX_HU = -850;
constexpr int LARGE_GAS_MAX_HU = -920;
constexpr int LARGE_AREA_MM2 = 1500;
/* Smaller regions are bubbles, or air in skin folds. */
constexpr int MIN_AREA_MM2 = 80;

typedef enum : uint8_t {
    LABEL_BACKGROUND,
    LABEL_AIR,
    LABEL_VISITED,
} ProbeLabel;

typedef struct {
    int count;
    CtcSlice slices[MAX_SAMPLE_COUNT];
    CtcSliceProfile profiles[MAX_SAMPLE_COUNT];
    float gas_mm2[MAX_SAMPLE_COUNT];
} SliceSamples;

/* Resamples `slice` to COARSE_MM and replicates it to the thinnest volume that the body segmentation accepts. */
static CtcVolume *create_coarse_slab(const CtcSlice *slice, const int16_t *hu)
{
    constexpr int SLAB_SLICE_COUNT = 5;
    bool missing = false;
    const CtcVolume image = {
        {slice->columns, slice->rows, 1, {0, 0, 0}, {slice->column_spacing_mm, slice->row_spacing_mm, COARSE_MM}},
        (int16_t *)hu,
        &missing};
    CtcGrid grid = ctc_grid_change_spacing(&image.grid, ctc_make_vec3(COARSE_MM, COARSE_MM, COARSE_MM));
    g_autoptr(CtcVolume) coarse = ctc_volume_resample(&image, &grid);
    size_t voxel_count = ctc_grid_get_voxel_count(&grid);
    grid.nz = SLAB_SLICE_COUNT;
    CtcVolume *slab = ctc_volume_new(&grid);
    for (int z = 0; z < SLAB_SLICE_COUNT; z++)
        memcpy(slab->hu + z * voxel_count, coarse->hu, voxel_count * sizeof *hu);
    return slab;
}

static CtcMask *segment_air_in_body(const CtcVolume *slab)
{
    const CtcGrid *grid = &slab->grid;
    g_autoptr(CtcBody) body = ctc_body_segment(slab);
    CtcMask *mask = ctc_mask_new(grid);
    for (int y = 1; y < grid->ny - 1; y++) {
        CtcSpan span = ctc_body_get_span(body, ctc_grid_get_point(grid, 0, y, 1));
        for (int x = 1; x < grid->nx - 1; x++) {
            size_t index = ctc_grid_get_index(grid, x, y, 1);
            if (slab->hu[index] < CTC_WALL_HU && x * COARSE_MM > span.right_mm && x * COARSE_MM < span.left_mm)
                mask->labels[index] = LABEL_AIR;
        }
    }
    return mask;
}

/* Returns the area of `region` if it is bowel gas, and otherwise 0. */
static float compute_gas_area_mm2(const CtcRegion *region, const CtcVolume *slab)
{
    float area_mm2 = region->len * COARSE_MM * COARSE_MM;
    if (area_mm2 < MIN_AREA_MM2)
        return 0;
    g_autofree float *hu = g_new(float, region->len);
    for (guint i = 0; i < region->len; i++)
        hu[i] = slab->hu[ctc_region_get_voxel(region, i)];
    /* A quantile below the median, because partial volume at the rim of a bowel loop raises the median. */
    float core_hu = ctc_compute_quantile(hu, region->len, 0.3f);
    return core_hu < (area_mm2 < LARGE_AREA_MM2 ? GAS_MAX_HU : LARGE_GAS_MAX_HU) ? area_mm2 : 0;
}

static void measure_slice(int index, const int16_t *hu, void *context)
{
    SliceSamples *samples = context;
    ctc_slice_profile_compute(&samples->profiles[index], &samples->slices[index], hu, samples->slices);
    g_autoptr(CtcVolume) slab = create_coarse_slab(&samples->slices[index], hu);
    g_autoptr(CtcMask) mask = segment_air_in_body(slab);
    CtcRegion *region = nullptr;
    for (size_t cursor = 0; (region = ctc_mask_find_next_region(mask, &cursor, LABEL_AIR, LABEL_VISITED)) != nullptr;
         g_array_unref(region))
        samples->gas_mm2[index] += compute_gas_area_mm2(region, slab);
}

/* Reads evenly spaced slices of `stack`. Returns false if they are too few or cannot be read. */
static bool read_samples(const CtcStack *stack, SliceSamples *samples)
{
    int slice_count = (int)stack->slices->len;
    samples->count = MIN(slice_count, MAX_SAMPLE_COUNT);
    for (int i = 0; i < samples->count; i++)
        samples->slices[i] = *ctc_stack_get_slice(stack, (2 * i + 1) * slice_count / (2 * samples->count));
    return samples->count >= MIN_SAMPLE_COUNT &&
           ctc_pixels_read(samples->slices, samples->count, measure_slice, samples, nullptr);
}

/* Estimates the volume of bowel gas. Returns NAN if defective samples may hide it. */
static float estimate_gas_ml(const CtcStack *stack, const SliceSamples *samples)
{
    CtcOmissionCause defects[MAX_SAMPLE_COUNT];
    for (int i = 0; i < samples->count; i++)
        defects[i] = ctc_classify_slice_values(&samples->slices[i], &samples->profiles[i]);
    if (ctc_defects_may_hide_colon(defects, samples->count))
        return NAN;
    int slice_count = (int)stack->slices->len;
    float length_mm =
        ctc_stack_get_slice(stack, slice_count - 1)->location_mm - ctc_stack_get_slice(stack, 0)->location_mm;
    return ctc_compute_moments(samples->gas_mm2, samples->count).mean * length_mm * slice_count / (slice_count - 1) /
           1000;
}

bool ctc_probe_stack(const CtcStack *stack, GError **error)
{
    g_autofree SliceSamples *samples = g_new0(SliceSamples, 1);
    if (!read_samples(stack, samples))
        return true;
    if (!ctc_check_hounsfield_values(samples->slices, samples->profiles, samples->count, error))
        return false;
    float gas_ml = estimate_gas_ml(stack, samples);
    if (isnan(gas_ml) || gas_ml >= MIN_GAS_ML)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_NOT_CTC,
                "No gas-distended colon: the bowel holds only about %.0f ml of gas.", gas_ml);
    return false;
}

/* A failure gives Queued, so that the analysis, which has the whole series, reports it. So do axial slices outside
 * the stack, which in a sample may stand for another scan. */
static CtcSeriesResult *probe_series(const CtcStack *stack)
{
    CtcSeriesResult *series = ctc_build_series_result(stack, CTC_STATUS_QUEUED);
    if (ctc_omissions_count_cause(stack->omissions, CTC_OMISSION_OUTSIDE_SCAN) > 0)
        return series;
    g_autoptr(GError) error = stack->error != nullptr ? g_error_copy(stack->error) : nullptr;
    if ((error != nullptr || !ctc_probe_stack(stack, &error)) && g_error_matches(error, CTC_ERROR, CTC_ERROR_NOT_CTC))
        ctc_record_series_error(series, error);
    return series;
}

static gboolean has_series_uid(const void *series, const void *series_uid)
{
    return g_str_equal(((const CtcSeriesResult *)series)->series_uid, series_uid);
}

/* A series with several stacks is Queued if any of them is; otherwise it has the result of its last stack. */
static void add_probe_result(GPtrArray *series_results, const CtcStack *stack)
{
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(series_results, stack->series_uid.text, has_series_uid, &index)) {
        g_ptr_array_add(series_results, probe_series(stack));
        return;
    }
    CtcSeriesResult *previous = series_results->pdata[index];
    if (previous->status != CTC_STATUS_QUEUED) {
        ctc_series_result_free(previous);
        series_results->pdata[index] = probe_series(stack);
    }
}

GPtrArray *ctc_probe_paths(const char *const *paths, GError **error)
{
    g_autoptr(CtcCatalog) catalog = ctc_catalog_scan(paths, error);
    if (catalog == nullptr)
        return nullptr;
    GPtrArray *series_results = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_series_result_free);
    for (guint study_index = 0; study_index < catalog->studies->len; study_index++) {
        const CtcStudy *study = catalog->studies->pdata[study_index];
        for (guint i = 0; i < study->stacks->len; i++)
            add_probe_result(series_results, study->stacks->pdata[i]);
        ctc_frame_cache_trim(catalog->frame_cache);
    }
    return series_results;
}
