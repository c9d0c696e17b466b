#include "Plugin/Store/study_events.h"

static CtcStudyEventFunc *event_callback;

void ctc_study_events_set_callback(CtcStudyEventFunc *callback)
{
    event_callback = callback;
}

void ctc_study_emit_event(const char *study_id, CtcStudyEvent event)
{
    event_callback(study_id, event);
}
