/* Writes the images and data files of one series for the viewer and the PDF. They contain no names and no UIDs.
 * Docs/viewer-files.md describes them. */
#pragma once

#include "Engine/Rendering/views.h"
#include "Engine/Rendering/wall_surface.h"

G_BEGIN_DECLS

/**
 * Writes overview.png, fluid.bin and cleansing.bin for @lumen and @anatomy into the existing @directory, and sets
 * @projection to that of the overview. Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_write_lumen_files(const char *directory, const CtcLumen *lumen, const CtcAnatomy *anatomy,
                                         CtcProjection *projection, GError **error);

/**
 * Writes colon.json and wall.bin for @wall, its @surface, @anatomy and the overview's @projection into the existing
 * @directory. It starts no threads. Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_write_wall_files(const char *directory, const CtcWall *wall, const CtcWallSurface *surface,
                                        const CtcAnatomy *anatomy, const CtcProjection *projection, GError **error);

/**
 * Writes ID-ct.png, ID-view.png, ID-height.png and ID.json for @finding on @wall into the existing @directory, where
 * ID is @id. @scan is the series at its native resolution, and needs only the slices around the finding. Thread-safe.
 * Returns false with @error set on failure.
 */
[[nodiscard]] bool ctc_write_finding_files(const char *directory, const char *id, const CtcFinding *finding,
                                           const CtcVolume *scan, const CtcWall *wall, GError **error);

G_END_DECLS
