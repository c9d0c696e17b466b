/* The Colon CAD SR (PS3.16 TID 4120): the engine's marks, which no reader has reviewed. */
#pragma once

#include "Engine/Dicom/catalog.h"
#include "Engine/Dicom/dataset.h"
#include "Engine/Model/study_result.h"

G_BEGIN_DECLS

/** Returns the report for @result, the result of @study. @source is the header of one of its images. The caller frees
 * it. */
[[nodiscard]] CtcDataSet *ctc_cad_sr_new(const CtcStudyResult *result, const CtcStudy *study, const CtcDataSet *source);

G_END_DECLS
