#include "Plugin/Orthanc/api.h"

#include <string.h>

#include "Plugin/Base/format.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/settings.h"

static void free_buffer(void *buffer)
{
    OrthancPluginFreeMemoryBuffer(ctc_orthanc_get_context(), buffer);
    g_free(buffer);
}

/* Takes ownership of buffer. */
static GBytes *wrap_buffer(OrthancPluginMemoryBuffer buffer)
{
    return g_bytes_new_with_free_func(buffer.data, buffer.size, free_buffer, g_memdup2(&buffer, sizeof buffer));
}

static bool check_response(OrthancPluginErrorCode code, uint16_t status, const char *uri, GError **error)
{
    if (code == OrthancPluginErrorCode_UnknownResource || code == OrthancPluginErrorCode_InexistentItem ||
        status == CTC_HTTP_NOT_FOUND)
        return ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "Orthanc has no %s", uri);
    if (code == OrthancPluginErrorCode_Revision || status == CTC_HTTP_CONFLICT)
        return ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Another writer has modified %s", uri);
    if (code == OrthancPluginErrorCode_FullStorage || status == CTC_HTTP_INSUFFICIENT_STORAGE)
        return ctc_capacity_set_refusal_error(error);
    if (code != OrthancPluginErrorCode_Success)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Orthanc failed on %s: %s", uri,
                                  OrthancPluginGetErrorDescription(ctc_orthanc_get_context(), code));
    if (status >= CTC_HTTP_BAD_REQUEST)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Orthanc responded to %s with status %d", uri, status);
    return true;
}

/* Every request passes this check, so that no caller can write to a read-only archive or make Orthanc recycle. */
static bool authorize_request(OrthancPluginHttpMethod method, const char *uri, GBytes *body,
                              CtcCapacityReservation *reservation, GError **error)
{
    if (method == OrthancPluginHttpMethod_Get || g_str_equal(uri, "/tools/find") || g_str_equal(uri, "/tools/lookup"))
        return true;
    bool is_instance = g_str_equal(uri, "/instances");
    bool adds_file = body != nullptr && (is_instance || strstr(uri, "/attachments/") != nullptr);
    return ctc_settings_check_writable(error) &&
           (!adds_file || ctc_capacity_reserve(reservation, body, is_instance, error));
}

GBytes *ctc_orthanc_call_api(OrthancPluginHttpMethod method, const char *uri, const char *if_match, GBytes *body,
                             char **etag, GError **error)
{
    g_auto(CtcCapacityReservation) reservation = {};
    if (!authorize_request(method, uri, body, &reservation, error))
        return nullptr;
    size_t size = 0;
    const void *data = body != nullptr ? g_bytes_get_data(body, &size) : nullptr;
    const char *header_name = "If-Match";
    OrthancPluginMemoryBuffer response_buffer = {};
    OrthancPluginMemoryBuffer header_buffer = {};
    uint16_t status = 0;
    OrthancPluginErrorCode code = OrthancPluginCallRestApi(
        ctc_orthanc_get_context(), &response_buffer, etag != nullptr ? &header_buffer : nullptr, &status, method, uri,
        if_match != nullptr, &header_name, &if_match, data, size, false);
    g_autoptr(GBytes) response = wrap_buffer(response_buffer);
    g_autoptr(GBytes) header_text = wrap_buffer(header_buffer);
    if (!check_response(code, status, uri, error))
        return nullptr;
    if (etag != nullptr) {
        json_auto_t *headers = ctc_json_from_bytes(header_text, nullptr);
        *etag = g_strdup(ctc_json_get_string(headers, "etag"));
    }
    return g_steal_pointer(&response);
}

GBytes *ctc_orthanc_get_bytes(GError **error, const char *format, ...)
{
    CTC_DECLARE_FORMATTED(uri);
    return ctc_orthanc_call_api(OrthancPluginHttpMethod_Get, uri, nullptr, nullptr, nullptr, error);
}

json_t *ctc_orthanc_get_json(GError **error, const char *format, ...)
{
    CTC_DECLARE_FORMATTED(uri);
    g_autoptr(GBytes) response = ctc_orthanc_get_bytes(error, "%s", uri);
    return ctc_json_from_bytes(response, error);
}

json_t *ctc_orthanc_get_plugin_json(const char *uri, const OrthancPluginHttpRequest *http)
{
    OrthancPluginMemoryBuffer buffer = {};
    OrthancPluginErrorCode code = OrthancPluginRestApiGet2(ctc_orthanc_get_context(), &buffer, uri, http->headersCount,
                                                           http->headersKeys, http->headersValues, true);
    g_autoptr(GBytes) response = wrap_buffer(buffer);
    return code == OrthancPluginErrorCode_Success ? ctc_json_from_bytes(response, nullptr) : nullptr;
}

bool ctc_orthanc_delete_resource(GError **error, const char *format, ...)
{
    CTC_DECLARE_FORMATTED(uri);
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GBytes) response =
        ctc_orthanc_call_api(OrthancPluginHttpMethod_Delete, uri, nullptr, nullptr, nullptr, &cause);
    return response != nullptr || ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND) || ctc_forward_error(error, &cause);
}

json_t *ctc_orthanc_post_bytes(const char *uri, GBytes *body, GError **error)
{
    g_autoptr(GBytes) response = ctc_orthanc_call_api(OrthancPluginHttpMethod_Post, uri, nullptr, body, nullptr, error);
    return ctc_json_from_bytes(response, error);
}

json_t *ctc_orthanc_parse_tags(GBytes *file)
{
    OrthancPluginContext *context = ctc_orthanc_get_context();
    char *text =
        OrthancPluginDicomBufferToJson(context, g_bytes_get_data(file, nullptr), g_bytes_get_size(file),
                                       OrthancPluginDicomToJsonFormat_Human, OrthancPluginDicomToJsonFlags_None, 0);
    if (text == nullptr)
        return nullptr;
    json_t *tags = json_loads(text, 0, nullptr);
    OrthancPluginFreeString(context, text);
    return tags;
}

bool ctc_orthanc_has_labels(void)
{
    json_auto_t *system = ctc_orthanc_get_json(nullptr, "/system");
    return json_is_true(json_object_get(system, "HasLabels"));
}

const char *ctc_orthanc_get_main_tag(const json_t *resource, const char *name)
{
    return ctc_json_get_string(json_object_get(resource, "MainDicomTags"), name);
}
