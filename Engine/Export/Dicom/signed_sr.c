#include "Engine/Export/Dicom/signed_sr.h"

#include <string.h>

#include "Engine/Base/dicom_format.h"
#include "Engine/Export/Dicom/measurement_sr.h"
#include "Engine/Review/review_json.h"

/* Sets the Verifying Observer Sequence, and appends the person observer context (TID 1002). */
static void set_verifying_observer(CtcDataSet *report, const CtcSignedDocument *document)
{
    g_autofree char *signer = ctc_encode_person_name(document->content->report->signer);
    g_autofree char *time = g_date_time_format(document->signing_time, "%Y%m%d%H%M%S%z");
    const char *institution = ctc_signed_document_get_attribute(document, CTC_ATTRIBUTE_INSTITUTION_NAME);
    const CtcTextAttribute observer[] = {
        {CTC_TAG_VERIFYING_OBSERVER_NAME, signer},
        {CTC_TAG_VERIFYING_OBSERVER_IDENTIFICATION_CODE_SEQUENCE, nullptr},
        {CTC_TAG_VERIFYING_ORGANIZATION, institution[0] != '\0' ? institution : "Not stated"},
        {CTC_TAG_VERIFICATION_DATE_TIME, time},
    };
    ctc_dataset_set_text(report, CTC_TAG_VERIFICATION_FLAG, "VERIFIED");
    ctc_dataset_set_texts(ctc_dataset_add_item(report, CTC_TAG_VERIFYING_OBSERVER_SEQUENCE), observer,
                          G_N_ELEMENTS(observer));
    ctc_sr_append_code(report, CTC_HAS_OBS_CONTEXT, CTC_DCM("121005", "Observer Type"), CTC_DCM("121006", "Person"));
    ctc_sr_append_text(report, CTC_HAS_OBS_CONTEXT, CTC_DCM("121008", "Person Observer Name"), CTC_TAG_PERSON_NAME,
                       signer);
}

/* A signature that already has an SR is being reissued, and the new SR succeeds that one. */
static void set_predecessor_document(CtcDataSet *report, const CtcSignedDocument *document)
{
    const CtcSignature *replaced = ctc_signed_document_get_signature(document);
    if (replaced != nullptr && replaced->sop_instance_uid != nullptr)
        ctc_signed_document_derive_uids(document, replaced->sop_instance_uid, report);
    else
        replaced = document->content->report->replaced;
    if (replaced == nullptr || replaced->sop_instance_uid == nullptr || replaced->sop_instance_uid[0] == '\0')
        return;
    CtcDataSet *study = ctc_dataset_add_item(report, CTC_TAG_PREDECESSOR_DOCUMENTS_SEQUENCE);
    ctc_dataset_set_text(study, CTC_TAG_STUDY_INSTANCE_UID,
                         ctc_signed_document_get_attribute(document, CTC_ATTRIBUTE_STUDY_INSTANCE_UID));
    CtcDataSet *series = ctc_dataset_add_item(study, CTC_TAG_REFERENCED_SERIES_SEQUENCE);
    ctc_dataset_set_text(series, CTC_TAG_SERIES_INSTANCE_UID, replaced->series_uid);
    ctc_sr_add_image_reference(series,
                               (CtcImageReference){CTC_COMPREHENSIVE_SR_STORAGE, replaced->sop_instance_uid, 0});
}

/* The embedded review lets another Orthanc show the study as signed. It is inside the Verifying Observer
 * Sequence, so that an anonymizer that retains private attributes or the content still removes it with the signer. */
static void embed_review(CtcDataSet *report, const CtcReview *review)
{
    if (review == nullptr)
        return;
    CtcDataSet *first_item = (CtcDataSet *)ctc_dataset_get_item(report, CTC_TAG_VERIFYING_OBSERVER_SEQUENCE, 0);
    g_autofree char *text = ctc_review_format_json(review);
    g_autofree char *padded_text = g_strconcat(text, strlen(text) % 2 != 0 ? " " : "", nullptr);
    ctc_dataset_set_text(first_item, CTC_TAG_PRIVATE_CREATOR, CTC_MANUFACTURER);
    ctc_dataset_set_bytes(first_item, CTC_TAG_PRIVATE_REVIEW, padded_text, strlen(padded_text));
}

static void append_measurement_group(CtcDataSet *measurements, const CtcReportedLocation *location,
                                     const char *tracking_uid)
{
    CtcDataSet *group = ctc_measurement_sr_append_group(measurements, location, location->lesion->name, tracking_uid);
    CtcCode concept = ctc_is_reported_polyp(location->lesion) ? CTC_SCT("373197004", "Polyp size, largest dimension")
                                                              : CTC_SCT("103339001", "Long axis");
    CtcDataSet *size = ctc_sr_append_number(group, CTC_CONTAINS, concept, location->lesion->diameter_mm, CTC_CODE_MM);
    CtcImagePoint point = ctc_stack_locate_point(location->stack, location->center_mm);
    CtcVec3 pixel = ctc_make_vec3(point.column, point.row, 0);
    ctc_sr_append_scoord(size, CTC_INFERRED_FROM, CTC_NO_CODE, &pixel, 1, ctc_slice_get_reference(point.slice));
}

/* A section without a DICOM concept name becomes a Comment that starts with its title. */
static void append_section(CtcDataSet *evaluations, const CtcReportSection *section)
{
    static const struct {
        const char *key, *value, *meaning;
    } SECTION_CODES[] = {
        {"Impression", "121073", "Impression"},
        {"Indication", "121109", "Indications for Procedure"},
        {"Technique", "121065", "Procedure Description"},
        {"Limitations", "111052", "Quality Finding"},
        {"Findings", "121071", "Finding"},
        {"Comment", "121106", "Comment"},
        {"Assessment", "121077", "Conclusion"},
        {"Recommendation", "121075", "Recommendation"},
    };
    g_autoptr(GString) text = g_string_new(section->text);
    /* A DICOM text value has CR LF line breaks and must not contain tabs. */
    g_string_replace(text, "\r", "", 0);
    g_string_replace(text, "\n", "\r\n", 0);
    g_strdelimit(text->str, "\t\f", ' ');
    for (size_t i = 0; i < G_N_ELEMENTS(SECTION_CODES); i++)
        if (g_str_equal(section->key, SECTION_CODES[i].key)) {
            ctc_sr_append_text(evaluations, CTC_CONTAINS, CTC_DCM(SECTION_CODES[i].value, SECTION_CODES[i].meaning),
                               CTC_TAG_TEXT_VALUE, text->str);
            return;
        }
    g_autofree char *titled_text = g_strconcat(section->title, ": ", text->str, nullptr);
    ctc_sr_append_text(evaluations, CTC_CONTAINS, CTC_DCM("121106", "Comment"), CTC_TAG_TEXT_VALUE, titled_text);
}

static void append_qualitative_evaluations(CtcDataSet *report, const CtcSignedReport *content)
{
    CtcDataSet *evaluations =
        ctc_sr_append_container(report, CTC_CONTAINS, (CtcCode){"C0034375", "UMLS", "Qualitative Evaluations"});
    CtcCategoryCode category = ctc_category_get_dicom_code(content->category);
    ctc_sr_append_code(evaluations, CTC_CONTAINS, CTC_DCM("112222", "Colon Overall Assessment"),
                       CTC_DCM(category.value, category.meaning));
    for (guint i = 0; i < content->sections->len; i++)
        append_section(evaluations, content->sections->pdata[i]);
}

CtcDataSet *ctc_signed_sr_new(const CtcSignedDocument *document)
{
    g_autoptr(CtcDataSet) source = ctc_signed_document_create_source(document);
    CtcDataSet *report = ctc_measurement_sr_new(CTC_CODE_SIGNED_REPORT, CTC_REPORT_TITLE, CTC_SERIES_SIGNED_SR, source);
    set_verifying_observer(report, document);
    embed_review(report, document->content->review);
    set_predecessor_document(report, document);

    CtcDataSet *measurements = ctc_measurement_sr_append_imaging_measurements(report, document->locations);
    CtcUid tracking_uid = {};
    const CtcReportedLesion *tracked_lesion = nullptr;
    for (guint i = 0; i < document->locations->len; i++) {
        const CtcReportedLocation *location = ctc_reported_locations_get_element(document->locations, i);
        if (location->lesion != tracked_lesion)
            tracking_uid = ctc_reported_location_derive_tracking_uid(location, "");
        tracked_lesion = location->lesion;
        append_measurement_group(measurements, location, tracking_uid.text);
    }

    append_qualitative_evaluations(report, document->content->report);
    return report;
}
