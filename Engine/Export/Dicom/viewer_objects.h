/* The DICOM objects that show lesions in other viewers: a Measurement Report, and a key image for each lesion. */
#pragma once

#include "Engine/Dicom/catalog.h"
#include "Engine/Dicom/dataset.h"
#include "Engine/Model/exports.h"
#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/**
 * Writes the objects that the CtcExport flags @exports select for @locations, a GArray of CtcReportedLocation, to
 * @directory, with the file names of object_names.h. It removes such files of an earlier run, and writes none if
 * @locations is empty. @accepted tells whether a reader has accepted the lesions. @source is as for ctc_object_new().
 * Returns false and sets @error on failure.
 */
[[nodiscard]] bool ctc_write_viewer_objects(const GArray *locations, bool accepted, const CtcDataSet *source,
                                            unsigned exports, const char *directory, GError **error);

/** As ctc_write_viewer_objects(), for the marked lesions of @result, which is the result of @study. */
[[nodiscard]] bool ctc_write_mark_objects(const CtcStudyResult *result, const CtcStudy *study, const CtcDataSet *source,
                                          unsigned exports, const char *directory, GError **error);

G_END_DECLS
