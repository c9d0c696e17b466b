#include "Plugin/Orthanc/storage.h"

#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Orthanc/write_lock.h"

/* Each conflict means that another writer succeeded, so this many in a row indicate a defect. */
constexpr int MAX_CONFLICT_COUNT = 50;

static char *format_item_uri(CtcItem item)
{
    return g_strdup_printf("/%s/%s/%s", item.level, item.id, item.kind);
}

/* attachment_suffix selects an attachment's "/data" or "/size". It is ignored for metadata. */
static GBytes *request_item(CtcItem item, const char *attachment_suffix, char **revision, GError **error)
{
    g_autofree char *item_uri = format_item_uri(item);
    g_autofree char *uri =
        g_strconcat(item_uri, g_str_has_prefix(item.kind, "attachments") ? attachment_suffix : "", nullptr);
    return ctc_orthanc_call_api(OrthancPluginHttpMethod_Get, uri, nullptr, nullptr, revision, error);
}

GBytes *ctc_item_read_bytes(CtcItem item, char **revision, GError **error)
{
    return request_item(item, "/data", revision, error);
}

json_t *ctc_item_read_json(CtcItem item, char **revision, GError **error)
{
    g_autoptr(GBytes) bytes = ctc_item_read_bytes(item, revision, error);
    return ctc_json_from_bytes(bytes, error);
}

bool ctc_item_is_absent(CtcItem item)
{
    g_autoptr(GError) error = nullptr;
    g_bytes_unref(request_item(item, "/size", nullptr, &error));
    return ctc_error_has_status(error, CTC_HTTP_NOT_FOUND);
}

/* With CheckRevisions enabled, Orthanc replaces or deletes an item only if the request names its revision. */
static char *read_revision(CtcItem item)
{
    char *revision = nullptr;
    g_autoptr(GBytes) response = request_item(item, "/size", &revision, nullptr);
    return response != nullptr ? revision : g_strdup(CTC_REVISION_ABSENT);
}

static bool modify_item(OrthancPluginHttpMethod method, CtcItem item, GBytes *value, const char *revision,
                        GError **error)
{
    g_auto(CtcWriteLock) lock = {};
    if (revision != nullptr && !ctc_write_lock_acquire(&lock, item.level, item.id, error))
        return false;
    g_autofree char *uri = format_item_uri(item);
    g_autofree char *expected_revision = revision != nullptr ? g_strdup(revision) : read_revision(item);
    g_autoptr(GBytes) response = ctc_orthanc_call_api(method, uri, expected_revision, value, nullptr, error);
    return response != nullptr;
}

bool ctc_item_write_bytes(CtcItem item, GBytes *value, const char *revision, GError **error)
{
    return modify_item(OrthancPluginHttpMethod_Put, item, value, revision, error);
}

bool ctc_item_write_json(CtcItem item, const json_t *value, const char *revision, GError **error)
{
    g_autoptr(GBytes) bytes = ctc_json_to_bytes(value);
    return ctc_item_write_bytes(item, bytes, revision, error);
}

bool ctc_item_remove(CtcItem item, GError **error)
{
    g_autofree char *revision = read_revision(item);
    return g_str_equal(revision, CTC_REVISION_ABSENT) ||
           modify_item(OrthancPluginHttpMethod_Delete, item, nullptr, revision, error);
}

bool ctc_item_update_text(CtcItem item, CtcItemTextUpdateFunc *update, void *data, GError **error)
{
    for (int conflict_count = 0;; conflict_count++) {
        g_autoptr(GError) cause = nullptr;
        g_autofree char *revision = nullptr;
        g_autoptr(GBytes) stored = ctc_item_read_bytes(item, &revision, &cause);
        if (ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND))
            g_clear_error(&cause);
        if (cause == nullptr) {
            json_auto_t *replacement = nullptr;
            if (!update(stored, &replacement, data, error))
                return false;
            if (replacement == nullptr ||
                ctc_item_write_json(item, replacement, revision != nullptr ? revision : CTC_REVISION_ABSENT, &cause))
                return true;
        }
        if (!ctc_error_has_status(cause, CTC_HTTP_CONFLICT) || conflict_count == MAX_CONFLICT_COUNT)
            return ctc_forward_error(error, &cause);
    }
}

typedef struct {
    CtcItemUpdateFunc *function;
    void *data;
} JsonUpdate;

static bool update_parsed_text(GBytes *text, json_t **replacement, void *data, GError **error)
{
    const JsonUpdate *update = data;
    json_auto_t *stored = ctc_json_from_bytes(text, error);
    return (text == nullptr || stored != nullptr) && update->function(stored, replacement, update->data, error);
}

bool ctc_item_update_json(CtcItem item, CtcItemUpdateFunc *update, void *data, GError **error)
{
    return ctc_item_update_text(item, update_parsed_text, &(JsonUpdate){update, data}, error);
}

json_t *ctc_property_read_json(CtcProperty property)
{
    char *text = OrthancPluginGetGlobalProperty(ctc_orthanc_get_context(), property, "");
    json_t *value = json_loads(text, 0, nullptr);
    OrthancPluginFreeString(ctc_orthanc_get_context(), text);
    return value != nullptr ? value : json_object();
}

bool ctc_property_write_json(CtcProperty property, const json_t *value, GError **error)
{
    if (!ctc_settings_check_writable(error))
        return false;
    g_autofree char *text = json_dumps(value, JSON_COMPACT);
    return OrthancPluginSetGlobalProperty(ctc_orthanc_get_context(), property, text) ==
               OrthancPluginErrorCode_Success ||
           ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Orthanc could not store its global property %d", property);
}
