/* The threads that deliver reports. Each destination has its own, so that one outage delays no other destination. */
#pragma once

/** Starts the threads, unless Orthanc is read-only. Call it after ctc_lease_load_node_name(). */
void ctc_senders_start_threads(void);

/** Makes each thread check the outbox of @study_id. It makes no request to Orthanc. */
void ctc_senders_add_study(const char *study_id);

/** Forgets the studies to check. Call it after the threads have exited. */
void ctc_senders_clear(void);
