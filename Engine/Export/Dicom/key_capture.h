/* The key images of a lesion as one Secondary Capture, which any PACS can display. */
#pragma once

#include "Engine/Export/Dicom/object.h"
#include "Engine/Export/Dicom/reported_location.h"

G_BEGIN_DECLS

/**
 * Returns a new object with a captioned row of images for each of the @location_count @locations of one lesion, or
 * nullptr if none of them has key images. @accepted tells whether a reader has accepted the lesion. @source is as
 * for ctc_object_new().
 */
[[nodiscard]] CtcDataSet *ctc_key_capture_new(const CtcReportedLocation *locations, int location_count, bool accepted,
                                              const CtcDataSet *source);

G_END_DECLS
