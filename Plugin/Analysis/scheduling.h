/* The entry points that make work for a study known to the workers. */
#pragma once

#include "Plugin/Store/analysis_state.h"

/** Reports that the stored state of @study_id may have changed, and queues the study unless it is settled. */
void ctc_handle_state_change(const char *study_id);

/** Records in the state of @study_id that it needs an analysis, and queues it. The other parameters are those of
 * ctc_analysis_state_request_analysis(). */
[[nodiscard]] bool ctc_schedule_analysis(const char *study_id, CtcCause cause, bool with_report, GError **error);

/**
 * Schedules an analysis of @study_id if the centerline corrections of its review differ from those of its stored
 * result. It emits no event, so that the handler of CTC_STUDY_EVENT_STATE_CHANGED can call it.
 */
void ctc_schedule_analysis_if_corrected(const char *study_id);
