#include "Plugin/Store/outbox_store.h"

#include "Engine/Base/json_reader.h"
#include "Plugin/Orthanc/destinations.h"

static const char *const STATE_NAMES[] = {
    [CTC_DELIVERY_NONE] = "NotQueued",    [CTC_DELIVERY_DELIVERED] = "Delivered",
    [CTC_DELIVERY_PENDING] = "Pending",   [CTC_DELIVERY_RETRYING] = "Retrying",
    [CTC_DELIVERY_REJECTED] = "Rejected", [CTC_DELIVERY_UNREADABLE] = "Unreadable",
};

const CtcNameTable CTC_DELIVERY_STATE_NAMES = CTC_NAME_TABLE(STATE_NAMES);

typedef struct {
    const char *destination_name;
    CtcDeliveryUpdateFunc *update;
    void *data;
} OutboxUpdate;

typedef struct {
    const char *version;
    bool sends_again;
} QueueRequest;

static json_t *encode_delivery(const CtcDelivery *delivery)
{
    return json_pack("{ss ss sI si sI so ss sI}", "State", STATE_NAMES[delivery->state], "Version", delivery->version,
                     "Serial", (json_int_t)delivery->serial, "Attempts", delivery->attempt_count, "AttemptMs",
                     (json_int_t)delivery->attempt_ms, "Error", ctc_json_encode_string(delivery->error_message),
                     "LeaseNode", delivery->lease_node, "LeaseExpiryMs", (json_int_t)delivery->lease_expiry_ms);
}

/* @outbox may be nullptr. */
static bool decode_delivery(const json_t *outbox, const char *destination_name, CtcDelivery *delivery, GError **error)
{
    *delivery = (CtcDelivery){};
    const json_t *json = json_object_get(outbox, destination_name);
    if (outbox == nullptr || (json_is_object(outbox) && json == nullptr))
        return true;
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, CTC_ITEM_OUTBOX, &first_error);
    delivery->state = ctc_json_read_enum(&reader, "State", &CTC_DELIVERY_STATE_NAMES);
    ctc_json_read_string_into(&reader, "Version", delivery->version, sizeof delivery->version);
    delivery->serial = ctc_json_read_int64(&reader, "Serial");
    delivery->attempt_count = ctc_json_read_int(&reader, "Attempts");
    delivery->attempt_ms = ctc_json_read_int64(&reader, "AttemptMs");
    g_strlcpy(delivery->error_message, ctc_json_read_string(&reader, "Error"), sizeof delivery->error_message);
    ctc_json_read_string_into(&reader, "LeaseNode", delivery->lease_node, sizeof delivery->lease_node);
    delivery->lease_expiry_ms = ctc_json_read_int64(&reader, "LeaseExpiryMs");
    return ctc_json_reader_finish(&reader, error);
}

bool ctc_outbox_read_delivery(const char *study_id, const char *destination_name, CtcDelivery *delivery, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    g_autoptr(json_t) outbox = ctc_item_read_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_OUTBOX), nullptr, &cause);
    if (outbox == nullptr && !ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND))
        return ctc_forward_error(error, &cause);
    return decode_delivery(outbox, destination_name, delivery, error);
}

static bool update_outbox(const json_t *stored, json_t **replacement, void *data, GError **error)
{
    const OutboxUpdate *request = data;
    CtcDelivery delivery;
    if (!decode_delivery(stored, request->destination_name, &delivery, error))
        return false;
    if (!request->update(&delivery, request->data))
        return true;
    *replacement = stored != nullptr ? json_deep_copy(stored) : json_object();
    json_object_set_new(*replacement, request->destination_name, encode_delivery(&delivery));
    return true;
}

bool ctc_outbox_update_delivery(const char *study_id, const char *destination_name, CtcDeliveryUpdateFunc *update,
                                void *data, GError **error)
{
    return ctc_item_update_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_OUTBOX), update_outbox,
                                &(OutboxUpdate){destination_name, update, data}, error);
}

static bool queue_version(CtcDelivery *delivery, void *data)
{
    const QueueRequest *request = data;
    if (!request->sends_again && g_str_equal(delivery->version, request->version))
        return false;
    g_strlcpy(delivery->version, request->version, sizeof delivery->version);
    delivery->state = CTC_DELIVERY_PENDING;
    delivery->serial++;
    delivery->attempt_count = 0;
    delivery->attempt_ms = 0;
    delivery->error_message[0] = '\0';
    return true;
}

bool ctc_outbox_queue_report(const char *study_id, const char *destination_name, const char *version, bool sends_again,
                             GError **error)
{
    return ctc_outbox_update_delivery(study_id, destination_name, queue_version, &(QueueRequest){version, sends_again},
                                      error);
}

CtcDeliveryState ctc_outbox_summarize_deliveries(const char *study_id)
{
    CtcDeliveryState state = CTC_DELIVERY_NONE;
    for (int i = 0; i < ctc_count_destinations(); i++) {
        CtcDelivery delivery = {};
        if (!ctc_outbox_read_delivery(study_id, ctc_get_destination(i)->name, &delivery, nullptr))
            return CTC_DELIVERY_UNREADABLE;
        state = MAX(state, delivery.state);
    }
    return state;
}
