/* The entry point of `ctc-cad analyze`: finds and measures the polyps of every study in a set of files. */
#pragma once

#include "Engine/Analysis/options.h"

G_BEGIN_DECLS

/**
 * Analyzes every study under the nullptr-terminated @paths, which are searched recursively, with one series in memory
 * at a time. A skipped or failed series is reported in its result and does not stop the others. Files are read in
 * forked processes, so no other thread may be running.
 *
 * Returns false and sets @error if @options are invalid, no image is found or a file cannot be written; also, after
 * all results, if a file that belongs to no known series could not be read.
 */
[[nodiscard]] bool ctc_analyze_paths(const char *const *paths, const CtcAnalysisOptions *options, GError **error);

G_END_DECLS
