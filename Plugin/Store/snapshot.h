/* A study's result together with its current images and analysis state. */
#pragma once

#include "Plugin/Store/analysis_state.h"
#include "Plugin/Store/study_inputs.h"

typedef struct {
    CtcStudyInputs *inputs; /* without instances; maps a series result's UID to its Orthanc series */
    /* The stored result, followed by a Skipped series result for each image series that the engine did not receive.
     * While an analysis is pending, each CT series is instead Queued or Running, and has no candidates. */
    CtcStudyResult *result;
    /* The stored state, marked as pending if is_stale. */
    CtcAnalysisState *state;
    CtcStatus status; /* of state */
    /* The images differ from those of the stored result, and no worker has noticed yet. The caller should emit
     * CTC_STUDY_EVENT_RESULT_STALE. */
    bool is_stale;
} CtcStudySnapshot;

/**
 * Reads the snapshot of @study_id, without side effects. The caller owns the result.
 * Fails with CTC_HTTP_NOT_FOUND only if Orthanc has no such study.
 */
[[nodiscard]] CtcStudySnapshot *ctc_study_snapshot_read(const char *study_id, GError **error);
void ctc_study_snapshot_free(CtcStudySnapshot *snapshot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcStudySnapshot, ctc_study_snapshot_free)

/** Encodes @snapshot as the body of GET /ctc/studies/{id}, without "Study". The caller owns the result. */
[[nodiscard]] json_t *ctc_study_snapshot_to_json(const CtcStudySnapshot *snapshot);

/** Returns the number, from 1, of the series @series_index of @result among the scans that have its series UID. */
int ctc_get_scan_number(const CtcStudyResult *result, int series_index);

/** Returns how many scans of @result have the series UID of the series @series_index. */
int ctc_count_scans(const CtcStudyResult *result, int series_index);
