/* Compares the patients of studies and instances by their tags: Orthanc's index has no issuer, and no corrected name.
 */
#pragma once

#include <glib.h>

/**
 * Sets *@is_same to whether the studies @study_id and @other_study_id are of one person, as ctc_is_same_patient()
 * decides. Fails if either cannot be read.
 */
[[nodiscard]] bool ctc_compare_study_patients(const char *study_id, const char *other_study_id, bool *is_same,
                                              GError **error);

/**
 * Sets *@is_same to whether the instance @instance_id agrees with the images of its study @study_id, as
 * ctc_are_demographics_consistent() decides. Fails if either cannot be read.
 */
[[nodiscard]] bool ctc_compare_instance_patient(const char *instance_id, const char *study_id, bool *is_same,
                                                GError **error);
