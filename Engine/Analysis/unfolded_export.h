/* Unfolds the wall of a series from the files that its analysis wrote. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * Reads wall.bin and colon.json in @input_directory, and writes unfolded.bin to @output_directory, which it creates.
 * If @writes_images, it also writes unfolded.png and unfolded-heights.png. Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_export_unfolded_wall(const char *input_directory, const char *output_directory,
                                            bool writes_images, GError **error);

G_END_DECLS
