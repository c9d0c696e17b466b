/* Converts a scan to the volume file of the web viewer. */
#pragma once

#include "Engine/Export/Viewer/volume_file.h"

G_BEGIN_DECLS

/**
 * Writes one scan under the nullptr-terminated @paths to @output_path, omitting damaged slices. @series_uid and
 * @scan_number select the scan, as in CtcMeasureOptions. @selection selects its slices and their order.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_export_volume(const char *const *paths, const char *series_uid, int scan_number,
                                     CtcSliceSelection selection, const char *output_path, GError **error);

G_END_DECLS
