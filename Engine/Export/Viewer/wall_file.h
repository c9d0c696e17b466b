/* Writes and reads wall.bin and fluid.bin, which Docs/viewer-files.md describes. */
#pragma once

#include "Engine/Rendering/wall_surface.h"

G_BEGIN_DECLS

/** Writes @surface to @path. Returns false with @error set on failure. */
[[nodiscard]] bool ctc_write_wall_file(const CtcWallSurface *surface, const char *path, GError **error);

/** Returns the new surface in the file at @path, or nullptr with @error set if the file is unreadable or damaged. */
[[nodiscard]] CtcWallSurface *ctc_read_wall_file(const char *path, GError **error);

G_END_DECLS
