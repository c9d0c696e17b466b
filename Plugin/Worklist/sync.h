/* Updates a study's worklist data in Orthanc: the cached review summary and the labels. */
#pragma once

#include "Plugin/Worklist/row.h"

/**
 * Builds the row of @study_id for its analysis @state, and writes the review summary and the labels if they are out of
 * date. A failed write is retried by the next call. The caller owns the returned reference.
 */
[[nodiscard]] CtcWorklistRow *ctc_worklist_sync_study(const char *study_id, const CtcAnalysisState *state,
                                                      GError **error);
