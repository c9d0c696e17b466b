/* A thread-safe cache from strings to GBytes. Above its capacity, it evicts the least recently used entries. */
#pragma once

#include <glib.h>
#include <pthread.h>

G_BEGIN_DECLS

typedef struct {
    size_t capacity_bytes;
    pthread_mutex_t mutex;
    size_t size_bytes; /* of all values, keys and entries */
    GQueue entries;    /* the most recently used first */
    GHashTable *links; /* from each key to its link in entries; nullptr until the first insertion */
} CtcCache;

#define CTC_CACHE_INIT(capacity) {(capacity), PTHREAD_MUTEX_INITIALIZER, 0, G_QUEUE_INIT, nullptr}

/** Returns a new reference to the value of @key, which becomes the most recently used, or nullptr. */
[[nodiscard]] GBytes *ctc_cache_lookup(CtcCache *cache, const char *key);

/** Sets the value of @key to a new reference to @value. If that alone exceeds the capacity, it only removes @key. */
void ctc_cache_insert(CtcCache *cache, const char *key, GBytes *value);

/** Removes @key, if @cache has it. */
void ctc_cache_remove(CtcCache *cache, const char *key);

/** Sets the capacity of @cache to @capacity_bytes, and evicts entries until the rest fit. */
void ctc_cache_set_capacity(CtcCache *cache, size_t capacity_bytes);

/** Returns the number of bytes that count against the capacity of @cache. */
size_t ctc_cache_get_size(CtcCache *cache);

/** Returns the keys of @cache, the most recently used first. The caller owns the result. */
[[nodiscard]] GStrv ctc_cache_list_keys(CtcCache *cache);

/** Removes all entries and frees all memory of @cache, which stays usable. */
void ctc_cache_clear(CtcCache *cache);

G_END_DECLS
