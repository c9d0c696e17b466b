#include "Plugin/Store/study_inputs.h"

#include <math.h>
#include <string.h>

#include "Plugin/Store/instance_cache.h"

/* Returns the last value of a multi-valued DICOM number, which is z for a position, or 0 if it is not a number. */
static double parse_last_value(const char *text)
{
    const char *separator = strrchr(text, '\\');
    double value = g_ascii_strtod(separator != nullptr ? separator + 1 : text, nullptr);
    return isnan(value) ? 0 : value;
}

/* The stamp and the fingerprint, which are stored, depend on this order. */
static int compare_tag_then_id(const char *tag_a, const char *id_a, const char *tag_b, const char *id_b)
{
    double a = parse_last_value(tag_a), b = parse_last_value(tag_b);
    if (a != b)
        return a < b ? -1 : 1;
    return strcmp(id_a, id_b);
}

static int compare_series(const void *first, const void *second)
{
    const CtcOrthancSeries *a = *(CtcOrthancSeries *const *)first, *b = *(CtcOrthancSeries *const *)second;
    return compare_tag_then_id(a->number, a->id, b->number, b->id);
}

static int compare_instances(const void *first, const void *second)
{
    const CtcOrthancInstance *a = *(CtcOrthancInstance *const *)first, *b = *(CtcOrthancInstance *const *)second;
    return compare_tag_then_id(a->position, a->id, b->position, b->id);
}

CtcStudyInputs *ctc_study_inputs_read(const char *study_id, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    GPtrArray *all_series = ctc_orthanc_list_series(study_id, &cause);
    if (all_series == nullptr) {
        if (ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND))
            ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "Orthanc has no such study");
        else
            ctc_forward_error(error, &cause);
        return nullptr;
    }
    g_ptr_array_sort(all_series, compare_series);
    CtcStudyInputs *inputs = g_new0(CtcStudyInputs, 1);
    inputs->study_id = g_strdup(study_id);
    inputs->all_series = all_series;
    inputs->ct_series = g_ptr_array_new();
    g_autoptr(GString) stamp_source = g_string_new("");
    for (guint i = 0; i < all_series->len; i++) {
        CtcOrthancSeries *series = all_series->pdata[i];
        if (!ctc_orthanc_series_is_ct(series))
            continue;
        g_ptr_array_add(inputs->ct_series, series);
        g_string_append_printf(stamp_source, "%s %u %s,", series->id, g_strv_length(series->instance_ids),
                               series->last_update);
    }
    inputs->stamp = g_compute_checksum_for_string(G_CHECKSUM_SHA1, stamp_source->str, -1);
    return inputs;
}

void ctc_study_inputs_free(CtcStudyInputs *inputs)
{
    g_free(inputs->study_id);
    g_ptr_array_unref(inputs->all_series);
    g_ptr_array_unref(inputs->ct_series);
    g_free(inputs->stamp);
    g_clear_pointer(&inputs->instances, g_ptr_array_unref);
    g_free(inputs->fingerprint);
    g_free(inputs);
}

bool ctc_study_inputs_list_instances(CtcStudyInputs *inputs, GError **error)
{
    inputs->instances = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    for (guint i = 0; i < inputs->ct_series->len; i++) {
        const CtcOrthancSeries *series = inputs->ct_series->pdata[i];
        GPtrArray *instances = ctc_orthanc_list_instances(series->id, error);
        if (instances == nullptr)
            return false;
        g_ptr_array_sort(instances, compare_instances);
        g_ptr_array_add(inputs->instances, instances);
        for (guint j = 0; j < instances->len; j++) {
            const CtcOrthancInstance *instance = instances->pdata[j];
            g_checksum_update(checksum, (const guchar *)instance->file_uuid, -1);
        }
    }
    inputs->fingerprint = g_strdup(g_checksum_get_string(checksum));
    for (guint i = 0; i < inputs->ct_series->len; i++) {
        const CtcOrthancSeries *series = inputs->ct_series->pdata[i];
        ctc_instance_cache_insert(inputs->fingerprint, series->id, inputs->instances->pdata[i]);
    }
    return true;
}

bool ctc_study_inputs_check_current(const CtcStudyInputs *inputs, GError **error)
{
    g_autoptr(CtcStudyInputs) current = ctc_study_inputs_read(inputs->study_id, error);
    if (current == nullptr || !ctc_study_inputs_list_instances(current, error))
        return false;
    return g_str_equal(current->fingerprint, inputs->fingerprint) ||
           ctc_set_http_error(error, CTC_HTTP_CONFLICT, "The study's images have changed");
}

const CtcOrthancSeries *ctc_study_inputs_find_series(const CtcStudyInputs *inputs, const char *series_uid)
{
    for (guint i = 0; i < inputs->all_series->len; i++) {
        const CtcOrthancSeries *series = inputs->all_series->pdata[i];
        if (g_str_equal(series->uid, series_uid))
            return series;
    }
    return nullptr;
}
