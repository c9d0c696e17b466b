/* The builders of the Measurement Report (PS3.16 TID 1500) that the signed SR and the length SR share. */
#pragma once

#include "Engine/Export/Dicom/reported_location.h"
#include "Engine/Export/Dicom/sr.h"

G_BEGIN_DECLS

/** Returns whether @lesion is neither benign, nor a mass by its morphology or its size. */
bool ctc_is_reported_polyp(const CtcReportedLesion *lesion);

/**
 * Returns a new, empty report with @title, @series_description and @series_number. The observer context must be
 * appended next.
 * @source is as for ctc_object_new().
 */
[[nodiscard]] CtcDataSet *ctc_measurement_sr_new(CtcCode title, const char *series_description,
                                                 CtcSeriesNumber series_number, const CtcDataSet *source);

/**
 * Appends to @report the procedure, the image library of @locations, a GArray of CtcReportedLocation, and an empty
 * Imaging Measurements container. Returns that container, which @report owns.
 */
CtcDataSet *ctc_measurement_sr_append_imaging_measurements(CtcDataSet *report, const GArray *locations);

/**
 * Appends to @measurements a Measurement Group (TID 1501) for @location with @tracking_id, @tracking_uid and no
 * measurement yet. Returns the group, which @measurements owns.
 */
CtcDataSet *ctc_measurement_sr_append_group(CtcDataSet *measurements, const CtcReportedLocation *location,
                                            const char *tracking_id, const char *tracking_uid);

G_END_DECLS
