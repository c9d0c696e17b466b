/* Suspends the work on a study while the archive or the scratch disk is full, and resumes it afterwards. */
#pragma once

#include "Plugin/Analysis/lease.h"
#include "Plugin/Store/study_inputs.h"

/**
 * Releases @lease, and records that the archive refused files of @size_bytes in total because of @cause. The step is
 * repeated only when they fit.
 */
void ctc_pause_release_lease(CtcLease *lease, int64_t size_bytes, const GError *cause);

/** Fails with CTC_HTTP_INSUFFICIENT_STORAGE while the archive cannot store what the next step of @state writes. */
[[nodiscard]] bool ctc_pause_check_archive(const CtcAnalysisState *state, GError **error);

/**
 * Marks the study of @inputs, which has failed because of the scratch disk, as pending again. Fails with
 * CTC_HTTP_INSUFFICIENT_STORAGE while that disk cannot hold the study.
 */
[[nodiscard]] bool ctc_pause_recover_study(const CtcStudyInputs *inputs, GError **error);

/** Returns why this node stores no results now, as text for the worklist, or nullptr. The caller frees it. */
[[nodiscard]] char *ctc_pause_format_reason(void);
