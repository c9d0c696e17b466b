/* Serves the files that WebViewer/ builds, which are embedded in the plugin. */
#include <gio/gio.h>

#include "Plugin/Viewer/viewer.h"

/* Forbids resources from other origins, inline scripts, and framing by other sites. */
#define CONTENT_SECURITY_POLICY                                                                                        \
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; "               \
    "frame-ancestors 'self'"

static GBytes *read_viewer_file(const char *name, GError **error)
{
    g_autofree char *path = g_strconcat("/ctc/app/", name, nullptr);
    GBytes *bytes = g_resources_lookup_data(path, G_RESOURCE_LOOKUP_FLAGS_NONE, nullptr);
    if (bytes == nullptr)
        ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The viewer has no such file");
    return bytes;
}

static bool handle_get_page(const CtcRequest *request, GError **error)
{
    g_autoptr(GBytes) page = read_viewer_file("index.html", error);
    ctc_response_set_header(request, "Content-Security-Policy", CONTENT_SECURITY_POLICY);
    return ctc_response_send_bytes(request, page, "text/html; charset=utf-8");
}

/* An asset is immutable, because its name contains a hash of its content. */
static bool handle_get_asset(const CtcRequest *request, GError **error)
{
    const char *name = request->groups[0];
    g_autoptr(GBytes) file = read_viewer_file(name, error);
    g_autofree char *gzip_name = g_strconcat(name, ".gz", nullptr);
    g_autoptr(GBytes) gzip_file = file != nullptr ? read_viewer_file(gzip_name, nullptr) : nullptr;
    return ctc_response_send_immutable(request, file, gzip_file,
                                       g_str_has_suffix(name, ".css") ? "text/css" : "text/javascript");
}

const CtcRoute CTC_APP_ROUTES[] = {
    CTC_GET("/app/?", handle_get_page),
    /* Orthanc strips a trailing slash, so /ctc/app cannot be redirected. Its relative URLs then resolve under /ctc/. */
    CTC_GET("(?:/app)?/([\\w-]+\\.(?:js|css))", handle_get_asset),
    CTC_ROUTES_END,
};

void ctc_viewer_extend_explorer(void)
{
    g_autoptr(GBytes) script = g_resources_lookup_data("/ctc/explorer.js", G_RESOURCE_LOOKUP_FLAGS_NONE, nullptr);
    /* The data of a GResource always ends with a NUL byte. */
    OrthancPluginExtendOrthancExplorer(ctc_orthanc_get_context(), g_bytes_get_data(script, nullptr));
}
