/* Reads the voxels of a binary, fractional or label map Segmentation (PS3.3 C.8.20). */
#include "Engine/Dicom/header.h"
#include "Engine/Dicom/image_file.h"
#include "Engine/Dicom/mask_file.h"
#include "Engine/Dicom/slice_array.h"

typedef struct {
    const CtcDataSet *header;
    GArray *frames; /* CtcSlice */
    const guint8 *pixels;
    int bit_count;
    int min_foreground_value;
    bool is_label_map;
    float step_mm; /* between adjacent planes */
} Segmentation;

static const CtcSlice *get_frame(const Segmentation *segmentation, guint index)
{
    return &g_array_index(segmentation->frames, CtcSlice, index);
}

static float compute_plane_offset_mm(const CtcSlice *frame, const CtcSlice *reference)
{
    return ctc_vec3_dot(ctc_vec3_subtract(frame->origin_mm, reference->origin_mm),
                        ctc_vec3_cross(reference->row_direction, reference->column_direction));
}

/* Spacing Between Slices is optional, and empty frames may be omitted. */
static float find_step_mm(const Segmentation *segmentation)
{
    const CtcSlice *first = get_frame(segmentation, 0);
    float step_mm = (float)ctc_dataset_get_number(
        ctc_header_find_functional_group(segmentation->header, first, CTC_TAG_PIXEL_MEASURES_SEQUENCE),
        CTC_TAG_SPACING_BETWEEN_SLICES, 0);
    if (fabsf(step_mm) >= CTC_MIN_PIXEL_MM)
        return fabsf(step_mm);
    step_mm = first->thickness_mm >= CTC_MIN_PIXEL_MM ? first->thickness_mm : CTC_MAX_PIXEL_MM;
    for (guint i = 1; i < segmentation->frames->len; i++) {
        float distance_mm = fabsf(compute_plane_offset_mm(get_frame(segmentation, i), get_frame(segmentation, i - 1)));
        if (distance_mm > CTC_LOCATION_TOLERANCE_MM)
            step_mm = ctc_min(step_mm, distance_mm);
    }
    return step_mm;
}

/* Frames of single bits follow each other without padding. */
static int get_stored_value(const Segmentation *segmentation, size_t index)
{
    const guint8 *pixels = segmentation->pixels;
    if (segmentation->bit_count == 1)
        return pixels[index / CHAR_BIT] >> index % CHAR_BIT & 1;
    return segmentation->bit_count == CHAR_BIT ? pixels[index] : pixels[2 * index] | pixels[2 * index + 1] << CHAR_BIT;
}

static void add_frame_voxels(CtcMaskFile *mask, const Segmentation *segmentation, guint frame_index)
{
    const CtcSlice *frame = get_frame(segmentation, frame_index), *first = get_frame(segmentation, 0);
    double segment = ctc_dataset_get_number(
        ctc_header_find_functional_group(segmentation->header, frame, CTC_TAG_SEGMENT_IDENTIFICATION_SEQUENCE),
        CTC_TAG_REFERENCED_SEGMENT_NUMBER, 1);
    CtcVec3 offset_mm = ctc_vec3_subtract(frame->origin_mm, first->origin_mm);
    int first_column = (int)lroundf(ctc_vec3_dot(offset_mm, first->row_direction) / first->column_spacing_mm);
    int first_row = (int)lroundf(ctc_vec3_dot(offset_mm, first->column_direction) / first->row_spacing_mm);
    int plane = (int)lroundf(compute_plane_offset_mm(frame, first) / segmentation->step_mm);
    size_t index = (size_t)frame_index * frame->rows * frame->columns;
    for (int row = 0; row < frame->rows; row++)
        for (int column = 0; column < frame->columns; column++) {
            int value = get_stored_value(segmentation, index++);
            if (value >= segmentation->min_foreground_value)
                ctc_mask_file_add_voxel(mask, (CtcMaskVoxel){{first_column + column, first_row + row, plane},
                                                             segmentation->is_label_map ? value : (int)segment,
                                                             ctc_slice_get_point(frame, (float)column, (float)row)});
        }
}

/* Returns nullptr on success, or a new error message. @byte_count is the size of the uncompressed pixel data. */
static char *read_frames(const Segmentation *segmentation, size_t byte_count)
{
    const CtcDataSet *header = segmentation->header;
    CtcSlice frame = ctc_header_read_identity(header);
    double frame_count = ctc_dataset_get_number(header, CTC_TAG_NUMBER_OF_FRAMES, 1);
    if (segmentation->bit_count != 1 && segmentation->bit_count != 8 && segmentation->bit_count != 16)
        return ctc_format_attribute_error(header, CTC_TAG_BITS_ALLOCATED, "expected 1, 8 or 16");
    if (byte_count == 0)
        return g_strdup("has compressed or big-endian pixel data: convert it to Explicit VR Little Endian");
    if (frame_count < 1 || frame.rows < 1 || frame.columns < 1 ||
        frame_count * frame.rows * frame.columns * segmentation->bit_count > (double)byte_count * CHAR_BIT)
        return g_strdup("is truncated: its pixel data stops short");
    for (frame.frame = 1; frame.frame <= frame_count; frame.frame++) {
        char *error_message = ctc_header_read_geometry(header, &frame);
        if (error_message != nullptr)
            return error_message;
        g_array_append_val(segmentation->frames, frame);
    }
    return nullptr;
}

char *ctc_mask_file_add_segmentation(CtcMaskFile *mask, const char *path)
{
    g_autoptr(CtcImageFile) file = ctc_image_file_open(path);
    const CtcDataSet *header = ctc_image_file_get_header(file);
    if (ctc_image_file_check_integrity(file) != nullptr)
        return g_strdup(ctc_image_file_check_integrity(file));
    if (!g_str_equal(ctc_dataset_get_text(header, CTC_TAG_MODALITY), "SEG"))
        return g_strdup("is neither a DICOM Segmentation nor named .nii or .nii.gz");
    size_t byte_count = 0;
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(CtcSlice));
    Segmentation segmentation = {
        .header = header,
        .frames = frames,
        .pixels = ctc_image_file_get_native_pixels(file, &byte_count),
        .bit_count = (int)ctc_dataset_get_number(header, CTC_TAG_BITS_ALLOCATED, 0),
        .min_foreground_value = (int)ctc_dataset_get_number(header, CTC_TAG_MAXIMUM_FRACTIONAL_VALUE, 1) / 2 + 1,
        .is_label_map = g_str_equal(ctc_dataset_get_text(header, CTC_TAG_SEGMENTATION_TYPE), "LABELMAP")};
    char *error_message = read_frames(&segmentation, byte_count);
    if (error_message != nullptr)
        return error_message;
    segmentation.step_mm = find_step_mm(&segmentation);
    mask->series_uid =
        ctc_header_read_identity(ctc_dataset_get_item(header, CTC_TAG_REFERENCED_SERIES_SEQUENCE, 0)).series_uid;
    for (guint i = 0; i < frames->len; i++)
        add_frame_voxels(mask, &segmentation, i);
    return nullptr;
}
