/* Writes the unfolded wall as unfolded.bin and as PNG images. Docs/unfolded.md describes them. */
#pragma once

#include "Engine/Unfolding/unfolding.h"

G_BEGIN_DECLS

/**
 * Writes @unfolding to @path. Points are stored relative to @origin_mm, and @wall_checksum is the SHA-256 of wall.bin
 * in hexadecimal. Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_write_unfolded_file(const CtcUnfolding *unfolding, CtcVec3 origin_mm, const char *wall_checksum,
                                           const char *path, GError **error);

/**
 * Writes @unfolding, with an overlap at the seam, as a PNG to @path: in the colors of its heights if @shows_heights.
 * Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_write_unfolded_image(const CtcUnfolding *unfolding, bool shows_heights, const char *path,
                                            GError **error);

G_END_DECLS
