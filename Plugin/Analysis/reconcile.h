/* The workers. Each takes a study from the queue, compares its stored state with its current images, and performs the
 * next step that is required. Reconciliation is idempotent, and does not depend on having seen any event. */
#pragma once

/** Runs one worker until shutdown. */
void ctc_run_worker(void);

/**
 * Runs a worker that takes only the studies of a backfill, until shutdown. It adds no engine slot, so one worker stores
 * a result and stages the next study while the others analyze.
 */
void ctc_run_backfill_worker(void);
