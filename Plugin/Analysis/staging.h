/* Prepares the input of `ctc-cad analyze`, unless `ctc-cad probe` shows that the study needs no analysis. */
#pragma once

#include "Engine/Model/study_result.h"
#include "Plugin/Process/child.h"
#include "Plugin/Store/study_inputs.h"

/* At most one member is set. */
typedef struct {
    CtcStudyResult *skipped_result;
    CtcScratch *scratch; /* holds all instances */
} CtcStagedStudy;

void ctc_staged_study_clear(CtcStagedStudy *staged);

/**
 * Sets one member of @staged for the study of @inputs, or does nothing if one is set. It calls @monitor with
 * @monitor_data regularly, and fails if that does.
 */
[[nodiscard]] bool ctc_stage_study(const CtcStudyInputs *inputs, CtcChildMonitorFunc *monitor, void *monitor_data,
                                   CtcStagedStudy *staged, GError **error);
