/* Brings a study's stored review into agreement with the series that the study has now. */
#pragma once

#include <glib.h>

/**
 * Restores the review of @study_id if the study was sent again, imports the signatures of its SRs,
 * attaches or detaches the work on series that have moved, and backs it up. It is idempotent.
 */
[[nodiscard]] bool ctc_reconcile_review(const char *study_id, GError **error);
