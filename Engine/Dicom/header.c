#include "Engine/Dicom/header.h"

#include <string.h>

#include "Engine/Dicom/image_file.h"

#define MATRIX_EXPECTATION "expected at least 2, and the limit is 2048 rows and columns"
#define FRAME_EXPECTATION "the limit is 10000 frames"
static_assert(CTC_MAX_MATRIX == 2048 && CTC_MAX_SLICES == 10000, "update the limits in the messages above");

/* Image Type value 4 of the multi-energy images that are not attenuation images (PS3.3 C.8.2.1.1.1). */
static const char *const MATERIAL_MAP_TYPES[] = {"MAT_SPECIFIC",   "MAT_FRACTIONAL",   "MAT_VALUE_BASED",
                                                 "EFF_ATOMIC_NUM", "ELECTRON_DENSITY", "MAT_MODIFIED"};

char *ctc_format_attribute_error(const CtcDataSet *set, CtcTag tag, const char *expectation)
{
    g_autofree char *attribute = ctc_dataset_describe_attribute(set, tag);
    return g_strdup_printf("cannot be used: %s; %s", attribute, expectation);
}

static int get_integer(const CtcDataSet *set, CtcTag tag, int fallback)
{
    double number = ctc_dataset_get_number(set, tag, fallback);
    return (int)CLAMP(number, -G_MAXINT, G_MAXINT);
}

static CtcUid read_uid(const CtcDataSet *set, CtcTag tag)
{
    CtcUid uid = {""};
    g_strlcpy(uid.text, ctc_dataset_get_text(set, tag), sizeof uid.text);
    /* UIDs are used in JSON and file names, and nonconforming files may contain any character. */
    g_strcanon(g_strstrip(uid.text), G_CSET_DIGITS G_CSET_a_2_z G_CSET_A_2_Z ".-", '_');
    if (uid.text[0] == '.')
        uid.text[0] = '_';
    return uid;
}

CtcSlice ctc_header_read_identity(const CtcDataSet *header)
{
    CtcSlice slice = {
        .study_uid = read_uid(header, CTC_TAG_STUDY_INSTANCE_UID),
        .series_uid = read_uid(header, CTC_TAG_SERIES_INSTANCE_UID),
        .class_uid = read_uid(header, CTC_TAG_SOP_CLASS_UID),
        .instance_uid = read_uid(header, CTC_TAG_SOP_INSTANCE_UID),
        .frame_of_reference_uid = read_uid(header, CTC_TAG_FRAME_OF_REFERENCE_UID),
        .series_number = get_integer(header, CTC_TAG_SERIES_NUMBER, 0),
        .acquisition_number = get_integer(header, CTC_TAG_ACQUISITION_NUMBER, 0),
        .instance_number = get_integer(header, CTC_TAG_INSTANCE_NUMBER, 0),
        .position = ctc_position_parse_dicom(ctc_dataset_get_text(header, CTC_TAG_PATIENT_POSITION)),
        .columns = get_integer(header, CTC_TAG_COLUMNS, 0),
        .rows = get_integer(header, CTC_TAG_ROWS, 0),
        .is_lossy = get_integer(header, CTC_TAG_LOSSY_IMAGE_COMPRESSION, 0) == 1,
        .lossy_ratio = (float)ctc_dataset_get_number(header, CTC_TAG_LOSSY_IMAGE_COMPRESSION_RATIO, 0),
    };
    g_strlcpy(slice.kernel, ctc_dataset_get_text(header, CTC_TAG_CONVOLUTION_KERNEL), sizeof slice.kernel);
    return slice;
}

const CtcDataSet *ctc_header_find_functional_group(const CtcDataSet *header, const CtcSlice *slice, CtcTag group)
{
    const CtcDataSet *per_frame =
        ctc_dataset_get_item(header, CTC_TAG_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE, slice->frame - 1);
    const CtcDataSet *shared = ctc_dataset_get_item(header, CTC_TAG_SHARED_FUNCTIONAL_GROUPS_SEQUENCE, 0);
    const CtcDataSet *found = ctc_dataset_get_item(per_frame, group, 0);
    if (found == nullptr)
        found = ctc_dataset_get_item(shared, group, 0);
    return found != nullptr ? found : header;
}

static bool read_numbers_in_range(const CtcDataSet *set, CtcTag tag, double *numbers, int count, double low,
                                  double high)
{
    bool valid = ctc_dataset_get_numbers(set, tag, numbers, count);
    for (int i = 0; valid && i < count; i++)
        valid = numbers[i] >= low && numbers[i] <= high;
    return valid;
}

static bool read_orientation(const CtcDataSet *set, CtcSlice *slice)
{
    double cosines[6];
    if (!read_numbers_in_range(set, CTC_TAG_IMAGE_ORIENTATION_PATIENT, cosines, 6, -2, 2))
        return false;
    CtcVec3 row_direction = ctc_make_vec3(cosines[0], cosines[1], cosines[2]),
            column_direction = ctc_make_vec3(cosines[3], cosines[4], cosines[5]);
    slice->row_direction = ctc_vec3_normalize(row_direction);
    slice->column_direction = ctc_vec3_normalize(column_direction);
    return fabsf(ctc_vec3_get_length(row_direction) - 1) < CTC_DIRECTION_TOLERANCE &&
           fabsf(ctc_vec3_get_length(column_direction) - 1) < CTC_DIRECTION_TOLERANCE &&
           fabsf(ctc_vec3_dot(row_direction, column_direction)) < CTC_DIRECTION_TOLERANCE;
}

char *ctc_header_read_geometry(const CtcDataSet *header, CtcSlice *slice)
{
    double origin[3], spacing[2], thickness = 0;
    const CtcDataSet *position = ctc_header_find_functional_group(header, slice, CTC_TAG_PLANE_POSITION_SEQUENCE);
    if (!read_numbers_in_range(position, CTC_TAG_IMAGE_POSITION_PATIENT, origin, 3, -CTC_MAX_COORDINATE_MM,
                               CTC_MAX_COORDINATE_MM))
        return ctc_format_attribute_error(position, CTC_TAG_IMAGE_POSITION_PATIENT,
                                          "expected three coordinates within 100 m");
    const CtcDataSet *orientation = ctc_header_find_functional_group(header, slice, CTC_TAG_PLANE_ORIENTATION_SEQUENCE);
    if (!read_orientation(orientation, slice))
        return ctc_format_attribute_error(orientation, CTC_TAG_IMAGE_ORIENTATION_PATIENT,
                                          "expected two orthogonal unit vectors");
    const CtcDataSet *measures = ctc_header_find_functional_group(header, slice, CTC_TAG_PIXEL_MEASURES_SEQUENCE);
    if (!read_numbers_in_range(measures, CTC_TAG_PIXEL_SPACING, spacing, 2, CTC_MIN_PIXEL_MM, CTC_MAX_PIXEL_MM))
        return ctc_format_attribute_error(measures, CTC_TAG_PIXEL_SPACING, "expected two values from 0.01 to 100 mm");
    if (read_numbers_in_range(measures, CTC_TAG_SLICE_THICKNESS, &thickness, 1, 0, CTC_MAX_COORDINATE_MM))
        slice->thickness_mm = thickness;
    slice->origin_mm = ctc_make_vec3(origin[0], origin[1], origin[2]);
    slice->row_spacing_mm = spacing[0];
    slice->column_spacing_mm = spacing[1];
    return nullptr;
}

static void read_padding(const CtcDataSet *header, CtcPixelFormat *format)
{
    int value = get_integer(header, CTC_TAG_PIXEL_PADDING_VALUE, -1);
    int limit = get_integer(header, CTC_TAG_PIXEL_PADDING_RANGE_LIMIT, value);
    bool absent = value < 0;
    if (format->is_signed) {
        value = (int16_t)value;
        limit = (int16_t)limit;
    }
    format->padding_low = absent ? G_MAXINT : MIN(value, limit);
    format->padding_high = MAX(value, limit);
}

/* This function and the next ones return nullptr on success, or a new error message. */
static char *read_format(const CtcDataSet *header, CtcSlice *slice)
{
    constexpr double max_rescale = 1e6;
    CtcPixelFormat *format = &slice->format;
    format->bits_stored = get_integer(header, CTC_TAG_BITS_STORED, 16);
    format->is_signed = get_integer(header, CTC_TAG_PIXEL_REPRESENTATION, 0) == 1;
    read_padding(header, format);
    if (slice->rows < 2 || slice->rows > CTC_MAX_MATRIX)
        return ctc_format_attribute_error(header, CTC_TAG_ROWS, MATRIX_EXPECTATION);
    if (slice->columns < 2 || slice->columns > CTC_MAX_MATRIX)
        return ctc_format_attribute_error(header, CTC_TAG_COLUMNS, MATRIX_EXPECTATION);
    if (get_integer(header, CTC_TAG_BITS_ALLOCATED, 0) != 16)
        return ctc_format_attribute_error(header, CTC_TAG_BITS_ALLOCATED, "expected 16-bit grey values");
    if (format->bits_stored < 8 || format->bits_stored > 16)
        return ctc_format_attribute_error(header, CTC_TAG_BITS_STORED, "expected 8 to 16");
    if (get_integer(header, CTC_TAG_SAMPLES_PER_PIXEL, 1) != 1)
        return ctc_format_attribute_error(header, CTC_TAG_SAMPLES_PER_PIXEL, "expected 1");
    const CtcDataSet *rescale =
        ctc_header_find_functional_group(header, slice, CTC_TAG_PIXEL_VALUE_TRANSFORMATION_SEQUENCE);
    double slope = 0, intercept = 0;
    if (!read_numbers_in_range(rescale, CTC_TAG_RESCALE_SLOPE, &slope, 1, -max_rescale, max_rescale) || slope == 0)
        return ctc_format_attribute_error(rescale, CTC_TAG_RESCALE_SLOPE,
                                          "Hounsfield units need a nonzero number within 1e6");
    if (!read_numbers_in_range(rescale, CTC_TAG_RESCALE_INTERCEPT, &intercept, 1, -max_rescale, max_rescale))
        return ctc_format_attribute_error(rescale, CTC_TAG_RESCALE_INTERCEPT,
                                          "Hounsfield units need a number within 1e6");
    slice->has_unspecified_units = g_str_equal(ctc_dataset_get_text(rescale, CTC_TAG_RESCALE_TYPE), "US");
    format->slope = slope;
    format->intercept = intercept;
    return nullptr;
}

static bool is_multi_frame(const CtcSlice *slice)
{
    return g_str_equal(slice->class_uid.text, CTC_ENHANCED_CT_STORAGE) ||
           g_str_equal(slice->class_uid.text, CTC_LEGACY_CONVERTED_CT_STORAGE);
}

/* A file that is truncated before its SOP class UID may have been a CT slice. */
static bool may_be_ct(const CtcSlice *slice)
{
    return slice->class_uid.text[0] == '\0' || g_str_equal(slice->class_uid.text, CTC_CT_IMAGE_STORAGE) ||
           is_multi_frame(slice);
}

/* Some scanners store dose and protocol pages as CT images. */
static bool is_report_page(const CtcDataSet *header, const CtcSlice *slice)
{
    const char *type = ctc_dataset_get_text(header, CTC_TAG_IMAGE_TYPE);
    if (strstr(type, "SECONDARY") == nullptr || strstr(type, "AXIAL") != nullptr || is_multi_frame(slice))
        return false;
    return strstr(type, "SCREEN") != nullptr || strstr(type, "DOSE") != nullptr ||
           *ctc_dataset_get_text(header, CTC_TAG_IMAGE_POSITION_PATIENT) == '\0';
}

/* Returns a new sentence of `statement` and attribute `tag` of `set`, which is the evidence for it. */
static char *format_skip_reason(const char *statement, const CtcDataSet *set, CtcTag tag)
{
    g_autofree char *attribute = ctc_dataset_describe_attribute(set, tag);
    return g_strdup_printf("%s: %s.", statement, attribute);
}

/* Returns a new sentence that says why the image is not a CT slice, or nullptr if it may be one. */
static char *find_non_slice_reason(const CtcDataSet *header, const CtcSlice *slice)
{
    static const char CAPTURES[] = "The images are screen captures or pages without geometry, not CT slices";
    const char *modality = ctc_dataset_get_text(header, CTC_TAG_MODALITY);
    if (*modality != '\0' && !g_str_equal(modality, "CT"))
        return format_skip_reason("The modality is not CT", header, CTC_TAG_MODALITY);
    if (strstr(ctc_dataset_get_text(header, CTC_TAG_IMAGE_TYPE), "LOCALIZER") != nullptr)
        return format_skip_reason("The images are scouts, not axial slices", header, CTC_TAG_IMAGE_TYPE);
    if (!may_be_ct(slice))
        return format_skip_reason(CAPTURES, header, CTC_TAG_SOP_CLASS_UID);
    if (is_report_page(header, slice))
        return format_skip_reason(CAPTURES, header, CTC_TAG_IMAGE_TYPE);
    if (get_integer(header, CTC_TAG_SAMPLES_PER_PIXEL, 1) == 3)
        return format_skip_reason(CAPTURES, header, CTC_TAG_SAMPLES_PER_PIXEL);
    return nullptr;
}

/* Returns whether `rescale_type` is absent, unspecified or a spelling of HU. HU_MOD is a modified image. */
static bool may_be_hounsfield(const char *rescale_type)
{
    g_autofree char *type = g_strstrip(g_ascii_strup(rescale_type, -1));
    return g_strv_contains((const char *[]){"", "US", "HU", "H.U.", "HNSF", nullptr}, type) ||
           g_str_has_prefix(type, "HOUNSFIELD");
}

/* Returns a new sentence that says why the frame is not in Hounsfield units, or nullptr if it may be. */
static char *find_non_hounsfield_reason(const CtcDataSet *header, const CtcSlice *slice)
{
    static const char STATEMENT[] = "The images are not in Hounsfield units";
    const CtcDataSet *frame_type =
        ctc_header_find_functional_group(header, slice, CTC_TAG_CT_IMAGE_FRAME_TYPE_SEQUENCE);
    CtcTag type_tag = frame_type == header ? CTC_TAG_IMAGE_TYPE : CTC_TAG_FRAME_TYPE;
    for (size_t i = 0; i < G_N_ELEMENTS(MATERIAL_MAP_TYPES); i++)
        if (strstr(ctc_dataset_get_text(frame_type, type_tag), MATERIAL_MAP_TYPES[i]) != nullptr)
            return format_skip_reason(STATEMENT, frame_type, type_tag);
    const CtcDataSet *rescale =
        ctc_header_find_functional_group(header, slice, CTC_TAG_PIXEL_VALUE_TRANSFORMATION_SEQUENCE);
    const char *rescale_type = ctc_dataset_get_text(rescale, CTC_TAG_RESCALE_TYPE);
    /* A multi-energy image must state its units, so there US is not a default value. */
    bool is_multienergy = g_str_equal(ctc_dataset_get_text(header, CTC_TAG_MULTIENERGY_CT_ACQUISITION), "YES");
    if (!may_be_hounsfield(rescale_type) || (is_multienergy && g_str_equal(rescale_type, "US")))
        return format_skip_reason(STATEMENT, rescale, CTC_TAG_RESCALE_TYPE);
    return nullptr;
}

void ctc_images_append(GByteArray *images, CtcImageKind kind, const CtcSlice *slice, const char *reason)
{
    CtcImage image = {.kind = kind, .slice = *slice};
    g_strlcpy(image.reason, reason, sizeof image.reason);
    g_byte_array_append(images, (const guint8 *)&image, sizeof image);
}

static char *read_frame(const CtcImageFile *file, CtcSlice *slice, GByteArray *images)
{
    const CtcDataSet *header = ctc_image_file_get_header(file);
    g_autofree char *skip_reason = find_non_hounsfield_reason(header, slice);
    if (skip_reason != nullptr) {
        ctc_images_append(images, CTC_IMAGE_OTHER, slice, skip_reason);
        return nullptr;
    }
    char *error_message = ctc_header_read_geometry(header, slice);
    if (error_message == nullptr)
        error_message = read_format(header, slice);
    if (error_message == nullptr)
        error_message = g_strdup(ctc_image_file_find_pixels(file, slice));
    if (error_message == nullptr)
        ctc_images_append(images, CTC_IMAGE_SLICE, slice, "");
    return error_message;
}

static char *read_frames(const CtcImageFile *file, const CtcSlice *identity, GByteArray *images)
{
    static const CtcTag UID_TAGS[] = {CTC_TAG_STUDY_INSTANCE_UID, CTC_TAG_SERIES_INSTANCE_UID,
                                      CTC_TAG_SOP_INSTANCE_UID};
    if (ctc_image_file_check_integrity(file) != nullptr)
        return g_strdup(ctc_image_file_check_integrity(file));
    const CtcDataSet *header = ctc_image_file_get_header(file);
    for (size_t i = 0; i < G_N_ELEMENTS(UID_TAGS); i++)
        if (read_uid(header, UID_TAGS[i]).text[0] == '\0')
            return ctc_format_attribute_error(header, UID_TAGS[i], "expected a UID");
    int frame_count = MAX(get_integer(header, CTC_TAG_NUMBER_OF_FRAMES, 1), 1);
    if (frame_count > CTC_MAX_SLICES)
        return ctc_format_attribute_error(header, CTC_TAG_NUMBER_OF_FRAMES, FRAME_EXPECTATION);
    char *error_message = nullptr;
    for (int frame = 1; frame <= frame_count && error_message == nullptr; frame++) {
        CtcSlice slice = *identity;
        slice.frame = frame_count > 1 || is_multi_frame(identity) ? frame : 0;
        error_message = read_frame(file, &slice, images);
    }
    return error_message;
}

void ctc_header_read(const char *path, GByteArray *images)
{
    g_autoptr(CtcImageFile) file = ctc_image_file_open(path);
    const CtcDataSet *header = ctc_image_file_get_header(file);
    if (header == nullptr)
        return;
    CtcSlice identity = ctc_header_read_identity(header);
    g_autofree char *non_slice_reason = find_non_slice_reason(header, &identity);
    if (non_slice_reason != nullptr) {
        if (identity.rows > 0 && identity.study_uid.text[0] != '\0' && identity.series_uid.text[0] != '\0')
            ctc_images_append(images, CTC_IMAGE_OTHER, &identity, non_slice_reason);
        return;
    }
    g_autofree char *error_message = read_frames(file, &identity, images);
    if (error_message != nullptr)
        ctc_images_append(images, CTC_IMAGE_INVALID, &identity, error_message);
}
