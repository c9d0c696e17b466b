#include "Plugin/Delivery/routes.h"

#include "Engine/Messages/fhir_json.h"
#include "Engine/Review/change_log_json.h"
#include "Plugin/Delivery/transports.h"
#include "Plugin/Orthanc/report_settings.h"
#include "Plugin/Store/outbox_store.h"
#include "Plugin/Store/review_store.h"
#include "Plugin/Store/study_events.h"

static bool handle_get_hl7(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcOutgoingReport) report = ctc_outgoing_report_load(request->groups[0], true, error);
    if (report == nullptr)
        return false;
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autoptr(GBytes) message = ctc_encode_hl7_result(&report->message, &(CtcHl7Routing){}, now);
    return ctc_response_send_bytes(request, message, CTC_HL7_MIME_TYPE);
}

static bool handle_get_fhir(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcOutgoingReport) report = ctc_outgoing_report_load(request->groups[0], true, error);
    if (report == nullptr)
        return false;
    g_autoptr(json_t) resource = ctc_encode_fhir_report(&report->message);
    g_autoptr(GBytes) body = ctc_json_to_bytes(resource);
    return ctc_response_send_bytes(request, body, CTC_FHIR_MIME_TYPE);
}

static json_t *encode_delivery(const char *destination_name, const CtcDelivery *delivery)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(delivery->attempt_ms / G_TIME_SPAN_MILLISECOND);
    g_autofree char *time_text =
        delivery->attempt_ms > 0 && time != nullptr ? g_date_time_format_iso8601(time) : nullptr;
    return json_pack("{ss ss si ss? so}", "Destination", destination_name, "State",
                     ctc_name_table_get_name(&CTC_DELIVERY_STATE_NAMES, delivery->state), "Attempts",
                     delivery->attempt_count, "LastAttempt", time_text, "Error",
                     ctc_json_encode_string(*delivery->error_message != '\0' ? delivery->error_message : nullptr));
}

static bool handle_get_deliveries(const CtcRequest *request, GError **error)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(request->groups[0], error);
    if (study == nullptr)
        return false;
    g_autoptr(json_t) json = json_array();
    for (int i = 0; i < ctc_count_destinations(); i++) {
        const char *name = ctc_get_destination(i)->name;
        CtcDelivery delivery = {};
        if (!ctc_outbox_read_delivery(study->id, name, &delivery, error))
            return false;
        json_array_append_new(json, encode_delivery(name, &delivery));
    }
    return ctc_response_send_json(request, json);
}

typedef struct {
    const char *login, *destination_name;
    const CtcStudyResult *result;
} DeliveryRequest;

static bool log_delivery_request(CtcReview **review, void *data, GError **)
{
    const DeliveryRequest *request = data;
    g_autofree char *details = g_strdup_printf("Report queued for %s", request->destination_name);
    ctc_audit_event_add_study_series(
        ctc_audit_trail_append_event((*review)->audit_trail, CTC_AUDIT_EDIT, "Send", request->login, details),
        request->result);
    return true;
}

static bool handle_post_delivery(const CtcRequest *request, GError **error)
{
    const char *study_id = request->groups[0];
    g_autoptr(json_t) body = ctc_request_parse_json(request, error);
    if (body == nullptr)
        return false;
    const char *name = ctc_json_get_string(body, "Destination");
    if (ctc_find_destination(name) < 0)
        return ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST, "Destination must be a name from Ctc.Destinations.");
    g_autoptr(CtcOutgoingReport) report = ctc_outgoing_report_load(study_id, false, error);
    if (report == nullptr)
        return false;
    DeliveryRequest logged = {request->login, name, report->study->context.result};
    if (!ctc_review_store_update(study_id, log_delivery_request, &logged, error) ||
        !ctc_outbox_queue_report(study_id, name, report->version, true, error))
        return false;
    ctc_study_emit_event(study_id, CTC_STUDY_EVENT_STATE_CHANGED);
    return handle_get_deliveries(request, error);
}

static bool handle_get_phrases(const CtcRequest *request, GError **)
{
    g_autoptr(json_t) json = json_object();
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++) {
        json_t *array = json_array();
        for (char **phrase = ctc_get_report_settings()->phrases[i]; phrase != nullptr && *phrase != nullptr; phrase++)
            json_array_append_new(array, json_string(*phrase));
        json_object_set_new(json, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i), array);
    }
    return ctc_response_send_json(request, json);
}

#define REVIEW_PATH "/studies/" CTC_ID_PATTERN "/review"

const CtcRoute CTC_DELIVERY_ROUTES[] = {
    CTC_GET(REVIEW_PATH "/report\\.hl7", handle_get_hl7),
    CTC_GET(REVIEW_PATH "/report\\.fhir\\.json", handle_get_fhir),
    CTC_GET(REVIEW_PATH "/deliveries", handle_get_deliveries),
    CTC_POST(REVIEW_PATH "/deliveries", handle_post_delivery),
    CTC_GET("/phrases", handle_get_phrases),
    CTC_ROUTES_END,
};
