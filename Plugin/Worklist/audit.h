/* Loads the worklist after a start, and then searches for results whose images have changed without an event. /changes
 * omits deletions, and the change callback does not name the study of a deleted instance, so every deletion triggers a
 * scan of all studies. */
#pragma once

/** Loads the worklist, and then scans it periodically until shutdown. */
void ctc_audit_run_scanner(void);

/** Requests a scan because a series or an instance was deleted. For Orthanc's change callback. */
void ctc_audit_record_deletion(void);
