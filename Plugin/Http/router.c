#include "Plugin/Http/router.h"

#include <string.h>

#include "Plugin/Http/access.h"
#include "Plugin/Http/identity.h"

constexpr size_t DEFAULT_MAX_BODY_BYTES = 1 << 20;

typedef struct {
    const CtcRoute *route;
    GRegex *regex;
} CompiledRoute;

static const char *const METHOD_NAMES[] = {[OrthancPluginHttpMethod_Get] = "GET",
                                           [OrthancPluginHttpMethod_Post] = "POST",
                                           [OrthancPluginHttpMethod_Put] = "PUT",
                                           [OrthancPluginHttpMethod_Delete] = "DELETE"};

static GArray *compiled_routes;

static bool is_same_host(const char *origin, const char *host)
{
    const char *separator = strstr(origin, "://");
    return separator != nullptr && host != nullptr && g_ascii_strcasecmp(separator + strlen("://"), host) == 0;
}

/* Browsers send Sec-Fetch-Site or, over plain HTTP, only Origin; clients such as curl send neither. A proxy may rewrite
 * Host, so X-Ctc-Request, which a cross-origin page cannot set, also proves that the request is same-origin. */
static bool is_cross_site_request(const CtcRequest *request)
{
    const char *site = ctc_request_get_header(request, "sec-fetch-site");
    if (site != nullptr)
        return !g_str_equal(site, "same-origin") && !g_str_equal(site, "none");
    const char *origin = ctc_request_get_header(request, "origin");
    return origin != nullptr && !is_same_host(origin, ctc_request_get_header(request, "host")) &&
           ctc_request_get_header(request, "x-ctc-request") == nullptr;
}

static bool decode_query(const CtcRequest *request, GError **error)
{
    bool is_decoded_by_orthanc = OrthancPluginCheckVersionAdvanced(ctc_orthanc_get_context(), 1, 13, 0);
    for (uint32_t i = 0; i < request->http->getCount; i++) {
        g_autofree char *raw_value = g_strdup(request->http->getValues[i]);
        g_autofree char *value = is_decoded_by_orthanc
                                     ? g_strdup(raw_value)
                                     : g_uri_unescape_string(g_strdelimit(raw_value, "+", ' '), nullptr);
        if (value == nullptr || !g_utf8_validate(value, -1, nullptr))
            return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "The query is not percent-encoded UTF-8");
        g_hash_table_insert(request->query, (char *)request->http->getKeys[i], g_steal_pointer(&value));
    }
    return true;
}

static bool run_route(const CtcRoute *route, CtcRequest *request, const char *url, GError **error)
{
    if (route->method != OrthancPluginHttpMethod_Get && is_cross_site_request(request))
        return ctc_set_http_error(error, CTC_HTTP_FORBIDDEN, "Cross-site %s requests are not allowed",
                                  METHOD_NAMES[route->method]);
    size_t max_body_bytes = route->max_body_bytes > 0 ? route->max_body_bytes : DEFAULT_MAX_BODY_BYTES;
    if (request->http->bodySize > max_body_bytes)
        return ctc_set_http_error(error, CTC_HTTP_TOO_LARGE, "The body is larger than %zu bytes", max_body_bytes);
    return decode_query(request, error) && ctc_request_identify_user(request, error) &&
           ctc_request_check_url_access(request, url, error) && route->handler(request, error);
}

static bool dispatch_request(CtcRequest *request, const char *url, GError **error)
{
    g_autoptr(GString) allowed_methods = g_string_new("");
    for (guint i = 0; i < compiled_routes->len && g_utf8_validate(url, -1, nullptr); i++) {
        const CompiledRoute *compiled = &g_array_index(compiled_routes, CompiledRoute, i);
        g_autoptr(GMatchInfo) match = nullptr;
        if (!g_regex_match(compiled->regex, url, 0, &match))
            continue;
        if (compiled->route->method == request->http->method) {
            g_auto(GStrv) groups = g_match_info_fetch_all(match);
            request->groups = groups + 1;
            return run_route(compiled->route, request, url, error);
        }
        g_string_append_printf(allowed_methods, "%s%s", allowed_methods->len > 0 ? "," : "",
                               METHOD_NAMES[compiled->route->method]);
    }
    if (allowed_methods->len == 0)
        return ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "There is no such route");
    OrthancPluginSendMethodNotAllowed(ctc_orthanc_get_context(), request->output, allowed_methods->str);
    return true;
}

static void send_error(const CtcRequest *request, const GError *error)
{
    int status = error->domain == CTC_HTTP_ERROR ? error->code : CTC_HTTP_INTERNAL;
    g_autofree char *message = g_utf8_make_valid(error->message, -1);
    json_auto_t *json = json_pack("{s:i, s:s}", "HttpStatus", status, "Message", message);
    g_autoptr(GBytes) body = ctc_json_to_bytes(json);
    ctc_response_set_header(request, "Content-Type", "application/json; charset=utf-8");
    OrthancPluginSendHttpStatus(ctc_orthanc_get_context(), request->output, status, g_bytes_get_data(body, nullptr),
                                g_bytes_get_size(body));
}

static OrthancPluginErrorCode handle_request(OrthancPluginRestOutput *output, const char *url,
                                             const OrthancPluginHttpRequest *http)
{
    g_autoptr(GHashTable) query = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, g_free);
    CtcRequest request = {.output = output, .http = http, .query = query};
    ctc_response_set_header(&request, "X-Content-Type-Options", "nosniff");
    g_autoptr(GError) error = nullptr;
    bool is_answered = dispatch_request(&request, url, &error);
    g_free(request.login);
    g_strfreev(request.authorized_labels);
    if (is_answered)
        return OrthancPluginErrorCode_Success;
    if (error == nullptr)
        return OrthancPluginErrorCode_InternalError;
    send_error(&request, error);
    return OrthancPluginErrorCode_Success;
}

void ctc_router_register_routes(const CtcRoute *const *tables)
{
    compiled_routes = g_array_new(false, false, sizeof(CompiledRoute));
    for (; *tables != nullptr; tables++)
        for (const CtcRoute *route = *tables; route->handler != nullptr; route++) {
            g_autofree char *pattern = g_strconcat("^/ctc(?:", route->pattern, ")\\z", nullptr);
            CompiledRoute compiled = {route, g_regex_new(pattern, 0, 0, nullptr)};
            g_array_append_val(compiled_routes, compiled);
            ctc_log_info("serves %s %s", METHOD_NAMES[route->method], pattern);
        }
    OrthancPluginRegisterRestCallbackNoLock(ctc_orthanc_get_context(), "/ctc(/.*)?", handle_request);
}

void ctc_router_clear(void)
{
    for (guint i = 0; i < compiled_routes->len; i++)
        g_regex_unref(g_array_index(compiled_routes, CompiledRoute, i).regex);
    g_clear_pointer(&compiled_routes, g_array_unref);
}
