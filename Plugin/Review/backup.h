/* Keeps a review across the deletion of its study, for when the images are sent again. */
#pragma once

#include <glib.h>

/** If @study_id has no stored review, restores the backup that was made for the same images, if there is one. */
[[nodiscard]] bool ctc_restore_absent_review(const char *study_id, GError **error);

/**
 * Backs up the stored review of @study_id, if it has one, and logs a failure. @all_series is a recent result of
 * ctc_orthanc_list_series(), or nullptr to list them.
 */
void ctc_back_up_review(const char *study_id, const GPtrArray *all_series);
