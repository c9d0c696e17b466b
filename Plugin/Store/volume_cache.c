#include "Plugin/Store/volume_cache.h"

#include <stdatomic.h>
#include <string.h>

#include "Plugin/Base/cache.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/scratch.h"

/* Each pass is followed by a pause of this multiple of its duration, which limits the load on the database. */
constexpr double PAUSE_FACTOR = 9;
constexpr double MIN_PAUSE_S = 0.3;
/* Orthanc reports no deletion through another node, so a node that shares its index checks all entries this often. */
constexpr double SHARED_INDEX_INTERVAL_S = 30;

static CtcCache cache = CTC_CACHE_INIT(0);
static atomic_bool may_any_series_have_changed;
static pthread_mutex_t changes_mutex = PTHREAD_MUTEX_INITIALIZER;
static GHashTable *changed_series_ids; /* nullptr if it is empty */

static int compare_file_uuids(const void *first, const void *second)
{
    return strcmp(((const CtcOrthancInstance *)first)->file_uuid, ((const CtcOrthancInstance *)second)->file_uuid);
}

/* Returns the part of a key that all scans of a series share. */
static char *format_key_prefix(const char *series_id, const GPtrArray *instances)
{
    g_autoptr(GSList) sorted = nullptr;
    for (guint i = 0; i < instances->len; i++)
        sorted = g_slist_prepend(sorted, instances->pdata[i]);
    sorted = g_slist_sort(sorted, compare_file_uuids);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    for (const GSList *link = sorted; link != nullptr; link = link->next)
        g_checksum_update(checksum, (const guchar *)((const CtcOrthancInstance *)link->data)->file_uuid, -1);
    return g_strdup_printf("%s %s ", series_id, g_checksum_get_string(checksum));
}

char *ctc_volume_cache_format_key(const char *series_id, const GPtrArray *instances, int scan_number)
{
    g_autofree char *prefix = format_key_prefix(series_id, instances);
    return g_strdup_printf("%s%d", prefix, scan_number);
}

static char *parse_series_id(const char *key)
{
    return g_strndup(key, strcspn(key, " "));
}

/* The cache leaves the scratch disk space for each worker, and for readers' requests. new_bytes are on the disk, but
 * not yet in the cache. */
static size_t compute_capacity(size_t new_bytes)
{
    const CtcSettings *settings = ctc_get_settings();
    int64_t spare_bytes = ctc_scratch_get_available_bytes() - CTC_SCRATCH_BYTES_PER_RUN * (settings->worker_count + 1) +
                          (int64_t)(ctc_cache_get_size(&cache) + new_bytes);
    return (size_t)CLAMP(spare_bytes, 0, (int64_t)settings->volume_cache_mb << 20);
}

GBytes *ctc_volume_cache_lookup(const char *key)
{
    return ctc_cache_lookup(&cache, key);
}

void ctc_volume_cache_insert(const char *key, GBytes *file)
{
    ctc_cache_set_capacity(&cache, compute_capacity(g_bytes_get_size(file)));
    ctc_cache_insert(&cache, key, file);
    /* A deletion during the engine's run has found no entry to evict. */
    g_autofree char *series_id = parse_series_id(key);
    ctc_volume_cache_record_change(series_id);
}

bool ctc_volume_cache_is_usable(void)
{
    return compute_capacity(0) > 0;
}

void ctc_volume_cache_record_change(const char *series_id)
{
    if (series_id == nullptr) {
        may_any_series_have_changed = true;
        return;
    }
    CTC_LOCK(&changes_mutex);
    if (changed_series_ids == nullptr)
        changed_series_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_hash_table_add(changed_series_ids, g_strdup(series_id));
}

static GHashTable *take_changed_series_ids(void)
{
    CTC_LOCK(&changes_mutex);
    return g_steal_pointer(&changed_series_ids);
}

/* Also returns false if Orthanc cannot list the instances. */
static bool is_key_current(const char *key, const char *series_id)
{
    g_autoptr(GPtrArray) instances = ctc_orthanc_list_instances(series_id, nullptr);
    g_autofree char *prefix = instances != nullptr ? format_key_prefix(series_id, instances) : nullptr;
    return prefix != nullptr && g_str_has_prefix(key, prefix);
}

static void evict_stale_entries(void)
{
    bool checks_all = atomic_exchange(&may_any_series_have_changed, false);
    g_autoptr(GHashTable) series_ids = take_changed_series_ids();
    g_auto(GStrv) keys = ctc_cache_list_keys(&cache);
    for (char **key = keys; *key != nullptr && !ctc_is_shutting_down(); key++) {
        g_autofree char *series_id = parse_series_id(*key);
        bool may_be_stale = checks_all || (series_ids != nullptr && g_hash_table_contains(series_ids, series_id));
        if (may_be_stale && !is_key_current(*key, series_id))
            ctc_cache_remove(&cache, *key);
    }
}

void ctc_volume_cache_run_eviction(void)
{
    g_autoptr(GTimer) since_full_check = g_timer_new();
    g_autoptr(GTimer) pass_timer = g_timer_new();
    while (ctc_sleep_unless_shutdown(MAX(g_timer_elapsed(pass_timer, nullptr) * PAUSE_FACTOR, MIN_PAUSE_S))) {
        g_timer_start(pass_timer);
        if (ctc_get_settings()->is_index_shared &&
            g_timer_elapsed(since_full_check, nullptr) > SHARED_INDEX_INTERVAL_S) {
            ctc_volume_cache_record_change(nullptr);
            g_timer_start(since_full_check);
        }
        evict_stale_entries();
        if (ctc_cache_get_size(&cache) > 0)
            ctc_cache_set_capacity(&cache, compute_capacity(0));
        g_timer_stop(pass_timer);
    }
}

void ctc_volume_cache_clear(void)
{
    [[maybe_unused]] g_autoptr(GHashTable) series_ids = take_changed_series_ids();
    ctc_cache_clear(&cache);
}
