#include "Engine/Export/Dicom/signed_document.h"

#include "Engine/Dicom/uid.h"
#include "Engine/Export/Dicom/location_images.h"
#include "Engine/Review/report_document_json.h"

/* The maximum slice thickness that the engine analyzes. */
constexpr float MAX_SLICE_DISTANCE_MM = 5.0f;

static bool has_slice_near(const CtcStack *stack, CtcVec3 point_mm)
{
    if (stack->error != nullptr)
        return false;
    const CtcSlice *slice = ctc_stack_locate_point(stack, point_mm).slice;
    CtcVec3 normal = ctc_vec3_cross(slice->row_direction, slice->column_direction);
    return fabsf(ctc_vec3_dot(ctc_vec3_subtract(point_mm, slice->origin_mm), normal)) <= MAX_SLICE_DISTANCE_MM;
}

static void append_lesion_locations(CtcSignedDocument *document, guint lesion_index, const char *view_directory)
{
    const CtcReportedLesion *lesion = document->content->report->lesions->pdata[lesion_index];
    for (guint i = 0; i < lesion->observations->len; i++) {
        const CtcReportedObservation *reported = lesion->observations->pdata[i];
        g_autoptr(GPtrArray) stacks = ctc_catalog_get_stacks(document->catalog, reported->observation->series_uid);
        guint stack_index = MAX(reported->scan_number, 1) - 1;
        if (stack_index >= stacks->len)
            continue;
        CtcReportedLocation location = ctc_make_reported_location(lesion, reported, stacks->pdata[stack_index]);
        if (!has_slice_near(location.stack, location.center_mm))
            continue;
        if (view_directory != nullptr)
            location.view_path = ctc_format_report_view_path(view_directory, lesion_index, i);
        g_array_append_val(document->locations, location);
    }
}

CtcSignedDocument *ctc_signed_document_read_files(const char *path, const char *const *image_paths,
                                                  const char *view_directory, GError **error)
{
    CtcReportDocument *content = ctc_report_document_read_file(path, error);
    if (content == nullptr)
        return nullptr;
    g_autoptr(CtcSignedDocument) document = g_new0(CtcSignedDocument, 1);
    document->content = content;
    document->signing_time = g_date_time_new_from_iso8601(content->report->time, nullptr);
    document->locations = ctc_reported_locations_new();
    if (image_paths[0] == nullptr)
        return g_steal_pointer(&document);
    document->catalog = ctc_catalog_scan(image_paths, error);
    if (document->catalog == nullptr)
        return nullptr;
    for (guint i = 0; i < content->report->lesions->len; i++)
        append_lesion_locations(document, i, view_directory);
    ctc_render_location_images(document->locations);
    return g_steal_pointer(&document);
}

void ctc_signed_document_free(CtcSignedDocument *document)
{
    g_array_unref(document->locations);
    g_clear_pointer(&document->catalog, ctc_catalog_free);
    g_date_time_unref(document->signing_time);
    ctc_report_document_free(document->content);
    g_free(document);
}

const char *ctc_signed_document_get_attribute(const CtcSignedDocument *document, CtcStudyAttribute attribute)
{
    return document->content->attributes[attribute];
}

CtcDataSet *ctc_signed_document_create_source(const CtcSignedDocument *document)
{
    static const struct {
        CtcTag tag;
        CtcStudyAttribute attribute;
    } TAGS[] = {
        {CTC_TAG_PATIENT_NAME, CTC_ATTRIBUTE_PATIENT_NAME},
        {CTC_TAG_PATIENT_ID, CTC_ATTRIBUTE_PATIENT_ID},
        {CTC_TAG_ISSUER_OF_PATIENT_ID, CTC_ATTRIBUTE_ISSUER_OF_PATIENT_ID},
        {CTC_TAG_PATIENT_BIRTH_DATE, CTC_ATTRIBUTE_PATIENT_BIRTH_DATE},
        {CTC_TAG_PATIENT_SEX, CTC_ATTRIBUTE_PATIENT_SEX},
        {CTC_TAG_STUDY_INSTANCE_UID, CTC_ATTRIBUTE_STUDY_INSTANCE_UID},
        {CTC_TAG_STUDY_DATE, CTC_ATTRIBUTE_STUDY_DATE},
        {CTC_TAG_STUDY_TIME, CTC_ATTRIBUTE_STUDY_TIME},
        {CTC_TAG_STUDY_ID, CTC_ATTRIBUTE_STUDY_ID},
        {CTC_TAG_STUDY_DESCRIPTION, CTC_ATTRIBUTE_STUDY_DESCRIPTION},
        {CTC_TAG_ACCESSION_NUMBER, CTC_ATTRIBUTE_ACCESSION_NUMBER},
        {CTC_TAG_REFERRING_PHYSICIAN_NAME, CTC_ATTRIBUTE_REFERRING_PHYSICIAN_NAME},
    };
    CtcDataSet *source = ctc_dataset_new();
    ctc_dataset_set_text(source, CTC_TAG_SPECIFIC_CHARACTER_SET, "ISO_IR 192");
    for (size_t i = 0; i < G_N_ELEMENTS(TAGS); i++)
        ctc_dataset_set_text(source, TAGS[i].tag, ctc_signed_document_get_attribute(document, TAGS[i].attribute));
    return source;
}

const CtcSignature *ctc_signed_document_get_signature(const CtcSignedDocument *document)
{
    const CtcReview *review = document->content->review;
    return review != nullptr ? ctc_review_get_latest_signature(review) : nullptr;
}

void ctc_signed_document_derive_uids(const CtcSignedDocument *document, const char *variant, CtcDataSet *object)
{
    const CtcSignature *signature = ctc_signed_document_get_signature(document);
    if (signature == nullptr)
        return;
    g_autoptr(GString) name = g_string_new(signature->id);
    g_string_append_printf(name, "\n%s\n%s", ctc_dataset_get_text(object, CTC_TAG_SOP_CLASS_UID), variant);
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++)
        g_string_append_printf(name, "\n%s", document->content->attributes[i]);
    ctc_dataset_set_text(object, CTC_TAG_SERIES_INSTANCE_UID, ctc_uid_new_from_name("series %s", name->str).text);
    ctc_dataset_set_text(object, CTC_TAG_SOP_INSTANCE_UID, ctc_uid_new_from_name("instance %s", name->str).text);
}
