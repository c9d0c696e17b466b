#include "Plugin/Store/bundle.h"

#include "Plugin/Base/cache.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/storage.h"

#define BUNDLE_TYPE "(sa{say})"
#define FORMAT_VERSION "1"

/* A page requests dozens of files from one bundle, of about 15 MB for two positions. The key is the attachment's UUID.
 */
static CtcCache cache = CTC_CACHE_INIT(96 << 20);
/* Makes the concurrent requests of a page read their bundle once. */
static pthread_mutex_t load_mutex = PTHREAD_MUTEX_INITIALIZER;

/* Adds the files under root/prefix, recursively. */
static bool add_directory(GVariantBuilder *files, const char *root, const char *prefix, GError **error)
{
    g_autofree char *directory_path = g_build_filename(root, prefix, nullptr);
    g_autoptr(GDir) directory = g_dir_open(directory_path, 0, error);
    if (directory == nullptr)
        return false;
    for (const char *base_name; (base_name = g_dir_read_name(directory)) != nullptr;) {
        g_autofree char *name = g_build_filename(prefix, base_name, nullptr);
        g_autofree char *path = g_build_filename(root, name, nullptr);
        if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
            if (!add_directory(files, root, name, error))
                return false;
            continue;
        }
        char *content = nullptr;
        size_t size = 0;
        if (!g_file_get_contents(path, &content, &size, error))
            return false;
        g_variant_builder_add(files, "{s@ay}", name,
                              g_variant_new_from_data(G_VARIANT_TYPE_BYTESTRING, content, size, true, g_free, content));
    }
    return true;
}

GBytes *ctc_bundle_pack_directory(const char *directory, GError **error)
{
    g_autoptr(GVariantBuilder) files = g_variant_builder_new(G_VARIANT_TYPE("a{say}"));
    if (!add_directory(files, directory, "", error))
        return nullptr;
    g_autoptr(GVariant) bundle = g_variant_ref_sink(g_variant_new(BUNDLE_TYPE, FORMAT_VERSION, files));
    return g_variant_get_data_as_bytes(bundle);
}

/* The caller owns the result. */
static GVariant *load_bundle(const char *study_id, const char *uuid, GError **error)
{
    CTC_LOCK(&load_mutex);
    g_autoptr(GBytes) bytes = ctc_cache_lookup(&cache, uuid);
    if (bytes == nullptr) {
        bytes = ctc_item_read_bytes(CTC_STUDY_ITEM(study_id, CTC_ITEM_FILES), nullptr, error);
        if (bytes == nullptr)
            return nullptr;
        ctc_cache_insert(&cache, uuid, bytes);
    }
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(BUNDLE_TYPE), bytes, false));
}

GBytes *ctc_bundle_read_file(const char *study_id, const char *name, char **etag, GError **error)
{
    json_auto_t *info = ctc_orthanc_get_json(error, "/studies/%s/%s/info", study_id, CTC_ITEM_FILES);
    if (info == nullptr)
        return nullptr;
    const char *uuid = ctc_json_get_string(info, "Uuid");
    g_autoptr(GVariant) bundle = load_bundle(study_id, uuid, error);
    if (bundle == nullptr)
        return nullptr;
    const char *version = nullptr;
    g_autoptr(GVariant) files = nullptr;
    g_variant_get(bundle, "(&s@a{say})", &version, &files);
    if (!g_str_equal(version, FORMAT_VERSION)) {
        ctc_set_http_error(error, CTC_HTTP_INTERNAL,
                           "The result's files are damaged, or from a newer version: analyse again");
        return nullptr;
    }
    g_autoptr(GVariant) file = g_variant_lookup_value(files, name, G_VARIANT_TYPE_BYTESTRING);
    if (file == nullptr) {
        ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The result has no file %s", name);
        return nullptr;
    }
    if (etag != nullptr)
        *etag = g_strdup(uuid);
    return g_variant_get_data_as_bytes(file);
}

void ctc_bundle_clear_cache(void)
{
    ctc_cache_clear(&cache);
}
