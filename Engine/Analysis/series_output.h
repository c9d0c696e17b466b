/* Writes the files of an analyzed series that do not depend on the other series of its study. */
#pragma once

#include "Engine/Export/Research/writers.h"

G_BEGIN_DECLS

/**
 * Creates @directory, and writes the viewer's files for @lumen and the CtcExport flags @exports that concern the colon.
 * @input needs `stack`, `anatomy`, `findings` and `result`. Unless @exports has CTC_EXPORT_CSV, the volumes of @lumen
 * are afterward no longer fit for detection or measurement. Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_series_output(CtcLumen *lumen, CtcResearchInput input, unsigned exports,
                                           const char *directory, GError **error);

G_END_DECLS
