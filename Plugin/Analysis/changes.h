/* Polls Orthanc's /changes, which all nodes share and which survives a restart. A new CT instance marks its study as
 * pending, and a metadata change, also by another node, is reported as a study event. */
#pragma once

/** Each may be called only while no other thread runs. */
void ctc_changes_init(void);
void ctc_changes_clear(void);

/** Loads the position in /changes. On the first start it is the newest change, which skips the existing archive. */
void ctc_changes_load_cursor(void);

/** Calls ctc_changes_process_new() periodically until shutdown. */
void ctc_changes_run_poller(void);

/**
 * Records that the series @series_id has received an instance. For Orthanc's change callback. Polling alone can notice
 * an instance late, because transactions commit out of order on PostgreSQL.
 */
void ctc_changes_record_arrival(const char *series_id);

/** Processes all changes after the cursor, so that the caller sees the effects of what was stored before the call. */
void ctc_changes_process_new(void);
