/* Notifications from Analysis and Review that a study has changed. plugin.c registers the one callback and forwards
 * each event, so that neither layer depends on the other or on Worklist. */
#pragma once

#include <stdint.h>

typedef enum : uint8_t {
    /* The study's stored analysis state or review may have changed. The callback calls Orthanc and may block. */
    CTC_STUDY_EVENT_STATE_CHANGED,
    /* The study's images differ from those of its stored result. The callback only queues the study, so this event may
     * be emitted from anywhere, including while the worklist refreshes a row. */
    CTC_STUDY_EVENT_RESULT_STALE,
} CtcStudyEvent;

typedef void CtcStudyEventFunc(const char *study_id, CtcStudyEvent event);

/** Registers @callback. Call it once, before any other thread runs. */
void ctc_study_events_set_callback(CtcStudyEventFunc *callback);

/** Calls the registered callback with @study_id and @event on the calling thread. */
void ctc_study_emit_event(const char *study_id, CtcStudyEvent event);
