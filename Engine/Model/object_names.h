/* The identifiers of the DICOM objects that the engine writes, in a directory and in an archive. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

constexpr char CTC_MANUFACTURER[] = "Orthanc CTC";
#define CTC_NOT_REVIEWED "(not reviewed)"

/** Anonymizers retain Series Number, unlike descriptions, so the plugin identifies its objects by it. */
typedef enum : int32_t {
    CTC_SERIES_CAD_SR = 9001,
    CTC_SERIES_SIGNED_SR,
    CTC_SERIES_SIGNED_PDF,
    CTC_SERIES_MARK_MEASUREMENTS,
    CTC_SERIES_MARK_KEY_IMAGES,
    CTC_SERIES_ACCEPTED_MEASUREMENTS,
    CTC_SERIES_ACCEPTED_KEY_IMAGES,
    CTC_SERIES_SEGMENTATION,
} CtcSeriesNumber;

constexpr char CTC_MEASUREMENTS_FILE[] = "measurements.dcm";
/** A printf format. The files are numbered consecutively from 1. */
#define CTC_KEY_IMAGE_FILE "key-image-%d.dcm"

G_END_DECLS
