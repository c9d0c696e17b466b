#include "Plugin/Delivery/attempt.h"

#include <math.h>

#include "Plugin/Base/threads.h"
#include "Plugin/Delivery/transports.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/resources.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/outbox_store.h"
#include "Plugin/Store/study_events.h"

constexpr double MS_PER_S = 1000;
/* The delay doubles from the first value to the second. */
constexpr double FIRST_RETRY_DELAY_S = 1;
constexpr double MAX_RETRY_DELAY_S = 300;
constexpr double STORAGE_RETRY_DELAY_S = 10;

typedef struct {
    const char *study_id;
    const CtcDestination *destination;
    const char *node_name;
    bool has_lease;
    int64_t serial; /* of the delivery when the lease was acquired */
    double delay_s; /* the result of ctc_attempt_delivery() */
    const CtcOutgoingReport *report;
    const GError *failure;
} Attempt;

static int64_t get_unix_time_ms(void)
{
    return g_get_real_time() / (int64_t)MS_PER_S;
}

/* A node has one thread for each destination, so a lease under its own name is left from before a restart. */
static double compute_delay(const CtcDelivery *delivery, const char *node_name)
{
    if (!ctc_is_delivery_due(delivery->state))
        return -1;
    double backoff_s = fmin(FIRST_RETRY_DELAY_S * exp2(delivery->attempt_count - 1), MAX_RETRY_DELAY_S);
    int64_t now_ms = get_unix_time_ms();
    /* An attempt in the future means that a clock was set back. */
    double delay_s = delivery->attempt_ms > now_ms ? 0 : backoff_s - (double)(now_ms - delivery->attempt_ms) / MS_PER_S;
    if (!g_str_equal(delivery->lease_node, node_name))
        delay_s = fmax(delay_s, (double)(delivery->lease_expiry_ms - now_ms) / MS_PER_S);
    return CLAMP(delay_s, 0, MAX_RETRY_DELAY_S);
}

static void extend_lease(CtcDelivery *delivery, const Attempt *attempt)
{
    g_strlcpy(delivery->lease_node, attempt->node_name, sizeof delivery->lease_node);
    delivery->lease_expiry_ms =
        get_unix_time_ms() + llround((attempt->destination->timeout_s + ctc_get_settings()->lease_s) * MS_PER_S);
}

static bool acquire_lease(CtcDelivery *delivery, void *data)
{
    Attempt *attempt = data;
    attempt->delay_s = compute_delay(delivery, attempt->node_name);
    attempt->serial = delivery->serial;
    attempt->has_lease = attempt->delay_s == 0;
    extend_lease(delivery, attempt);
    return attempt->has_lease;
}

static bool extend_own_lease(CtcDelivery *delivery, void *data)
{
    Attempt *attempt = data;
    attempt->has_lease = g_str_equal(delivery->lease_node, attempt->node_name);
    extend_lease(delivery, attempt);
    return attempt->has_lease;
}

static bool renew_lease(void *data, GError **error)
{
    Attempt *attempt = data;
    return ctc_outbox_update_delivery(attempt->study_id, attempt->destination->name, extend_own_lease, attempt,
                                      error) &&
           (attempt->has_lease || ctc_set_http_error(error, CTC_HTTP_CONFLICT, "Another node has taken over."));
}

static void set_outcome(CtcDelivery *delivery, const Attempt *attempt)
{
    const GError *failure = attempt->failure;
    bool is_rejected = attempt->report != nullptr && ctc_error_has_status(failure, CTC_HTTP_UNPROCESSABLE);
    delivery->state = failure == nullptr ? CTC_DELIVERY_DELIVERED
                      : is_rejected      ? CTC_DELIVERY_REJECTED
                                         : CTC_DELIVERY_RETRYING;
    delivery->attempt_count++;
    delivery->attempt_ms = get_unix_time_ms();
    g_strlcpy(delivery->error_message, failure != nullptr ? failure->message : "", sizeof delivery->error_message);
    /* The report that was sent is the latest one, which may not have been queued yet. */
    if (failure == nullptr)
        g_strlcpy(delivery->version, attempt->report->version, sizeof delivery->version);
}

/* A report that was queued during the attempt stays pending. */
static bool release_lease(CtcDelivery *delivery, void *data)
{
    Attempt *attempt = data;
    bool has_lease = g_str_equal(delivery->lease_node, attempt->node_name);
    if (has_lease) {
        delivery->lease_node[0] = '\0';
        delivery->lease_expiry_ms = 0;
        if (delivery->serial == attempt->serial && (attempt->failure == nullptr || !ctc_is_shutting_down()))
            set_outcome(delivery, attempt);
    }
    attempt->delay_s = compute_delay(delivery, attempt->node_name);
    return has_lease;
}

static bool send_and_record(Attempt *attempt, GError **error)
{
    const CtcDestination *destination = attempt->destination;
    g_autoptr(GError) failure = nullptr;
    g_autoptr(CtcOutgoingReport) report = ctc_outgoing_report_load(
        attempt->study_id, destination->includes_pdf && destination->protocol != CTC_PROTOCOL_DICOM, &failure);
    if (report == nullptr || !ctc_send_report(report, destination, renew_lease, attempt, &failure))
        ctc_log_warning("The report of study %s has not reached the destination \"%s\"; its outbox has the cause",
                        attempt->study_id, destination->name);
    Attempt outcome = *attempt;
    outcome.report = report;
    outcome.failure = failure;
    if (!ctc_outbox_update_delivery(attempt->study_id, destination->name, release_lease, &outcome, error))
        return false;
    attempt->delay_s = outcome.delay_s;
    ctc_study_emit_event(attempt->study_id, CTC_STUDY_EVENT_STATE_CHANGED);
    return true;
}

double ctc_attempt_delivery(const char *study_id, const CtcDestination *destination)
{
    g_autoptr(json_t) node = ctc_property_read_json(CTC_PROPERTY_NODE);
    Attempt attempt = {
        .study_id = study_id, .destination = destination, .node_name = ctc_json_get_string(node, "Name")};
    g_autoptr(GError) error = nullptr;
    if (ctc_outbox_update_delivery(study_id, destination->name, acquire_lease, &attempt, &error) &&
        (!attempt.has_lease || send_and_record(&attempt, &error)))
        return attempt.delay_s;
    if (ctc_orthanc_is_study_absent(study_id))
        return -1;
    ctc_log_warning("The outbox of study %s cannot be updated: %s", study_id, error->message);
    return STORAGE_RETRY_DELAY_S;
}
