/* The images that a study's result depends on: the instances of its CT series. */
#pragma once

#include "Plugin/Orthanc/resources.h"

typedef struct {
    char *study_id;
    GPtrArray *all_series; /* of CtcOrthancSeries, sorted by SeriesNumber */
    GPtrArray *ct_series;  /* borrows the CT series from all_series */
    /* A hash that is cheap to compute. It changes with the images, unless one is overwritten within a second. */
    char *stamp;

    /* Set by ctc_study_inputs_list_instances(). */
    GPtrArray *instances; /* for each of ct_series, a GPtrArray of CtcOrthancInstance, sorted by z */
    char *fingerprint;    /* a hash that changes exactly when a file is added, deleted or overwritten */
} CtcStudyInputs;

/** Reads the series of @study_id. The caller owns the result. Fails with CTC_HTTP_NOT_FOUND if there is no such study.
 */
[[nodiscard]] CtcStudyInputs *ctc_study_inputs_read(const char *study_id, GError **error);
void ctc_study_inputs_free(CtcStudyInputs *inputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcStudyInputs, ctc_study_inputs_free)

/** Sets the instances and the fingerprint of @inputs, with one request for each CT series. Call it at most once. */
[[nodiscard]] bool ctc_study_inputs_list_instances(CtcStudyInputs *inputs, GError **error);

/** Fails with CTC_HTTP_CONFLICT if the study's current fingerprint differs from that of @inputs. */
[[nodiscard]] bool ctc_study_inputs_check_current(const CtcStudyInputs *inputs, GError **error);

/** Returns the series with the SeriesInstanceUID @series_uid, or nullptr. @inputs owns it. */
const CtcOrthancSeries *ctc_study_inputs_find_series(const CtcStudyInputs *inputs, const char *series_uid);
