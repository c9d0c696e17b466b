/* Orthanc's labels on a study, which Orthanc Explorer 2 shows and filters by. They mirror the study's worklist row. */
#pragma once

#include "Plugin/Worklist/row.h"

/** Adds and removes the plugin's labels to match @row. Other labels are unchanged. A failure is only logged. */
void ctc_update_study_labels(const CtcWorklistRow *row);
