/* A study's outbox: for each destination, how far the latest signed report has been delivered. */
#pragma once

#include "Engine/Messages/report_message.h"
#include "Plugin/Orthanc/storage.h"

G_BEGIN_DECLS

constexpr char CTC_ITEM_OUTBOX[] = "metadata/4310";

/** In the order of increasing need for attention. */
typedef enum : uint8_t {
    CTC_DELIVERY_NONE, /* not stored: the report was never queued */
    CTC_DELIVERY_DELIVERED,
    CTC_DELIVERY_PENDING,
    CTC_DELIVERY_RETRYING,
    CTC_DELIVERY_REJECTED,   /* the receiver refused the content; only a user or a correction queues it again */
    CTC_DELIVERY_UNREADABLE, /* not stored: the outbox cannot be read */
} CtcDeliveryState;

extern const CtcNameTable CTC_DELIVERY_STATE_NAMES;

/** Plain data. Times are in milliseconds since the Unix epoch. */
typedef struct {
    CtcDeliveryState state;
    char version[CTC_REPORT_VERSION_SIZE]; /* of the report */
    int64_t serial;                        /* increases each time that a report is queued */
    int attempt_count;                     /* the completed attempts since then */
    int64_t attempt_ms;                    /* the end of the last of them, or 0 */
    char error_message[2048];              /* of that attempt, or "" */
    /* The node that is sending, or "". It outlasts a new version, so a correction cannot overtake its original. */
    char lease_node[64];
    int64_t lease_expiry_ms;
} CtcDelivery;

/** Returns whether @state is one in which the report has yet to be sent. */
static inline bool ctc_is_delivery_due(CtcDeliveryState state)
{
    return state == CTC_DELIVERY_PENDING || state == CTC_DELIVERY_RETRYING;
}

/** Reads the delivery of @study_id to @destination_name into @delivery, which is all zero if there is none. */
[[nodiscard]] bool ctc_outbox_read_delivery(const char *study_id, const char *destination_name, CtcDelivery *delivery,
                                            GError **error);

/** Modifies @delivery, and returns whether to store it. It is called again after each write conflict. */
typedef bool CtcDeliveryUpdateFunc(CtcDelivery *delivery, void *data);

/** Calls @update with @data on the delivery of @study_id to @destination_name, and stores the result atomically. */
[[nodiscard]] bool ctc_outbox_update_delivery(const char *study_id, const char *destination_name,
                                              CtcDeliveryUpdateFunc *update, void *data, GError **error);

/**
 * Queues the report @version of @study_id for @destination_name, in place of any earlier one. Unless @sends_again, it
 * changes nothing if that version has been queued before.
 */
[[nodiscard]] bool ctc_outbox_queue_report(const char *study_id, const char *destination_name, const char *version,
                                           bool sends_again, GError **error);

/** Returns the greatest state of @study_id among the configured destinations. */
CtcDeliveryState ctc_outbox_summarize_deliveries(const char *study_id);

G_END_DECLS
