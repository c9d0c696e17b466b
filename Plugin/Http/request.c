#include "Plugin/Http/request.h"

#include "Plugin/Base/strv.h"
#include "Plugin/Orthanc/settings.h"

const char *ctc_request_get_header(const CtcRequest *request, const char *name)
{
    for (uint32_t i = 0; i < request->http->headersCount; i++)
        if (g_str_equal(request->http->headersKeys[i], name))
            return request->http->headersValues[i];
    return nullptr;
}

const char *ctc_request_get_parameter(const CtcRequest *request, const char *name)
{
    const char *value = g_hash_table_lookup(request->query, name);
    return value != nullptr && *value != '\0' ? value : nullptr;
}

bool ctc_request_parse_integer(const CtcRequest *request, const char *name, gint64 min, gint64 max, gint64 *value,
                               GError **error)
{
    const char *text = ctc_request_get_parameter(request, name);
    return text == nullptr || g_ascii_string_to_signed(text, 10, min, max, value, nullptr) ||
           ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST,
                              "\"%s\" must be an integer from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT, name, min,
                              max);
}

bool ctc_request_parse_number(const CtcRequest *request, const char *name, double min, double max, double *value,
                              GError **error)
{
    const char *text = ctc_request_get_parameter(request, name);
    if (text == nullptr)
        return true;
    char *end = nullptr;
    *value = g_ascii_strtod(text, &end);
    return (*end == '\0' && *value >= min && *value <= max) ||
           ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "\"%s\" must be a number from %.0f to %.0f", name, min, max);
}

json_t *ctc_request_parse_json(const CtcRequest *request, GError **error)
{
    if (request->http->bodySize == 0)
        return json_object();
    g_autoptr(GBytes) body = g_bytes_new_static(request->http->body, request->http->bodySize);
    g_autoptr(GError) cause = nullptr;
    json_auto_t *json = ctc_json_from_bytes(body, &cause);
    if (json_is_object(json))
        return g_steal_pointer(&json);
    ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "%s",
                       cause != nullptr ? cause->message : "The body must be a JSON object");
    return nullptr;
}

void ctc_response_set_header(const CtcRequest *request, const char *name, const char *value)
{
    OrthancPluginSetHttpHeader(ctc_orthanc_get_context(), request->output, name, value);
}

/* From 1.12.2, Orthanc compresses only text, and only if HttpCompressionEnabled asks for it. */
static bool does_orthanc_compress_all_types(void)
{
    return !OrthancPluginCheckVersionAdvanced(ctc_orthanc_get_context(), 1, 12, 2);
}

/* OrthancPluginSendHttpStatus() bypasses the compression, but a newer Orthanc adds the type text/plain to it. */
static void send_body(const CtcRequest *request, GBytes *bytes, const char *mime_type, bool is_compressible)
{
    size_t size = 0;
    const void *data = g_bytes_get_data(bytes, &size);
    if (is_compressible || !does_orthanc_compress_all_types()) {
        OrthancPluginAnswerBuffer(ctc_orthanc_get_context(), request->output, data, size, mime_type);
        return;
    }
    ctc_response_set_header(request, "Content-Type", mime_type);
    OrthancPluginSendHttpStatus(ctc_orthanc_get_context(), request->output, CTC_HTTP_OK, data, size);
}

/* Compressing one of these delays the first byte by about 50 ms for each MB, and saves little. */
static bool is_incompressible(const char *mime_type)
{
    return g_str_has_prefix(mime_type, "image/") ||
           g_strv_contains(CTC_STRV("application/octet-stream", "application/gzip", "application/pdf"), mime_type);
}

static bool send_response(const CtcRequest *request, GBytes *bytes, const char *mime_type, const char *cache_control)
{
    if (bytes == nullptr)
        return false;
    ctc_response_set_header(request, "Cache-Control", cache_control);
    send_body(request, bytes, mime_type, !is_incompressible(mime_type));
    return true;
}

bool ctc_response_send_bytes(const CtcRequest *request, GBytes *bytes, const char *mime_type)
{
    return send_response(request, bytes, mime_type, "no-store");
}

bool ctc_response_send_json(const CtcRequest *request, const json_t *json)
{
    g_autoptr(GBytes) bytes = json != nullptr ? ctc_json_to_bytes(json) : nullptr;
    return ctc_response_send_bytes(request, bytes, "application/json; charset=utf-8");
}

bool ctc_response_send_cacheable(const CtcRequest *request, GBytes *bytes, const char *mime_type, const char *etag)
{
    if (bytes == nullptr)
        return false;
    g_autofree char *quoted_etag = g_strdup_printf("\"%s\"", etag);
    ctc_response_set_header(request, "ETag", quoted_etag);
    if (g_strcmp0(ctc_request_get_header(request, "if-none-match"), quoted_etag) != 0)
        return send_response(request, bytes, mime_type, "private, no-cache");
    OrthancPluginSendHttpStatusCode(ctc_orthanc_get_context(), request->output, CTC_HTTP_NOT_MODIFIED);
    return true;
}

static bool accepts_gzip(const CtcRequest *request)
{
    const char *encodings = ctc_request_get_header(request, "accept-encoding");
    return encodings != nullptr &&
           g_regex_match_simple("(^|,)\\s*gzip\\s*($|,|;\\s*q=(1|0\\.0*[1-9]))", encodings, G_REGEX_CASELESS, 0);
}

bool ctc_response_send_immutable(const CtcRequest *request, GBytes *bytes, GBytes *gzip_bytes, const char *mime_type)
{
    const char *cache_control = "private, max-age=31536000, immutable";
    if (gzip_bytes != nullptr)
        ctc_response_set_header(request, "Vary", "Accept-Encoding");
    bool would_compress_twice = !does_orthanc_compress_all_types() && ctc_get_settings()->is_http_compression_requested;
    if (gzip_bytes == nullptr || !accepts_gzip(request) || would_compress_twice)
        return send_response(request, bytes, mime_type, cache_control);
    ctc_response_set_header(request, "Cache-Control", cache_control);
    ctc_response_set_header(request, "Content-Encoding", "gzip");
    send_body(request, gzip_bytes, mime_type, false);
    return true;
}
