/* Small values that are costly to derive from a study, and that every request for its review needs. Thread-safe. */
#pragma once

#include <stddef.h>

/** Copies the @size bytes that are cached under @key to @value. Returns false if there are none. */
[[nodiscard]] bool ctc_value_cache_read(const char *key, void *value, size_t size);

/** Caches a copy of the @size bytes of @value under @key, which must name all that they depend on. */
void ctc_value_cache_write(const char *key, const void *value, size_t size);

/** Frees the cache. */
void ctc_value_cache_clear(void);
