/* All files that the engine wrote for a result, stored as one attachment: a GVariant of type (sa{say}) that holds the
 * format version and the files by name. */
#pragma once

#include "Plugin/Base/error.h"

/* The name of the Colon CAD SR, which stays in the bundle until the study is stable. */
constexpr char CTC_BUNDLE_REPORT[] = "report.dcm";

/** Packs the files under @directory, each named by its relative path. The caller owns the result. */
[[nodiscard]] GBytes *ctc_bundle_pack_directory(const char *directory, GError **error);

/**
 * Reads the file @name, such as "0/overview.png", from the bundle of @study_id. @etag, unless it is nullptr, receives a
 * string that changes with the bundle. The caller owns both results.
 * Fails with CTC_HTTP_NOT_FOUND if the study has no bundle or the bundle has no such file.
 */
[[nodiscard]] GBytes *ctc_bundle_read_file(const char *study_id, const char *name, char **etag, GError **error);

/** Frees the cached bundles. Call it when no other thread runs. */
void ctc_bundle_clear_cache(void);
