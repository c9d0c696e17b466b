#include "Engine/Export/Dicom/reported_location.h"

static void clear_location(void *data)
{
    CtcReportedLocation *location = data;
    g_free(location->view_path);
    g_clear_pointer(&location->key_images, g_ptr_array_unref);
}

GArray *ctc_reported_locations_new(void)
{
    GArray *locations = g_array_new(false, false, sizeof(CtcReportedLocation));
    g_array_set_clear_func(locations, clear_location);
    return locations;
}

CtcReportedLocation ctc_make_reported_location(const CtcReportedLesion *lesion, const CtcReportedObservation *reported,
                                               const CtcStack *stack)
{
    return (CtcReportedLocation){lesion,  reported,
                                 stack,   ctc_patient_point_to_vec3(reported->observation->measurement.center_mm),
                                 nullptr, nullptr};
}

/* Without a correction, a lesion has the diameter of one of its observations. */
static bool has_corrected_diameter(const CtcReportedLesion *lesion)
{
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcReportedObservation *reported = lesion->observations->pdata[i];
        if (reported->observation->measurement.diameter_mm == lesion->diameter_mm)
            return false;
    }
    return true;
}

double ctc_reported_location_get_diameter_mm(const CtcReportedLocation *location)
{
    double observed_mm = location->reported->observation->measurement.diameter_mm;
    double lesion_mm = location->lesion->diameter_mm;
    return observed_mm > 0 && observed_mm < lesion_mm && !has_corrected_diameter(location->lesion) ? observed_mm
                                                                                                   : lesion_mm;
}

char *ctc_reported_location_format_label(const CtcReportedLocation *location)
{
    const char *caption = location->reported->text;
    g_autofree char *label = g_strjoin(", ", location->lesion->name, *caption != '\0' ? caption : nullptr, nullptr);
    return g_str_to_ascii(label, "C");
}

CtcUid ctc_reported_location_derive_tracking_uid(const CtcReportedLocation *location, const char *variant)
{
    const char *uid = location->lesion->uid;
    return uid != nullptr ? ctc_uid_new_from_name("lesion %s %s", uid, variant) : ctc_uid_new();
}
