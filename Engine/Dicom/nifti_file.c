#include "Engine/Dicom/nifti_file.h"

#include <nifti2_io.h>

#include "Engine/Dicom/header.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(nifti_image, nifti_image_free)

#define CONVERT_VALUES(Type)                                                                                           \
    for (size_t i = 0; i < count; i++)                                                                                 \
        values[i] = (float)((const Type *)stored)[i];                                                                  \
    return true

/* Returns false if @datatype is not a real number. */
static bool convert_values(int datatype, const void *stored, size_t count, float *values)
{
    switch (datatype) {
    case NIFTI_TYPE_UINT8:
        CONVERT_VALUES(uint8_t);
    case NIFTI_TYPE_INT8:
        CONVERT_VALUES(int8_t);
    case NIFTI_TYPE_UINT16:
        CONVERT_VALUES(uint16_t);
    case NIFTI_TYPE_INT16:
        CONVERT_VALUES(int16_t);
    case NIFTI_TYPE_UINT32:
        CONVERT_VALUES(uint32_t);
    case NIFTI_TYPE_INT32:
        CONVERT_VALUES(int32_t);
    case NIFTI_TYPE_UINT64:
        CONVERT_VALUES(uint64_t);
    case NIFTI_TYPE_INT64:
        CONVERT_VALUES(int64_t);
    case NIFTI_TYPE_FLOAT32:
        CONVERT_VALUES(float);
    case NIFTI_TYPE_FLOAT64:
        CONVERT_VALUES(double);
    default:
        return false;
    }
}

bool ctc_is_nifti_path(const char *path)
{
    return g_str_has_suffix(path, ".nii") || g_str_has_suffix(path, ".nii.gz");
}

static nifti_image *read_header(const char *path)
{
    nifti_set_debug_level(0);
    /* For a missing file, the library would try the other extension. */
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? nifti_image_read(path, false) : nullptr;
}

static const char *check_header(const nifti_image *image)
{
    static_assert(CTC_MAX_SLICES == 10000, "update the limit in the message below");
    if (image == nullptr)
        return "is missing, or has no valid NIfTI header";
    if (MAX(image->nx, MAX(image->ny, image->nz)) > CTC_MAX_SLICES || image->nvox > (int64_t)G_MAXINT + 1)
        return "is too large: the limits are 10000 voxels along an axis, and 2147483648 in all";
    if (MIN(image->nx, MIN(image->ny, image->nz)) < 2 || image->nvox != image->nx * image->ny * image->nz)
        return "cannot be used: dim is not that of one three-dimensional volume";
    if (image->sform_code <= 0 && image->qform_code <= 0)
        return "has no orientation: sform_code and qform_code are both 0";
    return convert_values(image->datatype, nullptr, 0, nullptr) ? nullptr
                                                                : "cannot be used: datatype is not a real number";
}

/* NIfTI is RAS, so x and y are negated. */
static CtcVec3 get_column_mm(const nifti_image *image, int column)
{
    const nifti_dmat44 *matrix = image->sform_code > 0 ? &image->sto_xyz : &image->qto_xyz;
    double unit_mm = image->xyz_units == NIFTI_UNITS_METER ? 1e3 : image->xyz_units == NIFTI_UNITS_MICRON ? 1e-3 : 1;
    return ctc_make_vec3(-unit_mm * matrix->m[0][column], -unit_mm * matrix->m[1][column],
                         unit_mm * matrix->m[2][column]);
}

const char *ctc_nifti_read_geometry(const char *path, CtcNiftiGeometry *geometry)
{
    g_autoptr(nifti_image) image = read_header(path);
    const char *error_message = check_header(image);
    if (error_message != nullptr)
        return error_message;
    *geometry = (CtcNiftiGeometry){{(int)image->nx, (int)image->ny, (int)image->nz}, get_column_mm(image, 3), {}};
    bool is_valid = ctc_vec3_get_length(geometry->origin_mm) <= CTC_MAX_COORDINATE_MM;
    for (int axis = 0; axis < 3; axis++) {
        geometry->steps_mm[axis] = get_column_mm(image, axis);
        float length_mm = ctc_vec3_get_length(geometry->steps_mm[axis]);
        is_valid &= length_mm >= CTC_MIN_PIXEL_MM && length_mm <= CTC_MAX_PIXEL_MM;
    }
    return is_valid ? nullptr : "cannot be used: expected voxels of 0.01 to 100 mm, and an origin within 100 m";
}

static bool read_planes(znzFile file, nifti_image *image, CtcPlaneReceiver *receive, void *context)
{
    size_t count = image->nx * image->ny;
    int64_t byte_count = (int64_t)count * image->nbyper;
    g_autofree void *stored = g_malloc(byte_count);
    g_autofree float *values = g_new(float, count);
    for (int index = 0; index < image->nz; index++) {
        if (nifti_read_buffer(file, stored, byte_count, image) != byte_count ||
            !convert_values(image->datatype, stored, count, values))
            return false;
        for (size_t i = 0; image->scl_slope != 0 && i < count; i++)
            values[i] = values[i] * (float)image->scl_slope + (float)image->scl_inter;
        if (!receive(index, values, context))
            return true;
    }
    /* zlib verifies its checksum at the end of the stream, and returns -1 for a wrong one. */
    return znzread(stored, 1, 1, file) <= 1;
}

/* nifti_image_load() would need the whole volume in memory, and prefers NAME.nii to the requested NAME.nii.gz. */
const char *ctc_nifti_read_planes(const char *path, CtcPlaneReceiver *receive, void *context)
{
    g_autoptr(nifti_image) image = read_header(path);
    const char *error_message = check_header(image);
    if (error_message != nullptr)
        return error_message;
    znzFile file = znzopen(path, "rb", nifti_is_gzfile(path));
    if (znz_isnull(file))
        return "cannot be opened";
    bool is_complete = znzseek(file, image->iname_offset, SEEK_SET) >= 0 && read_planes(file, image, receive, context);
    znzclose(file);
    return is_complete ? nullptr : "is truncated or damaged";
}
