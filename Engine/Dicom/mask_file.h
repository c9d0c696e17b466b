/* The foreground voxels of a NIfTI label map or a DICOM Segmentation. */
#pragma once

#include "Engine/Dicom/slice.h"

G_BEGIN_DECLS

/* Several times the voxels of the largest mass. */
constexpr guint CTC_MAX_MASK_VOXEL_COUNT = 4000000;

typedef struct {
    int index[3]; /* in a grid of the file, so that adjacent voxels differ by at most 1 in each */
    int value;    /* the voxel's value, or the number of its segment */
    CtcVec3 point_mm;
} CtcMaskVoxel;

typedef struct {
    int selected_value; /* 0 selects every value */
    GArray *voxels;     /* CtcMaskVoxel */
    CtcUid series_uid;  /* the series that a Segmentation refers to; otherwise empty */
} CtcMaskFile;

/**
 * Reads the voxels of file @path that have @selected_value or, if that is 0, any value but 0. Returns a new object, or
 * nullptr with @error set.
 */
[[nodiscard]] CtcMaskFile *ctc_mask_file_read(const char *path, int selected_value, GError **error);
void ctc_mask_file_free(CtcMaskFile *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcMaskFile, ctc_mask_file_free)

/** Appends @voxel to @mask if it has a selected value. It stops appending once the limit is exceeded. */
void ctc_mask_file_add_voxel(CtcMaskFile *mask, CtcMaskVoxel voxel);

/**
 * Adds the voxels of Segmentation @path to @mask. Returns nullptr on success, or a new message for
 * ctc_file_error_new(). GDCM may abort, so call it only through ctc_run_isolated_job().
 */
[[nodiscard]] char *ctc_mask_file_add_segmentation(CtcMaskFile *mask, const char *path);

G_END_DECLS
