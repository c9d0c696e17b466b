/* The container format of the viewer's binary files. Docs/viewer-files.md describes it. */
#pragma once

#include "Engine/Image/grid.h"

G_BEGIN_DECLS

/** Returns new bytes: a header with the four-character @magic and @grid, then the elements of @table. */
[[nodiscard]] GByteArray *ctc_encode_grid_file_header(const char *magic, const CtcGrid *grid, GArray *table);

/**
 * Writes to @path a header with the four-character @magic and @grid, then the elements of @table, then those of @data.
 * Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_write_grid_file(const char *path, const char *magic, const CtcGrid *grid, GArray *table,
                                       GArray *data, GError **error);

/**
 * Reads the file at @path, as ctc_write_grid_file() wrote it with @magic, to @grid and the empty arrays @table and
 * @data. Returns false with @error set if it cannot be read, or has another magic or version, or is truncated.
 */
[[nodiscard]] bool ctc_read_grid_file(const char *path, const char *magic, CtcGrid *grid, GArray *table, GArray *data,
                                      GError **error);

G_END_DECLS
