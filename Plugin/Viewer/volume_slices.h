/* Selects and orders the slices of a volume file without decoding them. Docs/viewer-files.md describes the format. */
#pragma once

#include "Plugin/Base/error.h"

G_BEGIN_DECLS

/**
 * Returns a volume file with the header and the image numbers of @file, and with at most @max_count of its slices:
 * those nearest to @first_z_mm, or to the central slice if that is NAN, in order of distance. The caller owns the
 * result. Fails with CTC_HTTP_INTERNAL if @file is malformed.
 */
[[nodiscard]] GBytes *ctc_volume_file_select_slices(GBytes *file, double first_z_mm, size_t max_count, GError **error);

G_END_DECLS
