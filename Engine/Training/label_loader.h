/* Reads the label files of a cohort. */
#pragma once

#include "Engine/Labels/labels.h"

G_BEGIN_DECLS

/**
 * Reads the nullptr-terminated @paths: label CSVs, TCIA's tables and DICOM Segmentations. Masks are converted to
 * points. Returns a new array of CtcLabel that borrows @paths, or nullptr with @error set if one of them is invalid. A
 * mask that a CSV names and that cannot be used only excludes its study.
 */
[[nodiscard]] GArray *ctc_load_labels(const char *const *paths, GError **error);

G_END_DECLS
