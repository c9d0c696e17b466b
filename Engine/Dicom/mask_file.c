#include "Engine/Dicom/mask_file.h"

#include <string.h>

#include "Engine/Dicom/header.h"
#include "Engine/Dicom/isolate.h"
#include "Engine/Dicom/nifti_file.h"

typedef struct {
    const char *path;
    CtcMaskFile *mask;
    CtcImage outcome; /* its reason is empty on success */
    CtcNiftiGeometry geometry;
    bool has_invalid_value;
} MaskJob;

void ctc_mask_file_add_voxel(CtcMaskFile *mask, CtcMaskVoxel voxel)
{
    if ((mask->selected_value == 0 || voxel.value == mask->selected_value) &&
        mask->voxels->len <= CTC_MAX_MASK_VOXEL_COUNT)
        g_array_append_val(mask->voxels, voxel);
}

static bool add_plane_voxels(int index, const float *values, void *context)
{
    /* A header's scaling leaves whole numbers slightly inexact. */
    constexpr float rounding_tolerance = 0.01f;
    MaskJob *job = context;
    const CtcNiftiGeometry *geometry = &job->geometry;
    for (int j = 0; j < geometry->counts[1]; j++)
        for (int i = 0; i < geometry->counts[0]; i++, values++) {
            if (fabsf(*values) < rounding_tolerance)
                continue;
            job->has_invalid_value =
                !(*values > 0 && *values <= G_MAXUINT16 && fabsf(*values - rintf(*values)) < rounding_tolerance);
            if (job->has_invalid_value)
                return false;
            CtcMaskVoxel voxel = {{i, j, index}, (int)rintf(*values), geometry->origin_mm};
            for (int axis = 0; axis < 3; axis++)
                voxel.point_mm =
                    ctc_vec3_add_scaled(voxel.point_mm, geometry->steps_mm[axis], (float)voxel.index[axis]);
            ctc_mask_file_add_voxel(job->mask, voxel);
        }
    return true;
}

static char *add_nifti_voxels(MaskJob *job)
{
    const char *error_message = ctc_nifti_read_geometry(job->path, &job->geometry);
    if (error_message == nullptr)
        error_message = ctc_nifti_read_planes(job->path, add_plane_voxels, job);
    return g_strdup(job->has_invalid_value ? "is not a mask: expected whole numbers from 0 to 65535" : error_message);
}

/* Writes a CtcImage with the error message and the series UID to @result, and then the voxels. */
static void read_mask(int, void *context, GByteArray *result)
{
    MaskJob *job = context;
    const GArray *voxels = job->mask->voxels;
    g_autofree char *error_message =
        ctc_is_nifti_path(job->path) ? add_nifti_voxels(job) : ctc_mask_file_add_segmentation(job->mask, job->path);
    if (error_message == nullptr && voxels->len > CTC_MAX_MASK_VOXEL_COUNT)
        error_message = g_strdup_printf(
            "has more than the limit of %u lesion voxels: select the lesions with MaskValue", CTC_MAX_MASK_VOXEL_COUNT);
    ctc_images_append(result, CTC_IMAGE_OTHER, &(CtcSlice){.series_uid = job->mask->series_uid},
                      error_message != nullptr ? error_message : "");
    if (error_message == nullptr)
        g_byte_array_append(result, (const guint8 *)voxels->data, voxels->len * sizeof(CtcMaskVoxel));
}

static void receive_mask(int, void *context, GByteArray *result)
{
    MaskJob *job = context;
    if (result == nullptr)
        return;
    memcpy(&job->outcome, result->data, sizeof job->outcome);
    job->mask->series_uid = job->outcome.slice.series_uid;
    g_array_append_vals(job->mask->voxels, result->data + sizeof job->outcome,
                        (result->len - sizeof job->outcome) / sizeof(CtcMaskVoxel));
}

CtcMaskFile *ctc_mask_file_read(const char *path, int selected_value, GError **error)
{
    g_autoptr(CtcMaskFile) mask = g_new(CtcMaskFile, 1);
    *mask = (CtcMaskFile){.selected_value = selected_value, .voxels = g_array_new(false, false, sizeof(CtcMaskVoxel))};
    MaskJob job = {.path = path, .mask = mask, .outcome.reason = "is damaged: reading it crashed"};
    if (!ctc_run_isolated_job(&(CtcIsolatedJob){read_mask, receive_mask, &job}, 1, error))
        return nullptr;
    if (job.outcome.reason[0] == '\0')
        return g_steal_pointer(&mask);
    g_propagate_error(error, ctc_file_error_new(CTC_ERROR_FAILED, path, job.outcome.reason));
    return nullptr;
}

void ctc_mask_file_free(CtcMaskFile *mask)
{
    g_array_unref(mask->voxels);
    g_free(mask);
}
