/* The files of a study in the output directory: UID.json, UID.dcm, and the objects for other viewers in UID/. */
#pragma once

#include "Engine/Dicom/catalog.h"
#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/**
 * Removes the result and the Colon CAD SR of an earlier analysis of @study from @output_directory. They would not
 * describe the new images, and a study whose series are all skipped gets no new SR.
 */
void ctc_remove_study_files(const CtcStudy *study, const char *output_directory);

/**
 * Writes the DICOM objects for @result, the result of @study, to @output_directory, including those that the CtcExport
 * flags @exports select. The JSON file is written last, so its presence shows that all other files are complete.
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_study_files(const CtcStudyResult *result, const CtcStudy *study, unsigned exports,
                                         const char *output_directory, GError **error);

G_END_DECLS
