#include "Plugin/Http/access.h"

#include "Plugin/Orthanc/api.h"

static bool refuse_access(GError **error)
{
    return ctc_set_http_error(error, CTC_HTTP_FORBIDDEN, "Your login is not authorized for this resource.");
}

bool ctc_request_can_see_study(const CtcRequest *request, const CtcOrthancStudy *study)
{
    if (request->authorized_labels == nullptr)
        return true;
    for (char **label = study->labels; label != nullptr && *label != nullptr; label++)
        if (g_strv_contains((const char *const *)request->authorized_labels, *label))
            return true;
    return false;
}

bool ctc_request_check_study_access(const CtcRequest *request, const char *study_id, GError **error)
{
    if (request->authorized_labels == nullptr)
        return true;
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, nullptr);
    return (study != nullptr && ctc_request_can_see_study(request, study)) || refuse_access(error);
}

/* The URL is checked before any handler runs, so that a new route under /studies or /series cannot omit the check. */
bool ctc_request_check_url_access(const CtcRequest *request, const char *url, GError **error)
{
    if (request->authorized_labels == nullptr)
        return true;
    g_auto(GStrv) components = g_strsplit(url, "/", -1); /* "", "ctc", the collection, the ID */
    const char *collection = g_strv_length(components) > 2 ? components[2] : "";
    const char *id = g_strv_length(components) > 3 ? components[3] : "";
    if (g_str_equal(collection, "studies") && id[0] != '\0')
        return ctc_request_check_study_access(request, id, error);
    if (g_str_equal(collection, "series")) {
        g_autoptr(CtcOrthancSeries) series = ctc_orthanc_read_series(id, nullptr);
        return series != nullptr ? ctc_request_check_study_access(request, series->study_id, error)
                                 : refuse_access(error);
    }
    /* The import of labels checks each study itself. */
    return request->http->method == OrthancPluginHttpMethod_Get || g_str_equal(collection, "labels.csv") ||
           refuse_access(error);
}

bool ctc_request_list_visible_studies(const CtcRequest *request, GHashTable **study_ids, GError **error)
{
    *study_ids = nullptr;
    if (request->authorized_labels == nullptr)
        return true;
    *study_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    /* Orthanc would ignore a constraint without labels, as an old version ignores any. */
    if (request->authorized_labels[0] == nullptr || !ctc_orthanc_has_labels())
        return true;
    json_t *labels = json_array();
    for (char **label = request->authorized_labels; *label != nullptr; label++)
        json_array_append_new(labels, json_string(*label));
    json_auto_t *query =
        json_pack("{ss s{} so ss}", "Level", "Study", "Query", "Labels", labels, "LabelsConstraint", "Any");
    g_autoptr(GBytes) body = ctc_json_to_bytes(query);
    json_auto_t *matches = ctc_orthanc_post_bytes("/tools/find", body, error);
    for (size_t i = 0; i < json_array_size(matches); i++)
        g_hash_table_add(*study_ids, g_strdup(json_string_value(json_array_get(matches, i))));
    return matches != nullptr;
}
