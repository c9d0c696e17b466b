#include "Engine/Export/Dicom/length_sr.h"

#include "Engine/Export/Dicom/measurement_sr.h"

/* Cornerstone selects its tool by this tracking identifier. */
#define LENGTH_TOOL_ID "Cornerstone3DTools@^0.1.0:Length"
/* A unit vector whose projection onto the slice is shorter than this does not give a reliable direction. */
constexpr float MIN_PROJECTED_LENGTH = 0.5f;

/* Projects the unit direction of a caliper onto the row (x) and column (y) directions of `slice`. */
static CtcVec3 project_caliper(CtcCaliperEnds ends, const CtcSlice *slice)
{
    CtcVec3 direction = ctc_vec3_normalize(ctc_vec3_subtract(ends.to_mm, ends.from_mm));
    return ctc_make_vec3(ctc_vec3_dot(direction, slice->row_direction),
                         ctc_vec3_dot(direction, slice->column_direction), 0);
}

/* Returns the direction of the diameter in `slice`. If the diameter crosses the slices steeply, returns the direction
 * of the wall; for a manually entered size, the row direction. */
static CtcVec3 compute_line_direction(const CtcLesionMeasurement *measurement, const CtcSlice *slice)
{
    const CtcVec3 row_direction = {1, 0, 0};
    if (!measurement->has_calipers)
        return row_direction;
    CtcVec3 diameter = project_caliper(measurement->calipers.diameter, slice);
    if (ctc_vec3_get_length(diameter) >= MIN_PROJECTED_LENGTH)
        return ctc_vec3_normalize(diameter);
    CtcVec3 height = project_caliper(measurement->calipers.height, slice);
    if (ctc_vec3_get_length(height) >= MIN_PROJECTED_LENGTH)
        return ctc_vec3_normalize(ctc_make_vec3(-height.y, height.x, 0));
    return row_direction;
}

/* A viewer displays the length of the line itself, and the projection of the diameter onto the slice would understate
 * the size. So the diameter is rotated into the slice, about the center of the lesion. */
static void append_length_measurement(CtcDataSet *group, const CtcReportedLocation *location)
{
    CtcImagePoint center = ctc_stack_locate_point(location->stack, location->center_mm);
    double diameter_mm = ctc_reported_location_get_diameter_mm(location);
    CtcVec3 half_mm = ctc_vec3_scale(
        compute_line_direction(&location->reported->observation->measurement, center.slice), (float)diameter_mm / 2);
    CtcVec3 half_pixels =
        ctc_make_vec3(half_mm.x / center.slice->column_spacing_mm, half_mm.y / center.slice->row_spacing_mm, 0);
    CtcVec3 center_pixel = ctc_make_vec3(center.column, center.row, 0);
    const CtcVec3 ends[] = {ctc_vec3_subtract(center_pixel, half_pixels), ctc_vec3_add(center_pixel, half_pixels)};
    CtcDataSet *length =
        ctc_sr_append_number(group, CTC_CONTAINS, CTC_SCT("410668003", "Length"), diameter_mm, CTC_CODE_MM);
    ctc_sr_append_scoord(length, CTC_INFERRED_FROM, CTC_NO_CODE, ends, G_N_ELEMENTS(ends),
                         ctc_slice_get_reference(center.slice));
}

CtcDataSet *ctc_length_sr_new(const GArray *locations, bool accepted, const CtcDataSet *source)
{
    const CtcCode title = CTC_DCM("126000", "Imaging Measurement Report");
    CtcDataSet *report = accepted ? ctc_measurement_sr_new(title, "Colon measurements (accepted lesions)",
                                                           CTC_SERIES_ACCEPTED_MEASUREMENTS, source)
                                  : ctc_measurement_sr_new(title, "Colon CAD measurements " CTC_NOT_REVIEWED,
                                                           CTC_SERIES_MARK_MEASUREMENTS, source);
    ctc_sr_append_code(report, CTC_HAS_OBS_CONTEXT, CTC_DCM("121005", "Observer Type"), CTC_DCM("121007", "Device"));
    ctc_sr_append_text(report, CTC_HAS_OBS_CONTEXT, CTC_DCM("121012", "Device Observer UID"), CTC_TAG_UID,
                       ctc_uid_new_from_name(CTC_MANUFACTURER).text);
    CtcDataSet *measurements = ctc_measurement_sr_append_imaging_measurements(report, locations);
    for (guint i = 0; i < locations->len; i++) {
        const CtcReportedLocation *location = ctc_reported_locations_get_element(locations, i);
        /* Each line gets its own tracking UID, because viewers merge groups with the same UID. */
        g_autofree char *variant = g_strdup_printf("%a %a %a %s", location->center_mm.x, location->center_mm.y,
                                                   location->center_mm.z, location->reported->observation->series_uid);
        CtcUid tracking_uid = ctc_reported_location_derive_tracking_uid(location, variant);
        CtcDataSet *group = ctc_measurement_sr_append_group(measurements, location, LENGTH_TOOL_ID, tracking_uid.text);
        append_length_measurement(group, location);
        /* Cornerstone displays the comment as the line's label. */
        g_autofree char *name = ctc_reported_location_format_label(location);
        g_autofree char *label = g_strconcat(name, accepted ? "" : " " CTC_NOT_REVIEWED, nullptr);
        ctc_sr_append_text(group, CTC_CONTAINS, CTC_DCM("121106", "Comment"), CTC_TAG_TEXT_VALUE, label);
    }
    return report;
}
