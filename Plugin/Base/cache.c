#include "Plugin/Base/cache.h"

#include <string.h>

#include "Plugin/Base/lock.h"

typedef struct {
    char *key;
    GBytes *value;
} Entry;

static size_t compute_entry_size(const char *key, GBytes *value)
{
    /* An estimate for the Entry, its GBytes, its link and its hash table slot. */
    constexpr size_t OVERHEAD_BYTES = 128;
    return OVERHEAD_BYTES + strlen(key) + g_bytes_get_size(value);
}

static GList *find_link(const CtcCache *cache, const char *key)
{
    return cache->links != nullptr ? g_hash_table_lookup(cache->links, key) : nullptr;
}

/* Does nothing if link is nullptr. */
static void remove_link(CtcCache *cache, GList *link)
{
    if (link == nullptr)
        return;
    Entry *entry = link->data;
    cache->size_bytes -= compute_entry_size(entry->key, entry->value);
    g_hash_table_remove(cache->links, entry->key);
    g_queue_delete_link(&cache->entries, link);
    g_free(entry->key);
    g_bytes_unref(entry->value);
    g_free(entry);
}

static void evict_entries(CtcCache *cache, size_t max_bytes)
{
    while (cache->size_bytes > max_bytes)
        remove_link(cache, cache->entries.tail);
}

GBytes *ctc_cache_lookup(CtcCache *cache, const char *key)
{
    CTC_LOCK(&cache->mutex);
    GList *link = find_link(cache, key);
    if (link == nullptr)
        return nullptr;
    g_queue_unlink(&cache->entries, link);
    g_queue_push_head_link(&cache->entries, link);
    return g_bytes_ref(((const Entry *)link->data)->value);
}

void ctc_cache_insert(CtcCache *cache, const char *key, GBytes *value)
{
    CTC_LOCK(&cache->mutex);
    remove_link(cache, find_link(cache, key));
    size_t entry_size = compute_entry_size(key, value);
    if (entry_size > cache->capacity_bytes)
        return;
    evict_entries(cache, cache->capacity_bytes - entry_size);
    if (cache->links == nullptr)
        cache->links = g_hash_table_new(g_str_hash, g_str_equal);
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){g_strdup(key), g_bytes_ref(value)};
    g_queue_push_head(&cache->entries, entry);
    g_hash_table_insert(cache->links, entry->key, cache->entries.head);
    cache->size_bytes += entry_size;
}

void ctc_cache_remove(CtcCache *cache, const char *key)
{
    CTC_LOCK(&cache->mutex);
    remove_link(cache, find_link(cache, key));
}

void ctc_cache_set_capacity(CtcCache *cache, size_t capacity_bytes)
{
    CTC_LOCK(&cache->mutex);
    cache->capacity_bytes = capacity_bytes;
    evict_entries(cache, capacity_bytes);
}

size_t ctc_cache_get_size(CtcCache *cache)
{
    CTC_LOCK(&cache->mutex);
    return cache->size_bytes;
}

GStrv ctc_cache_list_keys(CtcCache *cache)
{
    g_autoptr(GStrvBuilder) keys = g_strv_builder_new();
    CTC_LOCK(&cache->mutex);
    for (const GList *link = cache->entries.head; link != nullptr; link = link->next)
        g_strv_builder_add(keys, ((const Entry *)link->data)->key);
    return g_strv_builder_end(keys);
}

void ctc_cache_clear(CtcCache *cache)
{
    CTC_LOCK(&cache->mutex);
    evict_entries(cache, 0);
    g_clear_pointer(&cache->links, g_hash_table_unref);
}
