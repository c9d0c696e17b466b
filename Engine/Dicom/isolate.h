/* Uses child processes to run code that may crash, hang or exhaust memory, as GDCM does on damaged files. */
#pragma once

#include "Engine/Base/error.h"

G_BEGIN_DECLS

typedef struct {
    /* Runs in a child, on a copy of `context`, and appends the output of `item` to `result`. It must not start threads.
     */
    void (*process_item)(int item, void *context, GByteArray *result);
    /* Runs in the parent, on several threads, once per item. `result` is nullptr if the child died on `item`. */
    void (*receive_result)(int item, void *context, GByteArray *result);
    void *context;
} CtcIsolatedJob;

/**
 * Runs @job on items 0 to @item_count - 1, with one child process per OpenMP thread. Returns false with @error only
 * if a child cannot be started.
 */
[[nodiscard]] bool ctc_run_isolated_job(const CtcIsolatedJob *job, int item_count, GError **error);

G_END_DECLS
