/* The geometry of an analyzed series. */
#pragma once

#include "Engine/Model/candidate.h"

G_BEGIN_DECLS

/** A range of z in which slices are missing. */
typedef struct {
    double from_mm, to_mm;
} CtcSliceGap;

typedef struct {
    /* The volume, along the patient's axes. */
    int size[3];
    CtcVec3 origin_mm; /* the center of the first voxel */
    CtcVec3 spacing_mm;
    bool resampled;
    GArray *gaps; /* CtcSliceGap, by increasing z */

    /* The source images. */
    char frame_of_reference_uid[CTC_UID_SIZE]; /* "" if the images have none */
    char sop_class_uid[CTC_UID_SIZE];
    double pixel_spacing_mm[2]; /* as Pixel Spacing (0028,0030): between rows, then between columns */
    CtcVec3 row_direction, column_direction;
    double slice_thickness_mm;
} CtcSeriesGeometry;

/** Returns a new, zeroed geometry without gaps. Free it with ctc_series_geometry_free(). */
[[nodiscard]] CtcSeriesGeometry *ctc_series_geometry_new(void);
void ctc_series_geometry_free(CtcSeriesGeometry *geometry);

/** Returns a new JSON object for @geometry. */
[[nodiscard]] json_t *ctc_series_geometry_to_json(const CtcSeriesGeometry *geometry);

/** Decodes the object member @key of @reader, which receives any error. The caller frees the result. */
[[nodiscard]] CtcSeriesGeometry *ctc_series_geometry_read_json(const CtcJsonReader *reader, const char *key);

G_END_DECLS
