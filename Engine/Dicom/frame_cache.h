/* The decoded pixels of compressed slices, so that each is decoded once. They are stored in an unnamed file in TMPDIR,
 * or in memory if that has no room. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

typedef struct CtcFrameCache CtcFrameCache;

/** The location of the stored values of one slice. */
typedef struct {
    int descriptor; /* the cache owns it */
    int64_t offset;
    const char *error_message; /* for ctc_file_error_new() if the slice cannot be decoded; else nullptr */
} CtcCachedFrame;

/** Returns a new, empty cache. */
[[nodiscard]] CtcFrameCache *ctc_frame_cache_new(void);
void ctc_frame_cache_free(CtcFrameCache *cache);

/**
 * Decodes, in child processes, those of @count @slices that have no `offset` and are not in @cache, and sets the
 * element of @frames of each slice without an `offset`. They are valid until ctc_frame_cache_release(), which must
 * follow even a failure. Returns false with @error if no process or storage is available.
 */
[[nodiscard]] bool ctc_frame_cache_acquire(CtcFrameCache *cache, const CtcSlice *slices, int count,
                                           CtcCachedFrame *frames, GError **error);
void ctc_frame_cache_release(CtcFrameCache *cache);

/**
 * Unless frames are acquired, evicts all but the oldest 128 MiB from @cache. The oldest are the samples that the
 * catalog took of series that are yet to be read.
 */
void ctc_frame_cache_trim(CtcFrameCache *cache);

/** Returns how many slices @cache has decoded. */
int ctc_frame_cache_get_decode_count(CtcFrameCache *cache);

G_END_DECLS
