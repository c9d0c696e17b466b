/* Orthanc's studies, series and instances as structs. A string member is "" if Orthanc has no value for it. Every
 * function fails with CTC_HTTP_NOT_FOUND if the resource does not exist. */
#pragma once

#include "Plugin/Base/error.h"

G_BEGIN_DECLS

typedef struct {
    char *id;
    char *parent_patient_id; /* an Orthanc ID */
    char *patient_name, *patient_id, *patient_birth_date, *patient_sex;
    char *uid, *date, *time, *description, *accession_number;
    GStrv labels; /* nullptr before Orthanc 1.12 */
} CtcOrthancStudy;

typedef struct {
    char *id;
    char *study_id;
    char *uid, *modality, *manufacturer, *description;
    char *number;       /* the text of SeriesNumber */
    char *last_update;  /* UTC, as YYYYMMDDTHHMMSS */
    GStrv instance_ids; /* never nullptr */
} CtcOrthancSeries;

typedef struct {
    char *id;
    char *file_uuid;   /* changes when the instance is overwritten */
    int64_t file_size; /* without Orthanc's own compression */
    char *position;    /* the text of ImagePositionPatient; "" for a multi-frame image */
} CtcOrthancInstance;

void ctc_orthanc_instance_free(CtcOrthancInstance *instance);

/** Reads the study @study_id. The caller owns the result. */
[[nodiscard]] CtcOrthancStudy *ctc_orthanc_read_study(const char *study_id, GError **error);
void ctc_orthanc_study_free(CtcOrthancStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcOrthancStudy, ctc_orthanc_study_free)

/** Returns the CtcOrthancStudy of each study of the Orthanc patient of @study. The caller owns the array. */
[[nodiscard]] GPtrArray *ctc_orthanc_list_patient_studies(const CtcOrthancStudy *study, GError **error);

/** Returns the IDs of all studies, in no defined order. The caller owns the result. */
[[nodiscard]] GStrv ctc_orthanc_list_study_ids(GError **error);

/** Returns the IDs of all studies by increasing LastUpdate, with one request for each. The caller owns the result. */
[[nodiscard]] GStrv ctc_orthanc_list_study_ids_by_age(GError **error);

/** Returns true only if Orthanc reports that the study @study_id does not exist, and false if the request fails. */
bool ctc_orthanc_is_study_absent(const char *study_id);

/** Reads the series @series_id. The caller owns the result. */
[[nodiscard]] CtcOrthancSeries *ctc_orthanc_read_series(const char *series_id, GError **error);

/** Reads the series that contains the instance @instance_id. The caller owns the result. */
[[nodiscard]] CtcOrthancSeries *ctc_orthanc_read_parent_series(const char *instance_id, GError **error);
void ctc_orthanc_series_free(CtcOrthancSeries *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcOrthancSeries, ctc_orthanc_series_free)

/** Returns the CtcOrthancSeries of each series of @study_id, in Orthanc's order. The caller owns the array. */
[[nodiscard]] GPtrArray *ctc_orthanc_list_series(const char *study_id, GError **error);

/** Returns whether the modality of @series is CT, ignoring case. */
bool ctc_orthanc_series_is_ct(const CtcOrthancSeries *series);

/** Returns the CtcOrthancInstance of each instance of @series_id, in Orthanc's order. The caller owns the array. */
[[nodiscard]] GPtrArray *ctc_orthanc_list_instances(const char *series_id, GError **error);

G_END_DECLS
