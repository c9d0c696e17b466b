/* Sends a report to a destination, once, by the destination's protocol. */
#pragma once

#include "Plugin/Delivery/outgoing_report.h"
#include "Plugin/Orthanc/destinations.h"

#define CTC_HL7_MIME_TYPE "application/hl7-v2+er7; charset=utf-8"
#define CTC_FHIR_MIME_TYPE "application/fhir+json"

/** Extends the sender's lease by the time of one more exchange. Fails if the lease has been lost. */
typedef bool CtcLeaseRenewalFunc(void *data, GError **error);

/**
 * Sends @report to @destination, and calls @renew_lease with @data before each exchange. Succeeds once the receiver has
 * confirmed it. Fails with CTC_HTTP_UNPROCESSABLE if the receiver refuses the content; any other failure may be
 * temporary. The error's message may quote the receiver, and so must not be logged.
 */
[[nodiscard]] bool ctc_send_report(const CtcOutgoingReport *report, const CtcDestination *destination,
                                   CtcLeaseRenewalFunc *renew_lease, void *data, GError **error);
