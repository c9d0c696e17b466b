/* A Measurement Report in the layout that OHIF and Cornerstone import as Length annotations. */
#pragma once

#include "Engine/Dicom/dataset.h"

G_BEGIN_DECLS

/**
 * Returns a new report with one line for each element of @locations, a GArray of CtcReportedLocation. @accepted tells
 * whether a reader has accepted the lesions. @source is as for ctc_object_new().
 */
[[nodiscard]] CtcDataSet *ctc_length_sr_new(const GArray *locations, bool accepted, const CtcDataSet *source);

G_END_DECLS
