/* Analyzes the studies that the archive held before the plugin was installed. The node that received the request visits
 * them in the order of their IDs, stores its position in a global property, and marks a few at a time as pending. Any
 * node may then analyze those. */
#pragma once

#include "Plugin/Http/router.h"
#include "Plugin/Store/backfill_state.h"

extern const CtcRoute CTC_BACKFILL_ROUTES[];

/** Advances the backfill, whenever one is running, until shutdown. */
void ctc_backfill_run_scheduler(void);

/** Makes the scheduler take its next step, or notice the shutdown, at once. */
void ctc_backfill_wake_scheduler(void);

/** Reads the state of this node's backfill, which is Paused while it waits for storage. The caller owns the result. */
[[nodiscard]] CtcBackfillState *ctc_backfill_read_state(GError **error);
