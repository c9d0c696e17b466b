#include "Engine/Dicom/series_writer.h"

#include "Engine/Base/files.h"
#include "Engine/Dicom/slice.h"

static const char *get_text_or_default(const char *text, const char *fallback)
{
    return text != nullptr ? text : fallback;
}

/* Orients the image as viewed from the foot of the table, with gravity pointing toward the bottom row. */
static CtcSlice describe_first_slice(const CtcGrid *grid, const CtcSeriesOptions *options)
{
    CtcSlice slice = {.column_direction =
                          ctc_position_get_gravity(options->position ? options->position : CTC_POSITION_SUPINE)};
    slice.row_direction = ctc_vec3_cross(slice.column_direction, ctc_make_vec3(0, 0, 1));
    bool is_transposed = slice.column_direction.x != 0;
    slice.columns = is_transposed ? grid->ny : grid->nx;
    slice.rows = is_transposed ? grid->nx : grid->ny;
    slice.column_spacing_mm = is_transposed ? grid->spacing_mm.y : grid->spacing_mm.x;
    slice.row_spacing_mm = is_transposed ? grid->spacing_mm.x : grid->spacing_mm.y;
    if (options->feet_first)
        slice.row_direction = ctc_vec3_scale(slice.row_direction, -1);
    CtcVec3 diagonal = ctc_vec3_add(slice.row_direction, slice.column_direction);
    slice.origin_mm = ctc_grid_get_point(grid, diagonal.x < 0 ? grid->nx - 1 : 0, diagonal.y < 0 ? grid->ny - 1 : 0, 0);
    slice.thickness_mm = options->thickness_mm > 0 ? options->thickness_mm : grid->spacing_mm.z;
    g_strlcpy(slice.study_uid.text, get_text_or_default(options->study_uid, ctc_uid_new().text), sizeof(CtcUid));
    g_strlcpy(slice.series_uid.text, get_text_or_default(options->series_uid, ctc_uid_new().text), sizeof(CtcUid));
    return slice;
}

static void set_identity(CtcDataSet *image, const CtcSlice *slice, const CtcSeriesOptions *options)
{
    g_autofree char *position =
        g_strconcat(options->feet_first ? "FF" : "HF", ctc_position_get_dicom_code(options->position), nullptr);
    CtcUid instance = ctc_uid_new_from_name("%s instance %d", slice->series_uid.text, slice->instance_number);
    CtcUid frame = ctc_uid_new_from_name("%s frame of reference", slice->series_uid.text);
    const CtcTextAttribute texts[] = {
        {CTC_TAG_SPECIFIC_CHARACTER_SET, "ISO_IR 192"},
        {CTC_TAG_IMAGE_TYPE, "DERIVED\\SECONDARY\\AXIAL"},
        {CTC_TAG_SOP_CLASS_UID, CTC_CT_IMAGE_STORAGE},
        {CTC_TAG_SOP_INSTANCE_UID, instance.text},
        {CTC_TAG_STUDY_DATE, get_text_or_default(options->study_date, "20000101")},
        {CTC_TAG_STUDY_TIME, "120000"},
        {CTC_TAG_ACCESSION_NUMBER, nullptr},
        {CTC_TAG_MODALITY, "CT"},
        {CTC_TAG_MANUFACTURER, "Orthanc CTC"},
        {CTC_TAG_REFERRING_PHYSICIAN_NAME, nullptr},
        {CTC_TAG_STUDY_DESCRIPTION, options->study_description},
        {CTC_TAG_SERIES_DESCRIPTION, options->series_description},
        {CTC_TAG_PATIENT_NAME, options->patient_name},
        {CTC_TAG_PATIENT_ID, options->patient_id},
        {CTC_TAG_PATIENT_BIRTH_DATE, nullptr},
        {CTC_TAG_PATIENT_SEX, nullptr},
        {CTC_TAG_BODY_PART_EXAMINED, "ABDOMEN"},
        {CTC_TAG_KVP, nullptr},
        {CTC_TAG_PATIENT_POSITION, options->position ? position : nullptr},
        {CTC_TAG_STUDY_INSTANCE_UID, slice->study_uid.text},
        {CTC_TAG_SERIES_INSTANCE_UID, slice->series_uid.text},
        {CTC_TAG_STUDY_ID, "1"},
        {CTC_TAG_ACQUISITION_NUMBER, "1"},
        {CTC_TAG_FRAME_OF_REFERENCE_UID, frame.text},
        {CTC_TAG_POSITION_REFERENCE_INDICATOR, nullptr},
    };
    ctc_dataset_set_texts(image, texts, G_N_ELEMENTS(texts));
    ctc_dataset_set_number(image, CTC_TAG_SERIES_NUMBER, MAX(options->series_number, 1));
    ctc_dataset_set_number(image, CTC_TAG_INSTANCE_NUMBER, slice->instance_number);
}

static void set_plane(CtcDataSet *image, const CtcSlice *slice)
{
    CtcVec3 origin = slice->origin_mm, row_direction = slice->row_direction, column_direction = slice->column_direction;
    ctc_dataset_set_numbers(image, CTC_TAG_IMAGE_POSITION_PATIENT, (double[]){origin.x, origin.y, origin.z}, 3);
    ctc_dataset_set_numbers(image, CTC_TAG_IMAGE_ORIENTATION_PATIENT,
                            (double[]){row_direction.x, row_direction.y, row_direction.z, column_direction.x,
                                       column_direction.y, column_direction.z},
                            6);
    ctc_dataset_set_numbers(image, CTC_TAG_PIXEL_SPACING, (double[]){slice->row_spacing_mm, slice->column_spacing_mm},
                            2);
    ctc_dataset_set_number(image, CTC_TAG_SLICE_THICKNESS, slice->thickness_mm);
}

static void set_pixels(CtcDataSet *image, const CtcSlice *slice, const CtcVolume *volume)
{
    const struct {
        CtcTag tag;
        int number;
    } numbers[] = {
        {CTC_TAG_SAMPLES_PER_PIXEL, 1},    {CTC_TAG_ROWS, slice->rows},
        {CTC_TAG_COLUMNS, slice->columns}, {CTC_TAG_BITS_ALLOCATED, 16},
        {CTC_TAG_BITS_STORED, 16},         {CTC_TAG_HIGH_BIT, 15},
        {CTC_TAG_PIXEL_REPRESENTATION, 0}, {CTC_TAG_WINDOW_CENTER, -200},
        {CTC_TAG_WINDOW_WIDTH, 1500},      {CTC_TAG_RESCALE_INTERCEPT, CTC_MIN_HU},
        {CTC_TAG_RESCALE_SLOPE, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        ctc_dataset_set_number(image, numbers[i].tag, numbers[i].number);
    ctc_dataset_set_text(image, CTC_TAG_PHOTOMETRIC_INTERPRETATION, "MONOCHROME2");

    const int16_t *first = volume->hu + ctc_grid_find_nearest_index(&volume->grid, slice->origin_mm);
    ptrdiff_t column_stride = ctc_grid_get_stride(&volume->grid, slice->row_direction),
              row_stride = ctc_grid_get_stride(&volume->grid, slice->column_direction);
    g_autofree uint16_t *pixels = g_malloc(ctc_slice_get_byte_count(slice));
    for (int row = 0; row < slice->rows; row++)
        for (int column = 0; column < slice->columns; column++)
            pixels[row * slice->columns + column] =
                MAX(first[row * row_stride + column * column_stride] - CTC_MIN_HU, 0);
    ctc_dataset_set_bytes(image, CTC_TAG_PIXEL_DATA, pixels, ctc_slice_get_byte_count(slice));
}

static bool write_slice(const CtcVolume *volume, const CtcSeriesOptions *options, CtcSlice slice, int z,
                        const char *directory, GError **error)
{
    slice.origin_mm.z = ctc_grid_get_point(&volume->grid, 0, 0, z).z;
    slice.instance_number = z + 1;
    g_autoptr(CtcDataSet) image = ctc_dataset_new();
    set_identity(image, &slice, options);
    set_plane(image, &slice);
    set_pixels(image, &slice, volume);
    if (options->edit_dataset != nullptr)
        options->edit_dataset(image, z, options->context);
    g_autofree char *path = g_strdup_printf("%s/%04d.dcm", directory, slice.instance_number);
    return ctc_dataset_write(image, path, error);
}

bool ctc_series_write(const CtcVolume *volume, const CtcSeriesOptions *options, const char *directory, GError **error)
{
    if (!ctc_make_directory(directory, error))
        return false;
    CtcSlice first = describe_first_slice(&volume->grid, options);
    g_autofree GError **errors = g_new0(GError *, volume->grid.nz);
#pragma omp parallel for schedule(dynamic, 4)
    for (int z = 0; z < volume->grid.nz; z++)
        if (!volume->missing[z])
            write_slice(volume, options, first, z, directory, &errors[z]);
    return ctc_propagate_first_error(errors, volume->grid.nz, error);
}
