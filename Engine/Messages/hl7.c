#include "Engine/Messages/hl7.h"

#include <string.h>

#include "Engine/Base/dicom_format.h"
#include "Engine/Review/report_text.h"

#define TIME_FORMAT "%Y%m%d%H%M%S%z"
#define REPORT_CODE "18748-4^Diagnostic Imaging Report^LN"

constexpr long MAX_DESCRIPTION_LENGTH = 300;

typedef struct {
    GString *text;
    int field_number; /* of the field that is being written */
    int observation_count;
    const char *status;
} Writer;

static void start_segment(Writer *writer, const char *name)
{
    g_string_append_printf(writer->text, "\r%s", name);
    writer->field_number = 0;
}

/* Starts the field @number, which must follow the current one, with @encoded. Returns the text, to continue it. */
static GString *start_field(Writer *writer, int number, const char *encoded)
{
    for (; writer->field_number < number; writer->field_number++)
        g_string_append_c(writer->text, '|');
    return g_string_append(writer->text, encoded);
}

/* Escapes the delimiters as in section 2.7. A control character, which could end a segment or an MLLP block, becomes a
 * space. */
static GString *append_escaped(GString *text, const char *value)
{
    static const char DELIMITERS[] = "|^~\\&", ESCAPE_CODES[] = "FSRET";
    for (const char *character = value; *character != '\0'; character++) {
        const char *delimiter = strchr(DELIMITERS, *character);
        if (delimiter != nullptr)
            g_string_append_printf(text, "\\%c\\", ESCAPE_CODES[delimiter - DELIMITERS]);
        else
            g_string_append_c(text, g_ascii_iscntrl(*character) ? ' ' : *character);
    }
    return text;
}

/* Appends the parts of @value between occurrences of @separator, with @delimiter between them. */
static void append_parts(GString *text, const char *value, const char *separator, const char *delimiter)
{
    g_auto(GStrv) parts = g_strsplit(value != nullptr ? value : "", separator, -1);
    for (guint i = 0; parts[i] != nullptr; i++)
        append_escaped(g_string_append(text, i > 0 ? delimiter : ""), parts[i]);
}

/* Appends the DICOM component @group as an XPN, in which the suffix precedes the prefix. */
static void append_name_group(GString *text, const char *group)
{
    static const guint DICOM_INDICES[] = {0, 1, 2, 4, 3};
    g_auto(GStrv) components = g_strsplit(group, "^", G_N_ELEMENTS(DICOM_INDICES));
    size_t length = text->len;
    for (size_t i = 0; i < G_N_ELEMENTS(DICOM_INDICES); i++) {
        g_string_append(text, i > 0 ? "^" : "");
        if (DICOM_INDICES[i] < g_strv_length(components) && *components[DICOM_INDICES[i]] != '\0')
            length = append_escaped(text, components[DICOM_INDICES[i]])->len;
    }
    g_string_truncate(text, length);
}

/* Appends a repetition for each component group of @dicom_name that is not empty, starting with @prefix. */
static void append_person_name(GString *text, const char *dicom_name, const char *prefix)
{
    g_auto(GStrv) groups = g_strsplit(dicom_name, "=", -1);
    const char *delimiter = "";
    for (guint i = 0; groups[i] != nullptr; i++)
        if (groups[i][strspn(groups[i], "^")] != '\0') {
            append_name_group(g_string_append(g_string_append(text, delimiter), prefix), groups[i]);
            delimiter = "~";
        }
}

static void write_header(Writer *writer, const CtcReportMessage *message, const CtcHl7Routing *routing, GDateTime *time)
{
    g_autofree char *time_text = g_date_time_format(time, TIME_FORMAT);
    g_string_append(writer->text, "MSH|^~\\&");
    writer->field_number = 2;
    start_field(writer, 3, "ORTHANC_CTC");
    append_parts(start_field(writer, 4, ""), routing->sending_facility, "^", "^");
    append_parts(start_field(writer, 5, ""), routing->receiving_application, "^", "^");
    append_parts(start_field(writer, 6, ""), routing->receiving_facility, "^", "^");
    start_field(writer, 7, time_text);
    start_field(writer, 9, "ORU^R01^ORU_R01");
    start_field(writer, 10, message->version);
    start_field(writer, 11, "P");
    start_field(writer, 12, "2.5.1");
    start_field(writer, 18, "UNICODE UTF-8");
}

static void write_patient(Writer *writer, char *const *attributes)
{
    const char *birth_date = attributes[CTC_ATTRIBUTE_PATIENT_BIRTH_DATE];
    start_segment(writer, "PID");
    start_field(writer, 1, "1");
    append_escaped(start_field(writer, 3, ""), attributes[CTC_ATTRIBUTE_PATIENT_ID]);
    if (*attributes[CTC_ATTRIBUTE_ISSUER_OF_PATIENT_ID] != '\0')
        append_escaped(g_string_append(writer->text, "^^^"), attributes[CTC_ATTRIBUTE_ISSUER_OF_PATIENT_ID]);
    append_person_name(start_field(writer, 5, ""), attributes[CTC_ATTRIBUTE_PATIENT_NAME], "");
    start_field(writer, 7, ctc_is_dicom_date(birth_date) ? birth_date : "");
    append_escaped(start_field(writer, 8, ""), attributes[CTC_ATTRIBUTE_PATIENT_SEX]);
    start_segment(writer, "PV1");
    start_field(writer, 1, "1");
    start_field(writer, 2, "U");
}

static void append_study_time(GString *text, char *const *attributes)
{
    const char *date = attributes[CTC_ATTRIBUTE_STUDY_DATE], *time = attributes[CTC_ATTRIBUTE_STUDY_TIME];
    size_t digit_count = MIN(strspn(time, "0123456789"), strlen("HHMMSS"));
    if (ctc_is_dicom_date(date))
        g_string_append_printf(text, "%s%.*s", date, (int)(digit_count / 2 * 2), time);
}

/* Appends the CNN that starts an NDL. @login may be nullptr. */
static void append_interpreter(GString *text, const char *name, const char *login)
{
    append_escaped(g_string_append_c(append_escaped(text, login != nullptr ? login : ""), '&'), name);
}

static void write_request(Writer *writer, const CtcReportDocument *document)
{
    char *const *attributes = document->attributes;
    const CtcSignature *signature =
        document->review != nullptr ? ctc_review_get_latest_signature(document->review) : nullptr;
    g_autoptr(GDateTime) signing_time = g_date_time_new_from_iso8601(document->report->time, nullptr);
    g_autofree char *signing_time_text = g_date_time_format(signing_time, TIME_FORMAT);
    start_segment(writer, "OBR");
    start_field(writer, 1, "1");
    append_escaped(start_field(writer, 3, ""), attributes[CTC_ATTRIBUTE_ACCESSION_NUMBER]);
    start_field(writer, 4, CTC_PROCEDURE_CODE "^" CTC_PROCEDURE_MEANING "^LN");
    append_study_time(start_field(writer, 7, ""), attributes);
    append_person_name(start_field(writer, 16, ""), attributes[CTC_ATTRIBUTE_REFERRING_PHYSICIAN_NAME], "^");
    append_escaped(start_field(writer, 18, ""), attributes[CTC_ATTRIBUTE_ACCESSION_NUMBER]);
    start_field(writer, 22, signing_time_text);
    start_field(writer, 24, "RAD");
    start_field(writer, 25, writer->status);
    append_interpreter(start_field(writer, 32, ""), document->report->signer,
                       signature != nullptr ? signature->login : nullptr);
    if (signature != nullptr && signature->drafter != nullptr)
        append_interpreter(start_field(writer, 33, ""), signature->drafter, signature->drafter_login);
}

/* Writes an OBX segment whose @code, @sub_id and @value are already encoded. */
static void write_observation(Writer *writer, const char *type, const char *code, const char *sub_id, const char *value)
{
    start_segment(writer, "OBX");
    g_string_append_printf(start_field(writer, 1, ""), "%d", ++writer->observation_count);
    start_field(writer, 2, type);
    start_field(writer, 3, code);
    start_field(writer, 4, sub_id);
    start_field(writer, 5, value);
    start_field(writer, 11, writer->status);
}

static void write_observations(Writer *writer, const CtcReportMessage *message)
{
    const CtcSignedReport *report = message->document->report;
    g_autoptr(GString) value = g_string_new(nullptr);
    append_escaped(value, message->document->attributes[CTC_ATTRIBUTE_STUDY_INSTANCE_UID]);
    write_observation(writer, "ST", "113014^Study^DCM", "1", value->str);
    write_observation(writer, "ST", "112222^Colon Overall Assessment^DCM", "1",
                      ctc_category_get_name(report->category));
    g_autofree char *text = ctc_format_report_text(report->sections);
    append_parts(g_string_truncate(value, 0), g_strchomp(text), "\n", "~");
    write_observation(writer, "TX", REPORT_CODE, "1", value->str);
    if (message->pdf == nullptr)
        return;
    g_autofree char *data = g_base64_encode(g_bytes_get_data(message->pdf, nullptr), g_bytes_get_size(message->pdf));
    g_string_append(g_string_assign(value, "^Application^PDF^Base64^"), data);
    write_observation(writer, "ED", REPORT_CODE, "2", value->str);
}

GBytes *ctc_encode_hl7_result(const CtcReportMessage *message, const CtcHl7Routing *routing, GDateTime *time)
{
    Writer writer = {.text = g_string_new(nullptr), .status = message->is_correction ? "C" : "F"};
    write_header(&writer, message, routing, time);
    write_patient(&writer, message->document->attributes);
    write_request(&writer, message->document);
    write_observations(&writer, message);
    return g_string_free_to_bytes(g_string_append_c(writer.text, '\r'));
}

/* Returns a copy of the field @number of the first of @segments with @name, or of "". */
static char *find_field(char *const *segments, const char *name, guint number)
{
    for (guint i = 0; segments[i] != nullptr; i++) {
        if (!g_str_has_prefix(segments[i], name))
            continue;
        const char separator[] = {segments[i][strlen(name)], '\0'};
        g_auto(GStrv) fields = g_strsplit_set(segments[i], separator, -1);
        return g_strdup(number < g_strv_length(fields) ? fields[number] : "");
    }
    return g_strdup("");
}

/* Version 2.5 moved the explanation from MSA-3 to the ERR segment. */
static char *describe_acknowledgment(char *const *segments, const char *code)
{
    static const struct {
        const char *segment;
        guint number;
    } FIELDS[] = {{"MSA", 3}, {"ERR", 8}, {"ERR", 3}, {"ERR", 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++) {
        g_autofree char *field = find_field(segments, FIELDS[i].segment, FIELDS[i].number);
        if (*field == '\0')
            continue;
        g_autofree char *shortened = g_utf8_substring(field, 0, MIN(g_utf8_strlen(field, -1), MAX_DESCRIPTION_LENGTH));
        return g_strdup_printf("The receiver answered %s: %s", code, shortened);
    }
    return g_strdup_printf("The receiver answered %s.", code);
}

CtcAcknowledgment ctc_parse_hl7_acknowledgment(const char *response, const char *control_id, char **description)
{
    static const char *const CODES[] = {"AA", "AE", "AR", "CA", "CE", "CR"};
    g_autofree char *text = g_utf8_make_valid(response, -1);
    g_auto(GStrv) segments = g_strsplit_set(text, "\r\n", -1);
    g_autofree char *code = find_field(segments, "MSA", 1), *acknowledged_id = find_field(segments, "MSA", 2);
    int index = ctc_name_table_find_value(&(CtcNameTable)CTC_NAME_TABLE(CODES), code);
    CtcAcknowledgment acknowledgment = index >= 0 ? index % CTC_ACKNOWLEDGMENT_INVALID : CTC_ACKNOWLEDGMENT_INVALID;
    /* A receiver that could not parse the message does not know its control ID. */
    bool is_for_message = g_str_equal(acknowledged_id, control_id) ||
                          (*acknowledged_id == '\0' && acknowledgment != CTC_ACKNOWLEDGMENT_ACCEPTED);
    if (index >= 0 && is_for_message) {
        *description = describe_acknowledgment(segments, code);
        return acknowledgment;
    }
    *description = g_strdup("The response is not an acknowledgment of the message.");
    return CTC_ACKNOWLEDGMENT_INVALID;
}
