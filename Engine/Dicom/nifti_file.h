/* One NIfTI-1 or NIfTI-2 file with a three-dimensional volume. Error messages suit ctc_file_error_new(). */
#pragma once

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

typedef struct {
    int counts[3];       /* of voxels along the stored axes, the fastest first */
    CtcVec3 origin_mm;   /* the center of the first voxel, in LPS */
    CtcVec3 steps_mm[3]; /* to the next voxel along each stored axis */
} CtcNiftiGeometry;

/** Receives the counts[0] x counts[1] @values of stored plane @index. Returns false to stop reading. */
typedef bool CtcPlaneReceiver(int index, const float *values, void *context);

/** Returns true if @path ends with .nii or .nii.gz. */
bool ctc_is_nifti_path(const char *path);

/** Sets @geometry from the header of file @path. Returns nullptr on success, or a static error message. */
[[nodiscard]] const char *ctc_nifti_read_geometry(const char *path, CtcNiftiGeometry *geometry);

/**
 * Calls @receive with @context for each plane of file @path, in the stored order and with the header's scaling applied.
 * Returns nullptr on success, or a static error message.
 */
[[nodiscard]] const char *ctc_nifti_read_planes(const char *path, CtcPlaneReceiver *receive, void *context);

G_END_DECLS
