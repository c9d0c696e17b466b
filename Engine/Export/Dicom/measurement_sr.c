#include "Engine/Export/Dicom/measurement_sr.h"

#include "Engine/Review/crads.h"

CtcDataSet *ctc_measurement_sr_new(CtcCode title, const char *series_description, CtcSeriesNumber series_number,
                                   const CtcDataSet *source)
{
    const CtcSrDescriptor descriptor = {CTC_COMPREHENSIVE_SR_STORAGE, "1500", title, series_description, series_number};
    return ctc_sr_new(&descriptor, source);
}

/* TID 1600. Also adds each image to the evidence, as the standard requires. */
static void append_image_library(CtcDataSet *report, const GArray *locations)
{
    CtcDataSet *library = ctc_sr_append_container(report, CTC_CONTAINS, CTC_DCM("111028", "Image Library"));
    if (locations->len == 0)
        return;
    CtcDataSet *group = ctc_sr_append_container(library, CTC_CONTAINS, CTC_DCM("126200", "Image Library Group"));
    g_autoptr(GHashTable) listed_uids = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < locations->len; i++) {
        const CtcReportedLocation *location = ctc_reported_locations_get_element(locations, i);
        CtcImageReference image =
            ctc_slice_get_reference(ctc_stack_locate_point(location->stack, location->center_mm).slice);
        image.frame = 0;
        if (!g_hash_table_add(listed_uids, (char *)image.instance_uid))
            continue;
        ctc_sr_append_image(group, CTC_CONTAINS, image);
        ctc_sr_add_image_reference(ctc_sr_add_evidence_series(report, location->stack->series_uid.text), image);
    }
}

CtcDataSet *ctc_measurement_sr_append_imaging_measurements(CtcDataSet *report, const GArray *locations)
{
    ctc_sr_append_code(report, CTC_HAS_CONCEPT_MOD, CTC_DCM("121058", "Procedure reported"),
                       (CtcCode){"25045-6", "LN", "CT unspecified body region"});
    append_image_library(report, locations);
    return ctc_sr_append_container(report, CTC_CONTAINS, CTC_DCM("126010", "Imaging Measurements"));
}

bool ctc_is_reported_polyp(const CtcReportedLesion *lesion)
{
    return lesion->qualifiers.benign == CTC_BENIGN_NONE && !ctc_has_mass_size(lesion->diameter_mm) &&
           !(lesion->has_morphology && lesion->morphology == CTC_MORPHOLOGY_MASS);
}

static CtcCode get_finding_code(const CtcReportedLesion *lesion)
{
    if (lesion->qualifiers.benign != CTC_BENIGN_NONE)
        return lesion->qualifiers.benign == CTC_BENIGN_LIPOMA ? CTC_SCT("46720004", "Lipoma")
                                                              : CTC_SCT("52988006", "Lesion");
    return ctc_is_reported_polyp(lesion) ? CTC_CODE_POLYP : CTC_SCT("4147007", "Mass");
}

CtcDataSet *ctc_measurement_sr_append_group(CtcDataSet *measurements, const CtcReportedLocation *location,
                                            const char *tracking_id, const char *tracking_uid)
{
    CtcDataSet *group = ctc_sr_append_container(measurements, CTC_CONTAINS, CTC_DCM("125007", "Measurement Group"));
    const CtcReportedLesion *lesion = location->lesion;
    ctc_sr_append_tracking_identifiers(group, tracking_id, tracking_uid);
    ctc_sr_append_code(group, CTC_CONTAINS, CTC_DCM("121071", "Finding"), get_finding_code(lesion));
    ctc_sr_append_optional_code(group, CTC_HAS_CONCEPT_MOD, CTC_SCT("363698007", "Finding Site"),
                                ctc_segment_get_sct_code(lesion->segment));
    return group;
}
