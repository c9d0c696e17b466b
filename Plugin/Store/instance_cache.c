#include "Plugin/Store/instance_cache.h"

#include "Plugin/Base/cache.h"

/* The members of each CtcOrthancInstance. */
#define LISTING_TYPE "a(ssxs)"

/* About 130 series of 500 images. */
constexpr size_t CAPACITY_BYTES = 8 << 20;

static CtcCache cache = CTC_CACHE_INIT(CAPACITY_BYTES);

void ctc_instance_cache_insert(const char *fingerprint, const char *series_id, const GPtrArray *instances)
{
    g_autoptr(GVariantBuilder) builder = g_variant_builder_new(G_VARIANT_TYPE(LISTING_TYPE));
    for (guint i = 0; i < instances->len; i++) {
        const CtcOrthancInstance *instance = instances->pdata[i];
        g_variant_builder_add(builder, "(ssxs)", instance->id, instance->file_uuid, instance->file_size,
                              instance->position);
    }
    g_autoptr(GVariant) listing = g_variant_ref_sink(g_variant_builder_end(builder));
    g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(listing);
    g_autofree char *key = g_strconcat(fingerprint, series_id, nullptr);
    ctc_cache_insert(&cache, key, bytes);
}

static GPtrArray *decode_listing(GBytes *bytes)
{
    g_autoptr(GVariant) listing =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(LISTING_TYPE), bytes, true));
    GPtrArray *instances = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_orthanc_instance_free);
    for (size_t i = 0; i < g_variant_n_children(listing); i++) {
        CtcOrthancInstance *instance = g_new(CtcOrthancInstance, 1);
        g_variant_get_child(listing, i, "(ssxs)", &instance->id, &instance->file_uuid, &instance->file_size,
                            &instance->position);
        g_ptr_array_add(instances, instance);
    }
    return instances;
}

GPtrArray *ctc_instance_cache_list(const char *fingerprint, const char *series_id, GError **error)
{
    if (fingerprint == nullptr)
        return ctc_orthanc_list_instances(series_id, error);
    g_autofree char *key = g_strconcat(fingerprint, series_id, nullptr);
    g_autoptr(GBytes) bytes = ctc_cache_lookup(&cache, key);
    if (bytes != nullptr)
        return decode_listing(bytes);
    GPtrArray *instances = ctc_orthanc_list_instances(series_id, error);
    if (instances != nullptr)
        ctc_instance_cache_insert(fingerprint, series_id, instances);
    return instances;
}

void ctc_instance_cache_clear(void)
{
    ctc_cache_clear(&cache);
}
