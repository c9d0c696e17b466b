#include "Engine/Export/Dicom/object.h"

static void copy_patient_and_study(CtcDataSet *object, const CtcDataSet *source)
{
    static const CtcTag REQUIRED_TAGS[] = {
        CTC_TAG_PATIENT_NAME,       CTC_TAG_PATIENT_ID,
        CTC_TAG_PATIENT_BIRTH_DATE, CTC_TAG_PATIENT_SEX,
        CTC_TAG_STUDY_INSTANCE_UID, CTC_TAG_STUDY_DATE,
        CTC_TAG_STUDY_TIME,         CTC_TAG_STUDY_ID,
        CTC_TAG_ACCESSION_NUMBER,   CTC_TAG_REFERRING_PHYSICIAN_NAME,
    };
    static const CtcTag OPTIONAL_TAGS[] = {CTC_TAG_SPECIFIC_CHARACTER_SET, CTC_TAG_ISSUER_OF_PATIENT_ID,
                                           CTC_TAG_STUDY_DESCRIPTION};
    for (size_t i = 0; i < G_N_ELEMENTS(REQUIRED_TAGS); i++)
        ctc_dataset_set_text(object, REQUIRED_TAGS[i], ctc_dataset_get_text(source, REQUIRED_TAGS[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(OPTIONAL_TAGS); i++)
        if (*ctc_dataset_get_text(source, OPTIONAL_TAGS[i]) != '\0')
            ctc_dataset_set_text(object, OPTIONAL_TAGS[i], ctc_dataset_get_text(source, OPTIONAL_TAGS[i]));
}

CtcDataSet *ctc_object_new(const CtcObjectDescriptor *descriptor, const CtcDataSet *source)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *date = g_date_time_format(now, "%Y%m%d");
    g_autofree char *time = g_date_time_format(now, "%H%M%S");
    CtcUid series = ctc_uid_new(), instance = ctc_uid_new();
    const CtcTextAttribute attributes[] = {
        {CTC_TAG_SOP_CLASS_UID, descriptor->class_uid},
        {CTC_TAG_SOP_INSTANCE_UID, instance.text},
        {CTC_TAG_SERIES_INSTANCE_UID, series.text},
        {CTC_TAG_MODALITY, descriptor->modality},
        {CTC_TAG_SERIES_DESCRIPTION, descriptor->series_description},
        {CTC_TAG_SERIES_DATE, date},
        {CTC_TAG_SERIES_TIME, time},
        {CTC_TAG_CONTENT_DATE, date},
        {CTC_TAG_CONTENT_TIME, time},
        {CTC_TAG_INSTANCE_NUMBER, "1"},
        {CTC_TAG_MANUFACTURER, CTC_MANUFACTURER},
        {CTC_TAG_MANUFACTURER_MODEL_NAME, "ctc-cad"},
        {CTC_TAG_DEVICE_SERIAL_NUMBER, "0"},
        {CTC_TAG_SOFTWARE_VERSIONS, CTC_VERSION},
    };
    CtcDataSet *object = ctc_dataset_new();
    ctc_dataset_set_texts(object, attributes, G_N_ELEMENTS(attributes));
    ctc_dataset_set_number(object, CTC_TAG_SERIES_NUMBER, descriptor->series_number);
    copy_patient_and_study(object, source);
    return object;
}

bool ctc_object_write_and_free(CtcDataSet *object, const char *directory, const char *file_name, GError **error)
{
    g_autoptr(CtcDataSet) owned_object = object;
    g_autofree char *path = g_build_filename(directory, file_name, nullptr);
    return ctc_dataset_write(owned_object, path, error);
}

CtcDataSet *ctc_dataset_append_image_reference(CtcDataSet *dataset, CtcTag sequence, CtcImageReference image)
{
    CtcDataSet *item = ctc_dataset_add_item(dataset, sequence);
    ctc_dataset_set_text(item, CTC_TAG_REFERENCED_SOP_CLASS_UID, image.class_uid);
    ctc_dataset_set_text(item, CTC_TAG_REFERENCED_SOP_INSTANCE_UID, image.instance_uid);
    if (image.frame > 0)
        ctc_dataset_set_number(item, CTC_TAG_REFERENCED_FRAME_NUMBER, image.frame);
    return item;
}

void ctc_object_set_pixels(CtcDataSet *object, int columns, int rows, int samples_per_pixel, int bits_per_sample,
                           const GByteArray *pixels)
{
    ctc_dataset_set_number(object, CTC_TAG_COLUMNS, columns);
    ctc_dataset_set_number(object, CTC_TAG_ROWS, rows);
    ctc_dataset_set_number(object, CTC_TAG_SAMPLES_PER_PIXEL, samples_per_pixel);
    ctc_dataset_set_text(object, CTC_TAG_PHOTOMETRIC_INTERPRETATION, samples_per_pixel > 1 ? "RGB" : "MONOCHROME2");
    if (samples_per_pixel > 1)
        ctc_dataset_set_number(object, CTC_TAG_PLANAR_CONFIGURATION, 0);
    ctc_dataset_set_number(object, CTC_TAG_BITS_ALLOCATED, bits_per_sample);
    ctc_dataset_set_number(object, CTC_TAG_BITS_STORED, bits_per_sample);
    ctc_dataset_set_number(object, CTC_TAG_HIGH_BIT, bits_per_sample - 1);
    ctc_dataset_set_number(object, CTC_TAG_PIXEL_REPRESENTATION, 0);
    ctc_dataset_set_bytes(object, CTC_TAG_PIXEL_DATA, pixels->data, pixels->len);
}
