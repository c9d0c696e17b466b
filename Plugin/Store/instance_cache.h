/* The latest listings of series' instances. Orthanc takes about 0.1 ms for each instance, which would be a third of the
 * time of a measurement or a signing. All functions are thread-safe. */
#pragma once

#include "Plugin/Orthanc/resources.h"

/** Caches the @instances of @series_id for the study's images with @fingerprint, as in CtcStudyInputs. */
void ctc_instance_cache_insert(const char *fingerprint, const char *series_id, const GPtrArray *instances);

/**
 * As ctc_orthanc_list_instances() for @series_id, but cached unless @fingerprint is nullptr. The caller must know that
 * the study's images have @fingerprint.
 */
[[nodiscard]] GPtrArray *ctc_instance_cache_list(const char *fingerprint, const char *series_id, GError **error);

/** Frees the cache. */
void ctc_instance_cache_clear(void);
