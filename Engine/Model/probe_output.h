/* The output of `ctc-cad probe`: one line of JSON for each series, with the status Skipped or Queued. */
#pragma once

#include "Engine/Model/series_result.h"

G_BEGIN_DECLS

/** Returns the lines for @series_results, a GPtrArray of CtcSeriesResult. The caller frees them with g_free(). */
[[nodiscard]] char *ctc_probe_output_format_lines(const GPtrArray *series_results);

/**
 * Decodes the @size bytes at @text, which need no terminator.
 * Returns a new GPtrArray that owns a CtcSeriesResult for each line, or nullptr with @error set.
 */
[[nodiscard]] GPtrArray *ctc_probe_output_parse_lines(const char *text, size_t size, GError **error);

G_END_DECLS
