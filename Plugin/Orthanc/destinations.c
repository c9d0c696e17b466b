#include "Plugin/Orthanc/destinations.h"

#include <string.h>

#include "Engine/Review/json_members.h"
#include "Engine/Review/json_values.h"
#include "Plugin/Orthanc/setting_reader.h"

constexpr int DEFAULT_TIMEOUT_S = 30;
constexpr int MAX_TIMEOUT_S = 600;

#define ROUTING_MEMBERS "SendingFacility", "ReceivingApplication", "ReceivingFacility"

static const char *const PROTOCOL_NAMES[] = {
    [CTC_PROTOCOL_MLLP] = "Mllp",
    [CTC_PROTOCOL_HL7_HTTP] = "Hl7Http",
    [CTC_PROTOCOL_FHIR] = "Fhir",
    [CTC_PROTOCOL_DICOM] = "Dicom",
};

/* Each row ends with nullptr. */
static const char *const MEMBER_NAMES[][9] = {
    [CTC_PROTOCOL_MLLP] = {"Protocol", "Host", "Port", "IncludePdf", "TimeoutSeconds", ROUTING_MEMBERS},
    [CTC_PROTOCOL_HL7_HTTP] = {"Protocol", "Url", "Headers", "IncludePdf", "TimeoutSeconds", ROUTING_MEMBERS},
    [CTC_PROTOCOL_FHIR] = {"Protocol", "Url", "Headers", "IncludePdf", "TimeoutSeconds"},
    [CTC_PROTOCOL_DICOM] = {"Protocol", "Modality", "IncludePdf"},
};

static CtcDestination destinations[CTC_MAX_DESTINATION_COUNT];
static int destination_count;

static int read_positive_integer(const CtcJsonReader *reader, const char *key, int max)
{
    int value = ctc_json_read_int(reader, key);
    g_autofree char *expected = g_strdup_printf("an integer from 1 to %d", max);
    if (value < 1 || value > max)
        ctc_json_reader_reject_member(reader, key, expected);
    return value;
}

static void read_http_members(CtcDestination *destination, const CtcJsonReader *reader)
{
    char *url = destination->url = g_strdup(ctc_json_read_string(reader, "Url"));
    if (!g_str_has_prefix(url, "http://") && !g_str_has_prefix(url, "https://"))
        ctc_json_reader_reject_member(reader, "Url", "an http or https URL");
    if (destination->protocol == CTC_PROTOCOL_FHIR && g_str_has_suffix(url, "/"))
        url[strlen(url) - 1] = '\0';
    destination->header_names = g_ptr_array_new_with_free_func(g_free);
    destination->header_values = g_ptr_array_new_with_free_func(g_free);
    if (!ctc_json_reader_has_value(reader, "Headers"))
        return;
    CtcJsonReader headers = ctc_json_read_object(reader, "Headers");
    const char *name = nullptr;
    const json_t *member = nullptr;
    json_object_foreach ((json_t *)headers.value, name, member) {
        const char *value = ctc_json_read_string(&headers, name);
        if (strpbrk(name, ": \r\n") != nullptr || strpbrk(value, "\r\n") != nullptr)
            ctc_json_reader_reject_member(&headers, name, "an HTTP header on one line");
        g_ptr_array_add(destination->header_names, g_strdup(name));
        g_ptr_array_add(destination->header_values, g_strdup(value));
    }
}

static void read_destination(CtcDestination *destination, const CtcJsonReader *reader)
{
    CtcProtocol protocol = ctc_json_read_enum(reader, "Protocol", &(CtcNameTable)CTC_NAME_TABLE(PROTOCOL_NAMES));
    destination->protocol = protocol;
    ctc_json_check_member_names(reader, MEMBER_NAMES[protocol], (int)g_strv_length((char **)MEMBER_NAMES[protocol]));
    /* An anonymizer cannot clean a PDF, so a PACS receives one only on request. */
    destination->includes_pdf = ctc_json_reader_has_value(reader, "IncludePdf")
                                    ? ctc_json_read_bool(reader, "IncludePdf")
                                    : protocol != CTC_PROTOCOL_DICOM;
    destination->timeout_s = ctc_json_reader_has_value(reader, "TimeoutSeconds")
                                 ? read_positive_integer(reader, "TimeoutSeconds", MAX_TIMEOUT_S)
                                 : DEFAULT_TIMEOUT_S;
    destination->routing = (CtcHl7Routing){ctc_setting_copy_string(reader, "SendingFacility"),
                                           ctc_setting_copy_string(reader, "ReceivingApplication"),
                                           ctc_setting_copy_string(reader, "ReceivingFacility")};
    if (protocol == CTC_PROTOCOL_MLLP) {
        destination->host = g_strdup(ctc_json_read_nonempty_string(reader, "Host"));
        destination->port = read_positive_integer(reader, "Port", UINT16_MAX);
    } else if (protocol == CTC_PROTOCOL_DICOM) {
        destination->modality = g_strdup(ctc_json_read_nonempty_string(reader, "Modality"));
        if (strpbrk(destination->modality, "/?") != nullptr)
            ctc_json_reader_reject_member(reader, "Modality", "a name from DicomModalities");
    } else {
        read_http_members(destination, reader);
    }
}

void ctc_destinations_parse(const json_t *json)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "Destinations", &first_error);
    if (!json_is_object(json) || json_object_size(json) > CTC_MAX_DESTINATION_COUNT)
        ctc_json_reader_reject_member(&reader, nullptr, "an object with at most 16 members");
    const char *name = nullptr;
    const json_t *member = nullptr;
    json_object_foreach ((json_t *)json, name, member) {
        if (first_error != nullptr)
            break;
        CtcJsonReader destination = ctc_json_read_object(&reader, name);
        destinations[destination_count].name = g_strdup(name);
        read_destination(&destinations[destination_count++], &destination);
    }
    if (!ctc_setting_finish_reading(&reader, "Ctc.Destinations"))
        ctc_destinations_free();
}

void ctc_destinations_free(void)
{
    for (; destination_count > 0; destination_count--) {
        CtcDestination *destination = &destinations[destination_count - 1];
        g_free(destination->name);
        g_free(destination->host);
        g_free(destination->url);
        g_clear_pointer(&destination->header_names, g_ptr_array_unref);
        g_clear_pointer(&destination->header_values, g_ptr_array_unref);
        g_free(destination->modality);
        g_free(destination->routing.sending_facility);
        g_free(destination->routing.receiving_application);
        g_free(destination->routing.receiving_facility);
        *destination = (CtcDestination){};
    }
}

int ctc_count_destinations(void)
{
    return destination_count;
}

const CtcDestination *ctc_get_destination(int index)
{
    return &destinations[index];
}

int ctc_find_destination(const char *name)
{
    for (int i = 0; i < destination_count; i++)
        if (g_str_equal(destinations[i].name, name))
            return i;
    return -1;
}
