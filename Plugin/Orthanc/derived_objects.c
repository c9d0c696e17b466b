#include "Plugin/Orthanc/derived_objects.h"

#include "Engine/Model/sop_classes.h"
#include "Plugin/Orthanc/api.h"

char *ctc_format_viewer_object_name(int index)
{
    return index == 0 ? g_strdup(CTC_MEASUREMENTS_FILE) : g_strdup_printf(CTC_KEY_IMAGE_FILE, index);
}

bool ctc_series_is_derived(const CtcOrthancSeries *series)
{
    return g_str_equal(series->manufacturer, CTC_MANUFACTURER) &&
           (g_str_equal(series->modality, "SR") || g_str_equal(series->modality, "OT"));
}

/* A Colon CAD SR is identified by its SOP class, even if its SeriesNumber has been modified. */
static bool may_contain_objects(const CtcOrthancSeries *series, CtcSeriesNumber number)
{
    return ctc_series_is_derived(series) &&
           (number == CTC_SERIES_CAD_SR || g_ascii_strtoll(series->number, nullptr, 10) == number);
}

static bool is_replaceable_object(const json_t *tags, CtcSeriesNumber number)
{
    if (number == CTC_SERIES_MARK_KEY_IMAGES || number == CTC_SERIES_ACCEPTED_KEY_IMAGES)
        return ctc_json_member_equals(tags, "SOPClassUID", CTC_SECONDARY_CAPTURE_STORAGE);
    return ctc_json_member_equals(tags, "VerificationFlag", "UNVERIFIED") &&
           ctc_json_member_equals(tags, "SOPClassUID",
                                  number == CTC_SERIES_CAD_SR ? CTC_COLON_CAD_SR_STORAGE
                                                              : CTC_COMPREHENSIVE_SR_STORAGE);
}

bool ctc_derived_objects_find(const GPtrArray *all_series, CtcSeriesNumber number, GPtrArray *instance_ids,
                              GError **error)
{
    for (guint i = 0; i < all_series->len; i++) {
        const CtcOrthancSeries *series = all_series->pdata[i];
        if (!may_contain_objects(series, number))
            continue;
        for (char **id = series->instance_ids; *id != nullptr; id++) {
            json_auto_t *tags = ctc_orthanc_get_json(error, "/instances/%s/tags?simplify", *id);
            if (tags == nullptr)
                return false;
            if (is_replaceable_object(tags, number))
                g_ptr_array_add(instance_ids, g_strdup(*id));
        }
    }
    return true;
}

bool ctc_derived_objects_delete(const GPtrArray *instance_ids, GError **error)
{
    for (guint i = 0; i < instance_ids->len; i++)
        if (!ctc_orthanc_delete_resource(error, "/instances/%s", (const char *)instance_ids->pdata[i]))
            return false;
    return true;
}
