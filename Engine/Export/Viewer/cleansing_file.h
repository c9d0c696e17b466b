/* The voxels that cleansing changed, for the viewer. Docs/viewer-files.md describes the format. */
#pragma once

#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

bool ctc_write_cleansing_file(const CtcLumen *lumen, const char *path, GError **error);

G_END_DECLS
