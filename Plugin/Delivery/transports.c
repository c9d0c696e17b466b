#include "Plugin/Delivery/transports.h"

#include <string.h>

#include "Engine/Messages/fhir_json.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Delivery/mllp.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Review/report_objects.h"

static bool check_acknowledgment(const char *response, const char *control_id, GError **error)
{
    g_autofree char *description = nullptr;
    CtcAcknowledgment acknowledgment = ctc_parse_hl7_acknowledgment(response, control_id, &description);
    return acknowledgment == CTC_ACKNOWLEDGMENT_ACCEPTED ||
           ctc_set_http_error(
               error, acknowledgment == CTC_ACKNOWLEDGMENT_ERROR ? CTC_HTTP_UNPROCESSABLE : CTC_HTTP_UNAVAILABLE, "%s",
               description);
}

static bool set_request_error(OrthancPluginErrorCode code, uint16_t status, GError **error)
{
    if (status == 0)
        return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "The receiver cannot be reached: %s.",
                                  OrthancPluginGetErrorDescription(ctc_orthanc_get_context(), code));
    /* Other statuses, such as 401 and 404, end when the receiver or the settings are repaired. */
    bool is_content_refused =
        status == CTC_HTTP_BAD_REQUEST || status == CTC_HTTP_TOO_LARGE || status == CTC_HTTP_UNPROCESSABLE;
    return ctc_set_http_error(error, is_content_refused ? CTC_HTTP_UNPROCESSABLE : CTC_HTTP_UNAVAILABLE,
                              "The receiver answered with HTTP status %d.", status);
}

/* Returns the body of a successful response. Orthanc's client applies its settings for proxies and certificates. */
static char *send_http_request(const CtcDestination *destination, OrthancPluginHttpMethod method, const char *url,
                               const char *mime_type, GBytes *body, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new(), values = g_ptr_array_new();
    g_ptr_array_add(names, "Content-Type");
    g_ptr_array_add(values, (char *)mime_type);
    g_ptr_array_extend(names, destination->header_names, nullptr, nullptr);
    g_ptr_array_extend(values, destination->header_values, nullptr, nullptr);
    OrthancPluginContext *context = ctc_orthanc_get_context();
    OrthancPluginMemoryBuffer buffer = {};
    uint16_t status = 0;
    OrthancPluginErrorCode code = OrthancPluginHttpClient(
        context, &buffer, nullptr, &status, method, url, names->len, (const char *const *)names->pdata,
        (const char *const *)values->pdata, g_bytes_get_data(body, nullptr), (uint32_t)g_bytes_get_size(body), nullptr,
        nullptr, destination->timeout_s, nullptr, nullptr, nullptr, false);
    if (code != OrthancPluginErrorCode_Success) {
        set_request_error(code, status, error);
        return nullptr;
    }
    char *response = g_strstrip(g_strndup(buffer.size > 0 ? buffer.data : "", buffer.size));
    OrthancPluginFreeMemoryBuffer(context, &buffer);
    return response;
}

/* A success status alone does not suffice, because a proxy's login page has one too. */
static bool send_hl7(const CtcReportMessage *message, const CtcDestination *destination, GError **error)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autoptr(GBytes) body = ctc_encode_hl7_result(message, &destination->routing, now);
    bool is_mllp = destination->protocol == CTC_PROTOCOL_MLLP;
    g_autofree char *response =
        is_mllp ? ctc_mllp_exchange_message(destination->host, destination->port, body, destination->timeout_s, error)
                : send_http_request(destination, OrthancPluginHttpMethod_Post, destination->url, CTC_HL7_MIME_TYPE,
                                    body, error);
    return response != nullptr &&
           ((!is_mllp && *response == '\0') || check_acknowledgment(response, message->version, error));
}

/* An update is idempotent, and a correction becomes the next version of the same resource. */
static bool send_fhir(const CtcReportMessage *message, const CtcDestination *destination, GError **error)
{
    g_autoptr(json_t) resource = ctc_encode_fhir_report(message);
    g_autoptr(GBytes) body = ctc_json_to_bytes(resource);
    g_autofree char *escaped_id = g_uri_escape_string(message->report_id, nullptr, false);
    g_autofree char *url = g_strconcat(destination->url, "/DiagnosticReport/", escaped_id, nullptr);
    g_autofree char *response =
        send_http_request(destination, OrthancPluginHttpMethod_Put, url, CTC_FHIR_MIME_TYPE, body, error);
    return response != nullptr &&
           (*response == '\0' || strstr(response, "\"resourceType\"") != nullptr ||
            strstr(response, "http://hl7.org/fhir") != nullptr ||
            ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "The response is not a FHIR resource."));
}

/* The route store-straight needs no job, which Orthanc would not finish while it shuts down. */
static bool store_instance(const char *instance_id, const char *modality, GError **error)
{
    g_autoptr(GBytes) file = ctc_orthanc_get_bytes(error, "/instances/%s/file", instance_id);
    if (file == nullptr)
        return false;
    g_autofree char *uri = g_strdup_printf("/modalities/%s/store-straight", modality);
    g_autoptr(GError) cause = nullptr;
    g_autoptr(json_t) response = ctc_orthanc_post_bytes(uri, file, &cause);
    return response != nullptr || ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "%s.", cause->message);
}

/* Every instance is tried, so that a PACS which refuses the key images still receives the others. */
static bool send_dicom(const CtcOutgoingReport *report, const CtcDestination *destination,
                       CtcLeaseRenewalFunc *renew_lease, void *data, GError **error)
{
    g_autoptr(GPtrArray) instance_ids = ctc_list_report_instances(report->study, destination->includes_pdf, error);
    if (instance_ids == nullptr)
        return false;
    g_autoptr(GError) first_error = nullptr;
    for (guint i = 0; i < instance_ids->len; i++) {
        if (ctc_is_shutting_down())
            return ctc_set_http_error(error, CTC_HTTP_UNAVAILABLE, "Orthanc is shutting down.");
        if (!renew_lease(data, error))
            return false;
        /* The SR comes first, and its failure most likely means an outage. */
        if (!store_instance(instance_ids->pdata[i], destination->modality,
                            first_error == nullptr ? &first_error : nullptr) &&
            i == 0)
            break;
    }
    return first_error == nullptr || ctc_forward_error(error, &first_error);
}

bool ctc_send_report(const CtcOutgoingReport *report, const CtcDestination *destination,
                     CtcLeaseRenewalFunc *renew_lease, void *data, GError **error)
{
    if (destination->protocol == CTC_PROTOCOL_DICOM)
        return send_dicom(report, destination, renew_lease, data, error);
    return renew_lease(data, error) &&
           (destination->protocol == CTC_PROTOCOL_FHIR ? send_fhir : send_hl7)(&report->message, destination, error);
}
