#include "Engine/Review/report_document_json.h"

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/review_json.h"
#include "Engine/Review/signed_report_json.h"

constexpr int FORMAT_VERSION = 1;

json_t *ctc_report_document_to_json(const CtcReportDocument *document)
{
    json_t *study = json_object();
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++)
        json_object_set_new(study, ctc_name_table_get_name(&CTC_STUDY_ATTRIBUTE_KEYWORDS, i),
                            ctc_json_encode_string(document->attributes[i]));
    json_t *json = json_pack("{si so}", "FormatVersion", FORMAT_VERSION, "Study", study);
    json_object_update_new(json, ctc_signed_report_to_json(document->report));
    if (document->review != nullptr)
        json_object_set_new(json, "Review", ctc_review_to_json(document->review));
    return json;
}

static void check_uid(const CtcJsonReader *reader, const char *name)
{
    if (!ctc_is_dicom_uid(ctc_json_read_string(reader, name)))
        ctc_json_reader_reject_member(reader, name, "a DICOM UID");
}

/* A predecessor without a SOPInstanceUID has no SR to refer to. */
static void check_predecessor_uids(const CtcJsonReader *reader)
{
    if (!ctc_json_reader_has_value(reader, "Replaces"))
        return;
    CtcJsonReader replaced = ctc_json_read_object(reader, "Replaces");
    if (*ctc_json_read_optional_string(&replaced, "SOPInstanceUID", "") == '\0')
        return;
    check_uid(&replaced, "SOPInstanceUID");
    check_uid(&replaced, "SeriesInstanceUID");
}

CtcReportDocument *ctc_report_document_from_json(const json_t *json, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "report", &first_error);
    ctc_json_check_format_version(&reader, FORMAT_VERSION);
    g_autoptr(CtcReportDocument) document = ctc_report_document_new(ctc_signed_report_read_json(&reader), nullptr);
    CtcJsonReader study = ctc_json_read_object(&reader, "Study");
    for (int i = 0; i < CTC_STUDY_ATTRIBUTE_COUNT; i++) {
        const char *keyword = ctc_name_table_get_name(&CTC_STUDY_ATTRIBUTE_KEYWORDS, i);
        const char *value = i == CTC_ATTRIBUTE_STUDY_INSTANCE_UID ? ctc_json_read_nonempty_string(&study, keyword)
                                                                  : ctc_json_read_optional_string(&study, keyword, "");
        g_free(document->attributes[i]);
        document->attributes[i] = g_strdup(value);
    }
    /* The plugin's documents, which have a Review, repeat the UIDs that the archive has accepted. */
    if (!ctc_json_reader_has_value(&reader, "Review")) {
        check_uid(&study, "StudyInstanceUID");
        check_predecessor_uids(&reader);
    } else {
        CtcJsonReader review = ctc_json_read_object(&reader, "Review");
        document->review = ctc_review_read_json(&review);
    }
    return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&document) : nullptr;
}

CtcReportDocument *ctc_report_document_read_file(const char *path, GError **error)
{
    json_error_t parse_error;
    g_autoptr(json_t) json = json_load_file(path, 0, &parse_error);
    CtcReportDocument *document = json != nullptr ? ctc_report_document_from_json(json, error) : nullptr;
    /* Jansson's message for a syntax error quotes the text, which may contain a patient's name. */
    if (json == nullptr)
        g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED,
                            parse_error.line < 0 ? parse_error.text : "it is not JSON");
    if (document == nullptr)
        g_prefix_error(error, "cannot read %s as a report: ", path);
    return document;
}
