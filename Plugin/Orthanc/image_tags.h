/* The patient and study attributes as a study's images state them. Orthanc's index keeps the old values if corrected
 * images overwrite the originals. */
#pragma once

#include "Plugin/Base/json.h"
#include "Plugin/Orthanc/resources.h"

/** Returns the tags, by keyword, of a CT image of @study_id, or else of any instance. The caller owns the result. */
[[nodiscard]] json_t *ctc_orthanc_read_image_tags(const char *study_id, GError **error);

/** Replaces the patient's name, birth date and sex, and the accession number, in @study with those of its images, if
 * they can be read. @all_series is a result of ctc_orthanc_list_series(), or nullptr to list them. */
void ctc_orthanc_study_update_from_images(CtcOrthancStudy *study, const GPtrArray *all_series);

/** Sets @are_equal to whether the instance @instance_id and the DICOM @file have equal patient and study attributes. */
[[nodiscard]] bool ctc_orthanc_compare_study_tags(const char *instance_id, GBytes *file, bool *are_equal,
                                                  GError **error);
