/* Lets concurrent requests for the same data share one computation, which ends when all their clients have left. */
#pragma once

#include "Plugin/Http/request.h"
#include "Plugin/Process/child.h"

/**
 * Computes the bytes that @data describes. It must call @monitor with @monitor_data regularly, and fail if that fails.
 * The caller owns the result.
 */
typedef GBytes *CtcSharedTaskFunc(const void *data, CtcChildMonitorFunc *monitor, void *monitor_data, GError **error);

/**
 * Calls @compute with @data, or waits for the call with the same @key that is in progress. Returns a reference to its
 * result, or fails with its error. Fails with CTC_HTTP_UNAVAILABLE if the client of @request has disconnected.
 */
[[nodiscard]] GBytes *ctc_shared_task_run(const CtcRequest *request, const char *key, CtcSharedTaskFunc *compute,
                                          const void *data, GError **error);
