#include "Engine/Review/audit_trail_json.h"

#include "Engine/Review/detachment.h"
#include "Engine/Review/json_values.h"

static const char *const KIND_NAME_LIST[] = {
    [CTC_AUDIT_EDIT] = "Edit",
    [CTC_AUDIT_SUBMISSION] = "Submission",
    [CTC_AUDIT_SIGNATURE_REQUEST] = "SignatureRequest",
    [CTC_AUDIT_SIGNATURE] = "Signature",
};
static const CtcNameTable KIND_NAMES = CTC_NAME_TABLE(KIND_NAME_LIST);

static json_t *encode_uids(const GPtrArray *uids)
{
    json_t *json = json_array();
    for (guint i = 0; i < uids->len; i++)
        json_array_append_new(json, ctc_json_encode_string(uids->pdata[i]));
    return json;
}

static json_t *encode_shown_members(const CtcAuditEvent *event, const char *details)
{
    return json_pack("{ss ss ss? ss ss?}", "Id", event->id, "Time", event->time, "Login", event->login, "Action",
                     event->action, "Details", details);
}

json_t *ctc_audit_trail_to_json(const GPtrArray *trail)
{
    json_t *json = json_array();
    for (guint i = 0; i < trail->len; i++) {
        const CtcAuditEvent *event = trail->pdata[i];
        json_t *element = encode_shown_members(event, event->details);
        json_object_update_new(element, json_pack("{ss so so ss* ss* ss*}", "Kind", KIND_NAME_LIST[event->kind],
                                                  "Series", encode_uids(event->series_uids), "Lesions",
                                                  encode_uids(event->lesion_uids), "Reference", event->reference,
                                                  "Signer", event->signer, "AmendmentReason", event->amendment_reason));
        json_array_append_new(json, element);
    }
    return json;
}

/* Returns a new array that borrows the strings of the member @key. */
static GPtrArray *read_uids(const CtcJsonReader *reader, const char *key)
{
    GPtrArray *uids = g_ptr_array_new();
    CtcJsonReader array = ctc_json_read_array(reader, key);
    for (size_t i = 0; i < ctc_json_reader_get_length(&array); i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        g_ptr_array_add(uids, (char *)ctc_json_read_string(&element, nullptr));
    }
    return uids;
}

static void read_event(GPtrArray *trail, const CtcJsonReader *reader)
{
    g_autoptr(GPtrArray) series_uids = read_uids(reader, "Series"), lesion_uids = read_uids(reader, "Lesions");
    CtcAuditEvent event = {
        .id = (char *)ctc_json_read_nonempty_string(reader, "Id"),
        .kind = ctc_json_read_enum(reader, "Kind", &KIND_NAMES),
        .action = (char *)ctc_json_read_nonempty_string(reader, "Action"),
        .time = (char *)ctc_json_read_time(reader, "Time"),
        .login = (char *)ctc_json_read_nullable_string(reader, "Login"),
        .details = (char *)ctc_json_read_string(reader, "Details"),
        .series_uids = series_uids,
        .lesion_uids = lesion_uids,
        .reference = (char *)ctc_json_read_optional_string(reader, "Reference", nullptr),
        .amendment_reason = (char *)ctc_json_read_optional_string(reader, "AmendmentReason", nullptr),
    };
    if (event.kind == CTC_AUDIT_SUBMISSION)
        event.signer = (char *)ctc_json_read_nonempty_string(reader, "Signer");
    ctc_audit_trail_append_copy(trail, &event);
}

void ctc_audit_trail_read_json(GPtrArray *trail, const CtcJsonReader *array)
{
    for (size_t i = 0; i < ctc_json_reader_get_length(array); i++) {
        CtcJsonReader element = ctc_json_read_element(array, i);
        read_event(trail, &element);
    }
}

static int compare_times(const void *first, const void *second)
{
    g_autoptr(GDateTime) a = g_date_time_new_from_iso8601((*(CtcAuditEvent *const *)first)->time, nullptr);
    g_autoptr(GDateTime) b = g_date_time_new_from_iso8601((*(CtcAuditEvent *const *)second)->time, nullptr);
    return g_date_time_compare(a, b);
}

json_t *ctc_review_audit_view_to_json(const CtcReview *review)
{
    /* Combined reviews have their events one trail after the other. The sort is stable. */
    g_autoptr(GPtrArray) events = g_ptr_array_new();
    g_ptr_array_extend(events, review->audit_trail, nullptr, nullptr);
    g_ptr_array_sort(events, compare_times);
    json_t *json = json_array();
    for (guint i = 0; i < events->len; i++) {
        const CtcAuditEvent *event = events->pdata[i];
        bool is_withheld = ctc_event_concerns_departed_series(event, &review->ownership);
        if (event->kind != CTC_AUDIT_SIGNATURE_REQUEST)
            json_array_append_new(json, encode_shown_members(event, is_withheld ? nullptr : event->details));
    }
    return json;
}
