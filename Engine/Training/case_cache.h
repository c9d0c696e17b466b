/* The feature cache: cases as raw bytes, valid only for the same build and CPU architecture. */
#pragma once

#include "Engine/Training/case.h"

G_BEGIN_DECLS

/* Returns the SHA-256 of the running executable, which the caller frees, or nullptr with @error set. */
[[nodiscard]] char *ctc_compute_build_fingerprint(GError **error);

/* Reads the samples and thickness of @scan_case from @path and, unless it is unaltered, its ground truths. Returns
 * false if the file is absent or truncated, has another layout, or has another @build_fingerprint; nullptr accepts any
 * fingerprint. */
bool ctc_case_read_cache(CtcCase *scan_case, const char *path, const char *build_fingerprint);

/* Atomically replaces @path, so that an interrupted run leaves no partial file. */
[[nodiscard]] bool ctc_case_write_cache(const CtcCase *scan_case, const char *path, const char *build_fingerprint,
                                        GError **error);

G_END_DECLS
