/* The signed studies whose stored objects must be reconciled, and the thread that does so. */
#pragma once

/** Queues @study_id, unless it is queued or Orthanc is read-only. It makes no request to Orthanc. */
void ctc_report_queue_add_study(const char *study_id);

/** Reconciles the queued studies, and retries failures, until the shutdown. It is a CtcThreadFunc. */
void ctc_report_queue_run_worker(void);

/** Empties the queue. */
void ctc_report_queue_clear(void);
