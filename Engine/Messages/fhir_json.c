#include "Engine/Messages/fhir_json.h"

#include <string.h>

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/report_text.h"

#define IDENTIFIER_TYPES "http://terminology.hl7.org/CodeSystem/v2-0203"

/* FHIR allows no empty string, so such a member is omitted by packing this with "s*". */
static const char *get_nonempty(const char *text)
{
    return *text != '\0' ? text : nullptr;
}

static json_t *encode_concept(const char *system, const char *code, const char *display)
{
    return json_pack("{s[{ss ss ss}]}", "coding", "system", system, "code", code, "display", display);
}

/* A logical reference, because the receiver's id of the patient is unknown. */
static json_t *encode_subject(char *const *attributes)
{
    g_autofree char *name = ctc_format_person_name(attributes[CTC_ATTRIBUTE_PATIENT_NAME]);
    const char *patient_id = attributes[CTC_ATTRIBUTE_PATIENT_ID];
    const char *issuer = attributes[CTC_ATTRIBUTE_ISSUER_OF_PATIENT_ID];
    json_t *subject = json_pack("{ss ss*}", "type", "Patient", "display", get_nonempty(name));
    if (*patient_id != '\0')
        json_object_set_new(
            subject, "identifier",
            json_pack("{so ss so*}", "type", encode_concept(IDENTIFIER_TYPES, "MR", "Medical record number"), "value",
                      patient_id, "assigner", *issuer != '\0' ? json_pack("{ss}", "display", issuer) : nullptr));
    return subject;
}

static void set_study_members(json_t *json, char *const *attributes)
{
    const char *accession_number = attributes[CTC_ATTRIBUTE_ACCESSION_NUMBER];
    if (*accession_number != '\0')
        json_object_set_new(json, "basedOn",
                            json_pack("[{ss s{so ss}}]", "type", "ServiceRequest", "identifier", "type",
                                      encode_concept(IDENTIFIER_TYPES, "ACSN", "Accession ID"), "value",
                                      accession_number));
    json_object_set_new(json, "subject", encode_subject(attributes));
    /* A time would need an offset from UTC, which the study does not have. */
    g_autofree char *date = ctc_format_dicom_date(attributes[CTC_ATTRIBUTE_STUDY_DATE]);
    if (ctc_is_dicom_date(attributes[CTC_ATTRIBUTE_STUDY_DATE]))
        json_object_set_new(json, "effectiveDateTime", json_string(date));
    json_object_set_new(json, "imagingStudy",
                        json_pack("[{ss s{ss ss+}}]", "type", "ImagingStudy", "identifier", "system", "urn:dicom:uid",
                                  "value", "urn:oid:", attributes[CTC_ATTRIBUTE_STUDY_INSTANCE_UID]));
    if (*attributes[CTC_ATTRIBUTE_INSTITUTION_NAME] != '\0')
        json_object_set_new(
            json, "performer",
            json_pack("[{ss ss}]", "type", "Organization", "display", attributes[CTC_ATTRIBUTE_INSTITUTION_NAME]));
}

/* @login may be nullptr. */
static json_t *encode_practitioner(const char *name, const char *login)
{
    return json_pack("{ss ss so*}", "type", "Practitioner", "display", name, "identifier",
                     login != nullptr ? json_pack("{ss}", "value", login) : nullptr);
}

static json_t *encode_interpreters(const CtcReportDocument *document)
{
    const CtcSignature *signature =
        document->review != nullptr ? ctc_review_get_latest_signature(document->review) : nullptr;
    json_t *json = json_pack(
        "[o]", encode_practitioner(document->report->signer, signature != nullptr ? signature->login : nullptr));
    if (signature != nullptr && signature->drafter != nullptr)
        json_array_append_new(json, encode_practitioner(signature->drafter, signature->drafter_login));
    return json;
}

static void append_section(GString *text, const CtcSignedReport *report, const char *key)
{
    const CtcReportSection *section = ctc_report_sections_find_key(report->sections, key);
    if (section != nullptr)
        g_string_append_printf(text, "\n\n%s\n%s", section->title, section->text);
}

/* Reports of version 0.1.0 have no Impression, and their Assessment omits the extracolonic category. */
static json_t *encode_conclusion(const CtcSignedReport *report)
{
    const CtcReportSection *impression = ctc_report_sections_find_key(report->sections, "Impression");
    const CtcReportSection *summary =
        impression != nullptr ? impression : ctc_report_sections_find_key(report->sections, "Assessment");
    GString *text = g_string_new(summary != nullptr ? summary->text : ctc_category_get_name(report->category));
    append_section(text, report, "Recommendation");
    if (impression == nullptr)
        append_section(text, report, "Extracolonic findings");
    g_autofree char *conclusion = g_string_free(text, false);
    return json_string(conclusion);
}

static json_t *encode_attachment(const char *content_type, const void *data, size_t size)
{
    g_autofree char *encoded = g_base64_encode(data, size);
    return json_pack("{ss ss ss}", "contentType", content_type, "title", ctc_translate(CTC_REPORT_TITLE), "data",
                     encoded);
}

json_t *ctc_encode_fhir_report(const CtcReportMessage *message)
{
    const CtcSignedReport *report = message->document->report;
    json_t *json =
        json_pack("{ss ss s[{ss ss+}] ss s[o] so}", "resourceType", "DiagnosticReport", "id", message->report_id,
                  "identifier", "system", "urn:ietf:rfc:3986", "value", "urn:uuid:", message->report_id, "status",
                  message->is_correction ? "corrected" : "final", "category",
                  encode_concept("http://terminology.hl7.org/CodeSystem/v2-0074", "RAD", "Radiology"), "code",
                  encode_concept("http://loinc.org", CTC_PROCEDURE_CODE, CTC_PROCEDURE_MEANING));
    set_study_members(json, message->document->attributes);
    json_object_set_new(json, "issued", json_string(report->time));
    json_object_set_new(json, "resultsInterpreter", encode_interpreters(message->document));
    json_object_set_new(json, "conclusion", encode_conclusion(report));
    CtcCategoryCode code = ctc_category_get_dicom_code(report->category);
    json_t *category = encode_concept("http://dicom.nema.org/resources/ontology/DCM", code.value, code.meaning);
    json_object_set_new(category, "text", json_string(ctc_category_get_name(report->category)));
    json_object_set_new(json, "conclusionCode", json_pack("[o]", category));
    json_t *forms = json_array();
    if (message->pdf != nullptr)
        json_array_append_new(forms, encode_attachment("application/pdf", g_bytes_get_data(message->pdf, nullptr),
                                                       g_bytes_get_size(message->pdf)));
    g_autofree char *text = ctc_format_report_text(report->sections);
    json_array_append_new(forms, encode_attachment("text/plain;charset=utf-8", text, strlen(text)));
    json_object_set_new(json, "presentedForm", forms);
    return json;
}
