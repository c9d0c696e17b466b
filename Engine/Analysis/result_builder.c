#include "Engine/Analysis/result_builder.h"

#include "Engine/Anatomy/tagged_fluid.h"

constexpr guint MAX_LISTED_GAPS = 5;

CtcSeriesResult *ctc_build_series_result(const CtcStack *stack, CtcStatus status)
{
    CtcSeriesResult *series = ctc_series_result_new(stack->series_uid.text, status, nullptr);
    series->has_series_number = true;
    series->series_number = stack->series_number;
    series->has_statistics = true;
    series->slice_count = (int)stack->slices->len;
    if (stack->slices->len > 0)
        series->position = ctc_stack_get_slice(stack, 0)->position;
    return series;
}

void ctc_record_series_error(CtcSeriesResult *series, const GError *cause)
{
    series->status = g_error_matches(cause, CTC_ERROR, CTC_ERROR_NOT_CTC) ? CTC_STATUS_SKIPPED : CTC_STATUS_FAILED;
    g_free(series->reason);
    series->reason = g_strdup(cause->message);
}

CtcSeriesGeometry *ctc_build_series_geometry(const CtcStack *stack)
{
    CtcSeriesGeometry *geometry = ctc_series_geometry_new();
    geometry->size[0] = stack->grid.nx;
    geometry->size[1] = stack->grid.ny;
    geometry->size[2] = stack->grid.nz;
    geometry->origin_mm = stack->grid.origin_mm;
    geometry->spacing_mm = stack->grid.spacing_mm;
    geometry->resampled = stack->resampled;
    for (guint i = 0; i < stack->gaps->len; i++) {
        CtcGap gap = g_array_index(stack->gaps, CtcGap, i);
        g_array_append_vals(geometry->gaps, &(CtcSliceGap){gap.from_mm, gap.to_mm}, 1);
    }
    const CtcSlice *slice = ctc_stack_get_slice(stack, 0);
    g_strlcpy(geometry->frame_of_reference_uid, slice->frame_of_reference_uid.text, CTC_UID_SIZE);
    g_strlcpy(geometry->sop_class_uid, slice->class_uid.text, CTC_UID_SIZE);
    geometry->pixel_spacing_mm[0] = slice->row_spacing_mm;
    geometry->pixel_spacing_mm[1] = slice->column_spacing_mm;
    geometry->row_direction = slice->row_direction;
    geometry->column_direction = slice->column_direction;
    geometry->slice_thickness_mm = stack->thickness_mm;
    return geometry;
}

CtcColonSummary *ctc_build_colon_summary(const CtcLumen *lumen, const CtcAnatomy *anatomy)
{
    CtcColonSummary *colon = g_new(CtcColonSummary, 1);
    *colon = (CtcColonSummary){.gas_ml = lumen->gas_ml, .fluid_ml = lumen->fluid_ml, .length_mm = anatomy->length_mm};
    double tagged_fractions[CTC_SEGMENT_COUNT];
    ctc_measure_tagged_fractions(anatomy, lumen, tagged_fractions);
    for (int i = 0; i < CTC_SEGMENT_COUNT; i++) {
        const CtcSegmentSummary *segment = &anatomy->segments[i];
        colon->segments[i] = (CtcSegmentResult){segment->length_mm, segment->diameter_mm, segment->distension,
                                                segment->under_untagged_fraction, tagged_fractions[i]};
    }
    return colon;
}

/* A lesion that extends into missing slices is measured only up to the last slice, so its measured extent ends within
 * one slice spacing of a gap or of an end of the scan. */
static bool is_cut_off(const CtcFinding *finding, const CtcStack *stack)
{
    const CtcGrid *grid = &stack->grid;
    float radius_mm = finding->diameter.mm / 2 + grid->spacing_mm.z;
    float min_z_mm = finding->center_mm.z - radius_mm, max_z_mm = finding->center_mm.z + radius_mm;
    bool cut_off = min_z_mm < grid->origin_mm.z || max_z_mm > ctc_grid_get_point(grid, 0, 0, grid->nz - 1).z;
    for (guint i = 0; i < stack->gaps->len; i++) {
        CtcGap gap = g_array_index(stack->gaps, CtcGap, i);
        cut_off |= min_z_mm < gap.to_mm && max_z_mm > gap.from_mm;
    }
    return cut_off;
}

static CtcCaliperEnds get_caliper_ends(CtcCaliper caliper)
{
    return (CtcCaliperEnds){caliper.from_mm, caliper.to_mm};
}

CtcCandidate ctc_build_candidate(const char *id, const CtcFinding *finding, float threshold, const CtcStack *stack)
{
    CtcImagePoint image_point = ctc_stack_locate_point(stack, finding->center_mm);
    CtcCandidate candidate = {
        .marked = finding->score >= threshold,
        .score = finding->score,
        .center_mm = finding->center_mm,
        .frame = image_point.slice->frame,
        .row = image_point.row,
        .column = image_point.column,
        .diameter_mm = finding->diameter.mm,
        .height_mm = finding->height.mm,
        .width_mm = finding->width.mm,
        .min_width_mm = finding->min_width_mm,
        .max_width_mm = finding->max_width_mm,
        .cut_off = is_cut_off(finding, stack),
        .volume_mm3 = finding->volume_mm3,
        .mean_hu = finding->mean_hu,
        .morphology = finding->morphology,
        .segment = finding->location.segment,
        .distance_from_anus_mm = finding->location.distance_from_anus_mm,
        .calipers = {get_caliper_ends(finding->diameter), get_caliper_ends(finding->height),
                     get_caliper_ends(finding->width)},
    };
    g_strlcpy(candidate.id, id, sizeof candidate.id);
    g_strlcpy(candidate.sop_instance_uid, image_point.slice->instance_uid.text, sizeof candidate.sop_instance_uid);
    return candidate;
}

void ctc_append_gap_warning(GArray *warnings, const CtcStack *stack)
{
    if (stack->gaps->len == 0)
        return;
    g_autoptr(GString) message = g_string_new("Slices are missing, and nothing was seen, between z =");
    for (guint i = 0; i < MIN(stack->gaps->len, MAX_LISTED_GAPS); i++) {
        CtcGap gap = g_array_index(stack->gaps, CtcGap, i);
        g_string_append_printf(message, "%s %.1f and %.1f mm", i > 0 ? "," : "", gap.from_mm, gap.to_mm);
    }
    if (stack->gaps->len > MAX_LISTED_GAPS)
        g_string_append_printf(message, ", and in %u more places", stack->gaps->len - MAX_LISTED_GAPS);
    g_string_append_c(message, '.');
    ctc_warnings_append_message(warnings, CTC_WARNING_MISSING_SLICES, message->str);
}

void ctc_append_omission_warning(GArray *warnings, const CtcStack *stack)
{
    if (stack->omissions->len == 0 || stack->slices->len == 0)
        return;
    g_autofree char *message = ctc_omissions_format_message(stack->omissions);
    ctc_warnings_append_message(warnings, CTC_WARNING_OMITTED_IMAGES, message);
}

static void append_lossy_warning(GArray *warnings, const CtcStack *stack)
{
    guint lossy_count = 0;
    float max_ratio = 0;
    for (guint i = 0; i < stack->slices->len; i++) {
        const CtcSlice *slice = ctc_stack_get_slice(stack, (int)i);
        lossy_count += slice->is_lossy;
        max_ratio = ctc_max(max_ratio, slice->is_lossy ? slice->lossy_ratio : 0);
    }
    if (lossy_count == 0)
        return;
    g_autoptr(GString) message = g_string_new("Lossy compression was applied to ");
    if (lossy_count < stack->slices->len)
        g_string_append_printf(message, "%u of ", lossy_count);
    g_string_append(message, "the images");
    if (max_ratio > 1)
        g_string_append_printf(message, ", at a ratio of up to %.0f:1", ceilf(max_ratio));
    g_string_append(message, ". It can alter small lesions and their sizes.");
    ctc_warnings_append_message(warnings, CTC_WARNING_LOSSY_COMPRESSION, message->str);
}

void ctc_append_input_warnings(GArray *warnings, const CtcStack *stack)
{
    ctc_append_omission_warning(warnings, stack);
    append_lossy_warning(warnings, stack);
    if (ctc_stack_get_slice(stack, 0)->has_unspecified_units)
        ctc_warnings_append_message(warnings, CTC_WARNING_UNSPECIFIED_UNITS,
                                    "The images do not state their units. Rescale Type (0028,1054) is \"US\"; the "
                                    "values are read as Hounsfield units, since air, fat and soft tissue match.");
}
