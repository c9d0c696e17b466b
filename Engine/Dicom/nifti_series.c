#include "Engine/Dicom/nifti_series.h"

#include <glib/gstdio.h>
#include <string.h>

#include "Engine/Dicom/header.h"

/* A volume whose values lie from 0 to this is a mask. */
constexpr float MAX_MASK_VALUE = 255;
constexpr char POSITION_PATTERN[] = "^(supine|prone)([-_. ]|$)|[-_. ](supine|prone)(?=[-_. ]|$)";

/* The stored axis along which each coordinate of a slice increases. */
typedef struct {
    int column, row, slice;
} Axes;

static Axes find_axes(const CtcNiftiGeometry *geometry)
{
    int slice = 2;
    for (int axis = 0; axis < 2; axis++)
        if (fabsf(ctc_vec3_normalize(geometry->steps_mm[axis]).z) >
            fabsf(ctc_vec3_normalize(geometry->steps_mm[slice]).z))
            slice = axis;
    return (Axes){slice == 0 ? 1 : 0, slice == 2 ? 1 : 2, slice};
}

static char *get_directory_name(const char *path)
{
    g_autofree char *absolute_path = g_canonicalize_filename(path, nullptr);
    g_autofree char *directory = g_path_get_dirname(absolute_path);
    return g_filename_display_basename(directory);
}

static char *get_stem(const char *path)
{
    char *name = g_filename_display_basename(path);
    *g_strrstr(name, ".nii") = '\0';
    return name;
}

char *ctc_nifti_get_patient_id(const char *path)
{
    static const char *const GENERIC_NAMES[] = {"", "ct", "ctc", "image", "imaging", "img", "scan", "volume", nullptr};
    g_autofree char *stem = get_stem(path);
    g_autoptr(GRegex) position = g_regex_new(POSITION_PATTERN, G_REGEX_CASELESS, 0, nullptr);
    g_autofree char *name = g_regex_replace_literal(position, stem, -1, 0, "", 0, nullptr);
    g_autofree char *lowercase_name = g_ascii_strdown(name, -1);
    return g_strv_contains(GENERIC_NAMES, lowercase_name) ? get_directory_name(path) : g_steal_pointer(&name);
}

static CtcPosition parse_position(const char *path)
{
    g_autofree char *stem = get_stem(path);
    bool is_supine = g_regex_match_simple("(^|[-_. ])supine([-_. ]|$)", stem, G_REGEX_CASELESS, 0);
    bool is_prone = g_regex_match_simple("(^|[-_. ])prone([-_. ]|$)", stem, G_REGEX_CASELESS, 0);
    return is_supine == is_prone ? CTC_POSITION_UNKNOWN : is_supine ? CTC_POSITION_SUPINE : CTC_POSITION_PRONE;
}

/* The first plane that is not all zeros. */
typedef struct {
    size_t value_count;
    bool is_ct;
    char *checksum;
} FirstPlane;

static bool inspect_plane(int, const float *values, void *context)
{
    FirstPlane *plane = context;
    bool is_empty = true;
    for (size_t i = 0; i < plane->value_count; i++) {
        is_empty &= values[i] == 0;
        plane->is_ct |= values[i] < 0 || values[i] > MAX_MASK_VALUE;
    }
    if (!is_empty)
        plane->checksum =
            g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)values, plane->value_count * sizeof *values);
    return is_empty;
}

/* The UIDs do not depend on where the collection is mounted, since they seed the implants. The fingerprint changes
 * with the file, which invalidates its cached features. */
static CtcSlice create_identity(const char *path, const char *checksum)
{
    g_autofree char *directory = get_directory_name(path), *patient_id = ctc_nifti_get_patient_id(path);
    g_autofree char *name = g_filename_display_basename(path);
    GStatBuf status = {};
    g_stat(path, &status);
    CtcSlice slice = {
        .study_uid = ctc_uid_new_from_name("NIfTI study %s/%s", directory, patient_id),
        .series_uid = ctc_uid_new_from_name("NIfTI series %s/%s %s", directory, name, checksum),
        .position = parse_position(path),
        .format = {.bits_stored = 16, .is_signed = true, .padding_low = G_MAXINT, .slope = 1},
        .fingerprint = (uint32_t)status.st_mtime ^ (uint32_t)status.st_mtim.tv_nsec ^ (uint32_t)status.st_size,
    };
    g_strlcpy(slice.class_uid.text, CTC_CT_IMAGE_STORAGE, sizeof slice.class_uid.text);
    return slice;
}

/* Returns nullptr on success, or an error message. */
static const char *append_slices(GByteArray *images, const CtcNiftiGeometry *geometry, CtcSlice slice)
{
    static_assert(CTC_MAX_MATRIX == 2048, "update the limit in the message below");
    Axes axes = find_axes(geometry);
    slice.columns = geometry->counts[axes.column];
    slice.rows = geometry->counts[axes.row];
    slice.row_direction = ctc_vec3_normalize(geometry->steps_mm[axes.column]);
    slice.column_direction = ctc_vec3_normalize(geometry->steps_mm[axes.row]);
    slice.column_spacing_mm = ctc_vec3_get_length(geometry->steps_mm[axes.column]);
    slice.row_spacing_mm = ctc_vec3_get_length(geometry->steps_mm[axes.row]);
    if (MAX(slice.columns, slice.rows) > CTC_MAX_MATRIX)
        return "is too large: the limit for an axial slice is 2048 rows and columns";
    if (fabsf(ctc_vec3_dot(slice.row_direction, slice.column_direction)) >= CTC_DIRECTION_TOLERANCE)
        return "cannot be used: the rows and columns of its axial slices are not orthogonal";
    for (int i = 0; i < geometry->counts[axes.slice]; i++) {
        slice.instance_number = i + 1;
        slice.instance_uid = ctc_uid_new_from_name("%s %d", slice.series_uid.text, i);
        slice.origin_mm = ctc_vec3_add_scaled(geometry->origin_mm, geometry->steps_mm[axes.slice], (float)i);
        slice.fingerprint++;
        ctc_images_append(images, CTC_IMAGE_SLICE, &slice, "");
    }
    return nullptr;
}

void ctc_nifti_read_images(const char *path, GByteArray *images)
{
    CtcNiftiGeometry geometry = {};
    const char *error_message = ctc_nifti_read_geometry(path, &geometry);
    FirstPlane plane = {.value_count = (size_t)geometry.counts[0] * geometry.counts[1]};
    if (error_message == nullptr)
        error_message = ctc_nifti_read_planes(path, inspect_plane, &plane);
    g_autofree char *checksum = plane.checksum;
    CtcSlice identity = create_identity(path, checksum != nullptr ? checksum : "");
    if (error_message == nullptr && plane.is_ct)
        error_message = append_slices(images, &geometry, identity);
    if (error_message != nullptr)
        ctc_images_append(images, CTC_IMAGE_INVALID, &identity, error_message);
}

typedef struct {
    CtcNiftiGeometry geometry;
    Axes axes;
    int16_t **slice_pixels; /* for each index along axes.slice; nullptr if that slice is not requested */
} PixelReader;

static bool copy_plane(int index, const float *values, void *context)
{
    const PixelReader *reader = context;
    const int *counts = reader->geometry.counts;
    Axes axes = reader->axes;
    if (axes.slice == 2 && reader->slice_pixels[index] == nullptr)
        return true;
    for (int j = 0; j < counts[1]; j++)
        for (int i = 0; i < counts[0]; i++, values++) {
            const int voxel[3] = {i, j, index};
            int16_t *pixels = reader->slice_pixels[voxel[axes.slice]];
            if (pixels != nullptr)
                pixels[voxel[axes.row] * counts[axes.column] + voxel[axes.column]] = ctc_round_hu(*values);
        }
    return true;
}

static bool contains_slice(const PixelReader *reader, const CtcSlice *slice)
{
    const int *counts = reader->geometry.counts;
    return slice->columns == counts[reader->axes.column] && slice->rows == counts[reader->axes.row] &&
           slice->instance_number <= counts[reader->axes.slice];
}

bool ctc_nifti_read_pixels(const CtcSlice *slices, int count, CtcSliceReceiver *receive, void *context, GError **error)
{
    g_autoptr(GPtrArray) slice_pixels = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(slice_pixels, CTC_MAX_SLICES);
    PixelReader reader = {.slice_pixels = (int16_t **)slice_pixels->pdata};
    const char *error_message = ctc_nifti_read_geometry(slices->path, &reader.geometry);
    reader.axes = find_axes(&reader.geometry);
    for (int i = 0; error_message == nullptr && i < count; i++)
        if (!contains_slice(&reader, &slices[i]))
            error_message = "has changed since its header was read";
        else if (reader.slice_pixels[slices[i].instance_number - 1] == nullptr)
            reader.slice_pixels[slices[i].instance_number - 1] = g_malloc(ctc_slice_get_byte_count(&slices[i]));
    if (error_message == nullptr)
        error_message = ctc_nifti_read_planes(slices->path, copy_plane, &reader);
    if (error_message != nullptr) {
        g_propagate_error(error, ctc_file_error_new(CTC_ERROR_FAILED, slices->path, error_message));
        return false;
    }
#pragma omp parallel for schedule(dynamic, 4)
    for (int i = 0; i < count; i++)
        receive(i, reader.slice_pixels[slices[i].instance_number - 1], context);
    return true;
}
