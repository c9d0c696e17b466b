/* Writes the ground truth files of a synthetic study. */
#pragma once

#include "Engine/Base/json.h"

G_BEGIN_DECLS

/** The FormatVersion of truth.json. */
constexpr int CTC_TRUTH_FORMAT_VERSION = 1;

/**
 * Writes @json as truth.json and @labels, an array of CtcLabel, as labels.csv into the existing @directory.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_truth_files(const json_t *json, const GArray *labels, const char *directory,
                                         GError **error);

G_END_DECLS
