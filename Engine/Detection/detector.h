/* Detects and measures lesions in a cleansed colon. */
#pragma once

#include "Engine/Detection/finding.h"
#include "Engine/Detection/model.h"

G_BEGIN_DECLS

/**
 * Detects the lesions in @lumen with @model. @anatomy may be nullptr.
 * Returns a new array that owns its CtcFinding elements, by descending score: all with a score of at least @threshold,
 * then up to 10 more.
 */
[[nodiscard]] GPtrArray *ctc_detect_findings(const CtcLumen *lumen, const CtcAnatomy *anatomy, const CtcModel *model,
                                             float threshold);

G_END_DECLS
