/* The header attributes of one image. It is plain data, so that it can be copied between processes. */
#pragma once

#include <stdint.h>

#include "Engine/Base/error.h"
#include "Engine/Dicom/uid.h"
#include "Engine/Image/grid.h"
#include "Engine/Model/position.h"

G_BEGIN_DECLS

/** The conversion from stored values to Hounsfield units. */
typedef struct {
    int bits_stored;
    bool is_signed;
    int padding_low, padding_high; /* the range of stored padding values; empty if low > high */
    float slope, intercept;
} CtcPixelFormat;

typedef struct {
    const char *path;
    struct CtcFrameCache *frame_cache; /* like `path`, the catalog sets and owns it */
    CtcUid study_uid, series_uid, class_uid, instance_uid, frame_of_reference_uid;
    CtcPosition position;
    int series_number, acquisition_number, instance_number;
    int frame; /* from 1; 0 in a single-frame image */
    char kernel[32];

    int columns, rows;
    CtcVec3 origin_mm;                       /* the center of the first pixel */
    CtcVec3 row_direction, column_direction; /* unit vectors */
    float column_spacing_mm, row_spacing_mm, thickness_mm;
    float location_mm; /* the z at which the image plane intersects x = y = 0 */

    CtcPixelFormat format;
    bool has_unspecified_units; /* Rescale Type is US, which some programs also write for Hounsfield units */
    bool is_lossy;
    float lossy_ratio; /* 0 if unknown */
    int64_t offset;    /* byte offset of the pixels in the file; 0 if they must be decoded */
    bool big_endian;
    uint32_t fingerprint; /* a hash of part of the pixels, which detects duplicate slices */
} CtcSlice;

/** Returns the size of the decoded pixels of @slice. */
static inline size_t ctc_slice_get_byte_count(const CtcSlice *slice)
{
    return (size_t)slice->columns * slice->rows * sizeof(int16_t);
}

/** Returns the larger side of the field of view of @slice. */
static inline float ctc_slice_get_field_mm(const CtcSlice *slice)
{
    return ctc_max(slice->columns * slice->column_spacing_mm, slice->rows * slice->row_spacing_mm);
}

/** Converts the pixel coordinates (@column, @row) of @slice to patient millimeters. */
static inline CtcVec3 ctc_slice_get_point(const CtcSlice *slice, float column, float row)
{
    return ctc_vec3_add_scaled(
        ctc_vec3_add_scaled(slice->origin_mm, slice->row_direction, column * slice->column_spacing_mm),
        slice->column_direction, row * slice->row_spacing_mm);
}

/** Returns the `location_mm` of the plane through @point_mm that is parallel to the axial @slice. */
static inline float ctc_slice_compute_location(const CtcSlice *slice, CtcVec3 point_mm)
{
    CtcVec3 normal = ctc_vec3_cross(slice->row_direction, slice->column_direction);
    return point_mm.z + (normal.x * point_mm.x + normal.y * point_mm.y) / normal.z;
}

/** Projects @point_mm along z onto the axial @slice, and returns the column as x and the row as y. */
static inline CtcVec3 ctc_slice_locate_point(const CtcSlice *slice, CtcVec3 point_mm)
{
    CtcVec3 offset = ctc_vec3_subtract(point_mm, slice->origin_mm);
    float normal_z = ctc_vec3_cross(slice->row_direction, slice->column_direction).z;
    return ctc_make_vec3(ctc_vec3_cross(offset, slice->column_direction).z / (normal_z * slice->column_spacing_mm),
                         ctc_vec3_cross(slice->row_direction, offset).z / (normal_z * slice->row_spacing_mm), 0);
}

/** Returns the change of the linear index in @grid for one step along @direction, a unit vector along x or y. */
static inline ptrdiff_t ctc_grid_get_stride(const CtcGrid *grid, CtcVec3 direction)
{
    return lroundf(direction.x) + lroundf(direction.y) * grid->nx;
}

/** Returns the index of the slice of @grid that is nearest to the axial @slice. It may lie outside @grid. */
static inline int ctc_slice_get_grid_z(const CtcSlice *slice, const CtcGrid *grid)
{
    return (int)lroundf(ctc_grid_locate_point(grid, slice->origin_mm).z);
}

/** Copies the pixels @hu of @slice to @voxels, one slice of @grid, flipped and transposed to the grid's axes. */
void ctc_slice_copy_to_grid(const CtcSlice *slice, const int16_t *hu, const CtcGrid *grid, int16_t *voxels);

/**
 * Returns a new error with @code and the message "The file DIRECTORY/NAME @reason.", from the last two parts of
 * @path.
 */
[[nodiscard]] GError *ctc_file_error_new(CtcErrorCode code, const char *path, const char *reason);

G_END_DECLS
