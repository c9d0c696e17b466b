/* Writes a volume as a CT series, one file per slice. */
#pragma once

#include "Engine/Dicom/dataset.h"
#include "Engine/Image/volume.h"
#include "Engine/Model/position.h"

G_BEGIN_DECLS

/* Every member may be left zero. */
typedef struct {
    const char *patient_name, *patient_id, *study_date, *study_description, *series_description;
    const char *study_uid, *series_uid; /* nullptr generates one; other UIDs derive from `series_uid` */
    int series_number;
    /* These two set Patient Position, and orient the images as a scanner does, with the table at the bottom. */
    CtcPosition position;
    bool feet_first;
    float thickness_mm; /* 0 uses the slice spacing */
    /* Called from several threads with each complete data set, just before it is written. */
    void (*edit_dataset)(CtcDataSet *image, int slice, void *context);
    void *context;
} CtcSeriesOptions;

/**
 * Creates @directory and writes each slice of @volume that is not missing as 0001.dcm and so on, with the attributes
 * in @options. Reading the series reproduces @volume. Returns false with @error on failure.
 */
[[nodiscard]] bool ctc_series_write(const CtcVolume *volume, const CtcSeriesOptions *options, const char *directory,
                                    GError **error);

G_END_DECLS
