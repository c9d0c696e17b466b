/* A client of HL7's Minimal Lower Layer Protocol. */
#pragma once

#include "Plugin/Base/error.h"

/**
 * Sends @message to @port of @host over a new connection, and returns the content of the first block that comes back.
 * The caller frees it. Fails with CTC_HTTP_UNAVAILABLE, naming the cause, also after @timeout_s and at shutdown.
 */
[[nodiscard]] char *ctc_mllp_exchange_message(const char *host, int port, GBytes *message, int timeout_s,
                                              GError **error);
