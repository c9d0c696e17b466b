#include "Plugin/Orthanc/resources.h"

#include <stdlib.h>

#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"

typedef void *DecodeFunc(const json_t *json);

static char *copy_member(const json_t *object, const char *key)
{
    return g_strdup(ctc_json_get_string(object, key));
}

static char *copy_main_tag(const json_t *resource, const char *name)
{
    return g_strdup(ctc_orthanc_get_main_tag(resource, name));
}

static GStrv copy_strings(const json_t *array)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(array); i++)
        g_strv_builder_add(builder, json_string_value(json_array_get(array, i)));
    return g_strv_builder_end(builder);
}

/* Returns nullptr if array is nullptr. */
static GPtrArray *decode_array(const json_t *array, DecodeFunc *decode, GDestroyNotify free_element)
{
    if (array == nullptr)
        return nullptr;
    GPtrArray *elements = g_ptr_array_new_with_free_func(free_element);
    for (size_t i = 0; i < json_array_size(array); i++)
        g_ptr_array_add(elements, decode(json_array_get(array, i)));
    return elements;
}

static void *study_from_json(const json_t *json)
{
    const json_t *patient_tags = json_object_get(json, "PatientMainDicomTags");
    const json_t *labels = json_object_get(json, "Labels");
    CtcOrthancStudy *study = g_new(CtcOrthancStudy, 1);
    *study = (CtcOrthancStudy){
        .id = copy_member(json, "ID"),
        .parent_patient_id = copy_member(json, "ParentPatient"),
        .patient_name = copy_member(patient_tags, "PatientName"),
        .patient_id = copy_member(patient_tags, "PatientID"),
        .patient_birth_date = copy_member(patient_tags, "PatientBirthDate"),
        .patient_sex = copy_member(patient_tags, "PatientSex"),
        .uid = copy_main_tag(json, "StudyInstanceUID"),
        .date = copy_main_tag(json, "StudyDate"),
        .time = copy_main_tag(json, "StudyTime"),
        .description = copy_main_tag(json, "StudyDescription"),
        .accession_number = copy_main_tag(json, "AccessionNumber"),
        .labels = labels != nullptr ? copy_strings(labels) : nullptr,
    };
    return study;
}

void ctc_orthanc_study_free(CtcOrthancStudy *study)
{
    g_free(study->id);
    g_free(study->parent_patient_id);
    g_free(study->patient_name);
    g_free(study->patient_id);
    g_free(study->patient_birth_date);
    g_free(study->patient_sex);
    g_free(study->uid);
    g_free(study->date);
    g_free(study->time);
    g_free(study->description);
    g_free(study->accession_number);
    g_strfreev(study->labels);
    g_free(study);
}

CtcOrthancStudy *ctc_orthanc_read_study(const char *study_id, GError **error)
{
    json_auto_t *json = ctc_orthanc_get_json(error, "/studies/%s", study_id);
    return json != nullptr ? study_from_json(json) : nullptr;
}

/* PatientID may contain wildcards, so the matches are filtered by their parent. */
static json_t *find_patient_studies(const CtcOrthancStudy *study, GError **error)
{
    /* A backslash would separate alternatives. */
    g_autofree char *pattern = g_strdelimit(g_strdup(study->patient_id), "\\", '?');
    json_auto_t *query =
        json_pack("{s:s, s:b, s:{s:s}}", "Level", "Study", "Expand", true, "Query", "PatientID", pattern);
    g_autoptr(GBytes) body = ctc_json_to_bytes(query);
    json_t *matches = ctc_orthanc_post_bytes("/tools/find", body, error);
    for (size_t i = json_array_size(matches); i > 0; i--)
        if (!ctc_json_member_equals(json_array_get(matches, i - 1), "ParentPatient", study->parent_patient_id))
            json_array_remove(matches, i - 1);
    return matches;
}

GPtrArray *ctc_orthanc_list_patient_studies(const CtcOrthancStudy *study, GError **error)
{
    /* /tools/find is subject to LimitFindResults, so it is used only if there is no /patients. */
    json_auto_t *json = ctc_get_settings()->has_patient_routes
                            ? ctc_orthanc_get_json(error, "/patients/%s/studies", study->parent_patient_id)
                            : find_patient_studies(study, error);
    return decode_array(json, study_from_json, (GDestroyNotify)ctc_orthanc_study_free);
}

GStrv ctc_orthanc_list_study_ids(GError **error)
{
    json_auto_t *json = ctc_orthanc_get_json(error, "/studies");
    return json != nullptr ? copy_strings(json) : nullptr;
}

static int compare_update_times(const void *first, const void *second, void *update_times)
{
    return g_bytes_compare(g_hash_table_lookup(update_times, *(char *const *)first),
                           g_hash_table_lookup(update_times, *(char *const *)second));
}

GStrv ctc_orthanc_list_study_ids_by_age(GError **error)
{
    g_auto(GStrv) ids = ctc_orthanc_list_study_ids(error);
    if (ids == nullptr)
        return nullptr;
    g_autoptr(GHashTable) update_times =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_bytes_unref);
    for (char **id = ids; *id != nullptr; id++) {
        GBytes *time =
            !ctc_is_shutting_down() ? ctc_orthanc_get_bytes(nullptr, "/studies/%s/metadata/LastUpdate", *id) : nullptr;
        g_hash_table_insert(update_times, *id, time != nullptr ? time : g_bytes_new_static("", 0));
    }
    qsort_r((void *)ids, g_strv_length(ids), sizeof *ids, compare_update_times, update_times);
    return g_steal_pointer(&ids);
}

bool ctc_orthanc_is_study_absent(const char *study_id)
{
    g_autoptr(GError) error = nullptr;
    g_bytes_unref(ctc_orthanc_get_bytes(&error, "/studies/%s", study_id));
    return ctc_error_has_status(error, CTC_HTTP_NOT_FOUND);
}

static void *series_from_json(const json_t *json)
{
    CtcOrthancSeries *series = g_new(CtcOrthancSeries, 1);
    *series = (CtcOrthancSeries){
        .id = copy_member(json, "ID"),
        .study_id = copy_member(json, "ParentStudy"),
        .uid = copy_main_tag(json, "SeriesInstanceUID"),
        .modality = copy_main_tag(json, "Modality"),
        .manufacturer = copy_main_tag(json, "Manufacturer"),
        .description = copy_main_tag(json, "SeriesDescription"),
        .number = copy_main_tag(json, "SeriesNumber"),
        .last_update = copy_member(json, "LastUpdate"),
        .instance_ids = copy_strings(json_object_get(json, "Instances")),
    };
    return series;
}

void ctc_orthanc_series_free(CtcOrthancSeries *series)
{
    g_free(series->id);
    g_free(series->study_id);
    g_free(series->uid);
    g_free(series->modality);
    g_free(series->manufacturer);
    g_free(series->description);
    g_free(series->number);
    g_free(series->last_update);
    g_strfreev(series->instance_ids);
    g_free(series);
}

CtcOrthancSeries *ctc_orthanc_read_series(const char *series_id, GError **error)
{
    json_auto_t *json = ctc_orthanc_get_json(error, "/series/%s", series_id);
    return json != nullptr ? series_from_json(json) : nullptr;
}

CtcOrthancSeries *ctc_orthanc_read_parent_series(const char *instance_id, GError **error)
{
    json_auto_t *json = ctc_orthanc_get_json(error, "/instances/%s/series", instance_id);
    return json != nullptr ? series_from_json(json) : nullptr;
}

GPtrArray *ctc_orthanc_list_series(const char *study_id, GError **error)
{
    json_auto_t *json = ctc_orthanc_get_json(error, "/studies/%s/series", study_id);
    return decode_array(json, series_from_json, (GDestroyNotify)ctc_orthanc_series_free);
}

bool ctc_orthanc_series_is_ct(const CtcOrthancSeries *series)
{
    return g_ascii_strcasecmp(series->modality, "CT") == 0;
}

static void *instance_from_json(const json_t *json)
{
    CtcOrthancInstance *instance = g_new(CtcOrthancInstance, 1);
    *instance = (CtcOrthancInstance){
        .id = copy_member(json, "ID"),
        .file_uuid = copy_member(json, "FileUuid"),
        .file_size = json_integer_value(json_object_get(json, "FileSize")),
        .position = copy_main_tag(json, "ImagePositionPatient"),
    };
    return instance;
}

void ctc_orthanc_instance_free(CtcOrthancInstance *instance)
{
    g_free(instance->id);
    g_free(instance->file_uuid);
    g_free(instance->position);
    g_free(instance);
}

GPtrArray *ctc_orthanc_list_instances(const char *series_id, GError **error)
{
    json_auto_t *json = ctc_orthanc_get_json(error, "/series/%s/instances", series_id);
    return decode_array(json, instance_from_json, (GDestroyNotify)ctc_orthanc_instance_free);
}
