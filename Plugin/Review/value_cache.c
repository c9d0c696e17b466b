#include "Plugin/Review/value_cache.h"

#include <string.h>

#include "Plugin/Base/cache.h"

/* Enough for several hundred studies. */
constexpr size_t CAPACITY_BYTES = 256 << 10;

static CtcCache cache = CTC_CACHE_INIT(CAPACITY_BYTES);

bool ctc_value_cache_read(const char *key, void *value, size_t size)
{
    g_autoptr(GBytes) bytes = ctc_cache_lookup(&cache, key);
    if (bytes == nullptr || g_bytes_get_size(bytes) != size)
        return false;
    memcpy(value, g_bytes_get_data(bytes, nullptr), size);
    return true;
}

void ctc_value_cache_write(const char *key, const void *value, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(value, size);
    ctc_cache_insert(&cache, key, bytes);
}

void ctc_value_cache_clear(void)
{
    ctc_cache_clear(&cache);
}
