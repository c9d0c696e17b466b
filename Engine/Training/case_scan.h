/* The scan of a case: its series or a phantom, with its implants. */
#pragma once

#include "Engine/Simulation/Augmentation/scan_synthesis.h"
#include "Engine/Training/case.h"

G_BEGIN_DECLS

/* Caches the most recently read series, because the rounds of a series are consecutive. */
typedef struct {
    const CtcStack *stack;
    CtcVolume *scan;
} CtcVolumeCache;

void ctc_volume_cache_clear(CtcVolumeCache *volume_cache);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcVolumeCache, ctc_volume_cache_clear)

/**
 * Reads or generates the scan of @scan_case through @volume_cache, applies @synthesis with the case's seed unless it is
 * unaltered, and updates its ground truths and thickness. Returns the scan's new lumen, or nullptr with @error set.
 */
[[nodiscard]] CtcLumen *ctc_case_extract_lumen(CtcCase *scan_case, CtcSynthesisOptions synthesis,
                                               CtcVolumeCache *volume_cache, GError **error);

/**
 * Adds every input of that scan to @checksum. For an unaltered @scan_case, that excludes @synthesis and the labels, so
 * editing them does not invalidate a cache.
 */
void ctc_case_update_checksum(const CtcCase *scan_case, const CtcSynthesisOptions *synthesis, GChecksum *checksum);

G_END_DECLS
