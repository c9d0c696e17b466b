/* The marks as a binary Segmentation (PS3.3 A.51), with its frames in the planes of the source images. */
#include <glib/gstdio.h>

#include "Engine/Dicom/nifti_series.h"
#include "Engine/Export/Dicom/codes.h"
#include "Engine/Export/Dicom/object.h"
#include "Engine/Export/Research/writers.h"

typedef struct {
    CtcDataSet *item; /* in the Per-frame Functional Groups Sequence */
    int segment, slice_index;
} Frame;

typedef struct {
    CtcDataSet *object;
    GByteArray *bits;            /* of all frames, with no padding between them */
    GHashTable *referenced_uids; /* the UIDs of the source images that are already referenced */
    int frame_count;
    GArray *frames; /* Frame */
} Segmentation;

static void set_description(CtcDataSet *object, const CtcDataSet *source)
{
    bool lossy = g_str_equal(ctc_dataset_get_text(source, CTC_TAG_LOSSY_IMAGE_COMPRESSION), "01");
    const CtcTextAttribute attributes[] = {
        {CTC_TAG_IMAGE_TYPE, "DERIVED\\PRIMARY"},
        {CTC_TAG_SEGMENTATION_TYPE, "BINARY"},
        {CTC_TAG_CONTENT_LABEL, "POLYPS"},
        {CTC_TAG_CONTENT_DESCRIPTION, "Computer-aided marks that no person has reviewed"},
        {CTC_TAG_CONTENT_CREATOR_NAME, nullptr},
        {CTC_TAG_LOSSY_IMAGE_COMPRESSION, lossy ? "01" : "00"},
        {CTC_TAG_POSITION_REFERENCE_INDICATOR, nullptr},
    };
    ctc_dataset_set_texts(object, attributes, G_N_ELEMENTS(attributes));
}

static void set_dimensions(CtcDataSet *object)
{
    static const CtcTag POINTERS[][2] = {
        {CTC_TAG_REFERENCED_SEGMENT_NUMBER, CTC_TAG_SEGMENT_IDENTIFICATION_SEQUENCE},
        {CTC_TAG_IMAGE_POSITION_PATIENT, CTC_TAG_PLANE_POSITION_SEQUENCE},
    };
    CtcUid uid = ctc_uid_new();
    ctc_dataset_set_text(ctc_dataset_add_item(object, CTC_TAG_DIMENSION_ORGANIZATION_SEQUENCE),
                         CTC_TAG_DIMENSION_ORGANIZATION_UID, uid.text);
    for (size_t i = 0; i < G_N_ELEMENTS(POINTERS); i++) {
        CtcDataSet *dimension = ctc_dataset_add_item(object, CTC_TAG_DIMENSION_INDEX_SEQUENCE);
        ctc_dataset_set_text(dimension, CTC_TAG_DIMENSION_ORGANIZATION_UID, uid.text);
        ctc_dataset_set_number(dimension, CTC_TAG_DIMENSION_INDEX_POINTER, POINTERS[i][0]);
        ctc_dataset_set_number(dimension, CTC_TAG_FUNCTIONAL_GROUP_POINTER, POINTERS[i][1]);
    }
}

static void set_geometry(CtcDataSet *object, const CtcStack *stack)
{
    const CtcSlice first_slice = ctc_stack_get_uniform_slice(stack, 0), *slice = &first_slice;
    const char *frame_of_reference = slice->frame_of_reference_uid.text;
    ctc_dataset_set_text(object, CTC_TAG_FRAME_OF_REFERENCE_UID,
                         *frame_of_reference != '\0' ? frame_of_reference : ctc_uid_new().text);
    CtcDataSet *shared = ctc_dataset_add_item(object, CTC_TAG_SHARED_FUNCTIONAL_GROUPS_SEQUENCE);
    CtcVec3 row_direction = slice->row_direction, column_direction = slice->column_direction;
    ctc_dataset_set_numbers(ctc_dataset_add_item(shared, CTC_TAG_PLANE_ORIENTATION_SEQUENCE),
                            CTC_TAG_IMAGE_ORIENTATION_PATIENT,
                            (double[]){row_direction.x, row_direction.y, row_direction.z, column_direction.x,
                                       column_direction.y, column_direction.z},
                            6);
    CtcDataSet *measures = ctc_dataset_add_item(shared, CTC_TAG_PIXEL_MEASURES_SEQUENCE);
    ctc_dataset_set_numbers(measures, CTC_TAG_PIXEL_SPACING,
                            (double[]){slice->row_spacing_mm, slice->column_spacing_mm}, 2);
    ctc_dataset_set_number(measures, CTC_TAG_SLICE_THICKNESS, stack->thickness_mm);
    ctc_dataset_set_number(measures, CTC_TAG_SPACING_BETWEEN_SLICES,
                           stack->median_step_mm * fabsf(ctc_vec3_cross(row_direction, column_direction).z));
    ctc_dataset_set_text(ctc_dataset_add_item(object, CTC_TAG_REFERENCED_SERIES_SEQUENCE), CTC_TAG_SERIES_INSTANCE_UID,
                         stack->series_uid.text);
}

static void append_segment_item(CtcDataSet *object, int number, const CtcCandidate *candidate)
{
    CtcDataSet *segment = ctc_dataset_add_item(object, CTC_TAG_SEGMENT_SEQUENCE);
    ctc_dataset_set_number(segment, CTC_TAG_SEGMENT_NUMBER, number);
    ctc_dataset_set_text(segment, CTC_TAG_SEGMENT_LABEL, candidate->id);
    ctc_dataset_set_text(segment, CTC_TAG_SEGMENT_ALGORITHM_TYPE, "AUTOMATIC");
    ctc_dataset_set_text(segment, CTC_TAG_SEGMENT_ALGORITHM_NAME, CTC_MANUFACTURER);
    ctc_dataset_append_code(segment, CTC_TAG_SEGMENTED_PROPERTY_CATEGORY_CODE_SEQUENCE,
                            CTC_SCT("49755003", "Morphologically Abnormal Structure"));
    ctc_dataset_append_code(segment, CTC_TAG_SEGMENTED_PROPERTY_TYPE_CODE_SEQUENCE,
                            ctc_morphology_get_finding_code(candidate->morphology));
}

static void append_source_reference(Segmentation *segmentation, CtcDataSet *frame, const CtcSlice *slice)
{
    CtcImageReference image = ctc_slice_get_reference(slice);
    CtcDataSet *derivation = ctc_dataset_add_item(frame, CTC_TAG_DERIVATION_IMAGE_SEQUENCE);
    ctc_dataset_append_code(derivation, CTC_TAG_DERIVATION_CODE_SEQUENCE, CTC_DCM("113076", "Segmentation"));
    ctc_dataset_append_code(ctc_dataset_append_image_reference(derivation, CTC_TAG_SOURCE_IMAGE_SEQUENCE, image),
                            CTC_TAG_PURPOSE_OF_REFERENCE_CODE_SEQUENCE,
                            CTC_DCM("121322", "Source image for image processing operation"));
    image.frame = 0;
    if (g_hash_table_add(segmentation->referenced_uids, g_strdup(image.instance_uid)))
        ctc_dataset_append_image_reference(
            (CtcDataSet *)ctc_dataset_get_item(segmentation->object, CTC_TAG_REFERENCED_SERIES_SEQUENCE, 0),
            CTC_TAG_REFERENCED_INSTANCE_SEQUENCE, image);
}

static void append_frame_item(Segmentation *segmentation, int segment, const CtcSlice *slice, int slice_index)
{
    CtcDataSet *frame = ctc_dataset_add_item(segmentation->object, CTC_TAG_PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE);
    append_source_reference(segmentation, frame, slice);
    g_array_append_vals(segmentation->frames, &(Frame){frame, segment, slice_index}, 1);
    CtcVec3 origin = slice->origin_mm;
    ctc_dataset_set_numbers(ctc_dataset_add_item(frame, CTC_TAG_PLANE_POSITION_SEQUENCE),
                            CTC_TAG_IMAGE_POSITION_PATIENT, (double[]){origin.x, origin.y, origin.z}, 3);
    ctc_dataset_set_number(ctc_dataset_add_item(frame, CTC_TAG_SEGMENT_IDENTIFICATION_SEQUENCE),
                           CTC_TAG_REFERENCED_SEGMENT_NUMBER, segment);
}

/* Returns the indices of the pixels of `slice` that are inside the mask of `finding`. */
static GArray *find_mask_pixels(const CtcFinding *finding, const CtcSlice *slice)
{
    GArray *pixels = g_array_new(false, false, sizeof(int));
    const CtcGrid *mask_grid = &finding->mask->grid;
    float max_distance_mm = ctc_vec3_get_distance(
        mask_grid->origin_mm, ctc_grid_get_point(mask_grid, mask_grid->nx, mask_grid->ny, mask_grid->nz));
    if (fabsf(ctc_slice_compute_location(slice, finding->center_mm) - slice->location_mm) > max_distance_mm)
        return pixels;
    for (int row = 0; row < slice->rows; row++)
        for (int column = 0; column < slice->columns; column++)
            if (ctc_finding_contains_point(finding, ctc_slice_get_point(slice, column, row)))
                g_array_append_vals(pixels, &(int){row * slice->columns + column}, 1);
    return pixels;
}

static void append_frame_bits(Segmentation *segmentation, const GArray *pixels, const CtcSlice *slice)
{
    size_t frame_bits = (size_t)slice->columns * slice->rows, first_bit = frame_bits * segmentation->frame_count++;
    while ((size_t)segmentation->bits->len * CHAR_BIT < first_bit + frame_bits)
        g_byte_array_append(segmentation->bits, &(guint8){0}, 1);
    for (guint i = 0; i < pixels->len; i++) {
        size_t bit = first_bit + g_array_index(pixels, int, i);
        segmentation->bits->data[bit / CHAR_BIT] |= 1 << bit % CHAR_BIT;
    }
}

static void add_frames(Segmentation *segmentation, int segment, const CtcFinding *finding, const CtcStack *stack)
{
    /* The nearest slice always gets a frame, because a polyp may lie between thick slices and a segment needs one. */
    const CtcSlice *nearest = ctc_stack_locate_point(stack, finding->center_mm).slice;
    for (int i = 0; i < (int)stack->slices->len; i++) {
        const CtcSlice plane = ctc_stack_get_uniform_slice(stack, i), *slice = &plane;
        g_autoptr(GArray) pixels = find_mask_pixels(finding, slice);
        if (pixels->len == 0 && ctc_stack_get_slice(stack, i) != nearest)
            continue;
        append_frame_bits(segmentation, pixels, slice);
        append_frame_item(segmentation, segment, slice, i);
    }
}

/* PS3.3 C.7.6.17.1: the values of each dimension index start at 1 and increase by 1. */
static void set_dimension_indices(const GArray *frames, guint slice_count)
{
    g_autofree int *position_numbers = g_new0(int, slice_count);
    for (guint i = 0; i < frames->len; i++) {
        guint slice_index = g_array_index(frames, Frame, i).slice_index;
        g_assert(slice_index < slice_count);
        position_numbers[slice_index] = 1;
    }
    for (guint i = 1; i < slice_count; i++)
        position_numbers[i] += position_numbers[i - 1];
    for (guint i = 0; i < frames->len; i++) {
        Frame frame = g_array_index(frames, Frame, i);
        ctc_dataset_set_numbers(ctc_dataset_add_item(frame.item, CTC_TAG_FRAME_CONTENT_SEQUENCE),
                                CTC_TAG_DIMENSION_INDEX_VALUES,
                                (double[]){frame.segment, position_numbers[frame.slice_index]}, 2);
    }
}

bool ctc_write_segmentation(const CtcResearchInput *input, const char *path, GError **error)
{
    /* A Segmentation needs a segment and DICOM images. The file of an earlier run would be outdated. */
    int mark_count = ctc_count_marks(input);
    if (mark_count == 0 || ctc_stack_is_nifti(input->stack)) {
        g_remove(path);
        return true;
    }
    const CtcSlice first_plane = ctc_stack_get_uniform_slice(input->stack, 0), *first_slice = &first_plane;
    g_autoptr(CtcDataSet) source = ctc_dataset_read(first_slice->path, error);
    if (source == nullptr)
        return false;
    const CtcObjectDescriptor descriptor = {CTC_SEGMENTATION_STORAGE, "SEG", "Colon CAD polyp masks " CTC_NOT_REVIEWED,
                                            CTC_SERIES_SEGMENTATION};
    g_autoptr(CtcDataSet) object = ctc_object_new(&descriptor, source);
    set_description(object, source);
    set_dimensions(object);
    set_geometry(object, input->stack);

    g_autoptr(GByteArray) bits = g_byte_array_new();
    g_autoptr(GHashTable) referenced_uids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GArray) frames = g_array_new(false, false, sizeof(Frame));
    Segmentation segmentation = {object, bits, referenced_uids, 0, frames};
    for (int i = 0; i < mark_count; i++) {
        append_segment_item(object, i + 1, ctc_series_result_get_candidate(input->result, i));
        add_frames(&segmentation, i + 1, input->findings->pdata[i], input->stack);
    }
    set_dimension_indices(frames, input->stack->slices->len);
    ctc_dataset_set_number(object, CTC_TAG_NUMBER_OF_FRAMES, segmentation.frame_count);
    ctc_object_set_pixels(object, first_slice->columns, first_slice->rows, 1, 1, bits);
    return ctc_dataset_write(object, path, error);
}
