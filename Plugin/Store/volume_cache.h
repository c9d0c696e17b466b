/* The volume files of the scans that were analyzed or opened last. Each is a mapping of an unlinked file on the scratch
 * disk: no other process can open it by name, and the kernel frees it when Orthanc exits, even after a kill. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/**
 * Returns the key of the scan @scan_number of the series @series_id, whose CtcOrthancInstance are @instances. It
 * changes when an instance is added, deleted or overwritten, so a stale entry is never found. The caller frees the
 * result.
 */
[[nodiscard]] char *ctc_volume_cache_format_key(const char *series_id, const GPtrArray *instances, int scan_number);

/** Returns a new reference to the file of @key, or nullptr. */
[[nodiscard]] GBytes *ctc_volume_cache_lookup(const char *key);

/** Caches @file, from ctc_scratch_take_file(), if it fits. */
void ctc_volume_cache_insert(const char *key, GBytes *file);

/** Returns false if the VolumeCacheMb setting or the scratch disk leaves the cache no space. */
bool ctc_volume_cache_is_usable(void);

/**
 * Records that the instances of the series @series_id may have changed, or those of any series if that is nullptr.
 * For Orthanc's change callback.
 */
void ctc_volume_cache_record_change(const char *series_id);

/** Until shutdown, evicts the entries whose instances have changed, and those that the scratch disk has no space for.
 */
void ctc_volume_cache_run_eviction(void);

/** Evicts all entries. */
void ctc_volume_cache_clear(void);
