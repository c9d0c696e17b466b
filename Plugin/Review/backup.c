#include "Plugin/Review/backup.h"

#include "Engine/Review/review_json.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Orthanc/context.h"
#include "Plugin/Orthanc/image_tags.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/backup_store.h"
#include "Plugin/Store/review_store.h"
#include "Plugin/Store/snapshot.h"

/* Serializes backups, so that an older review cannot replace a newer one. */
static pthread_mutex_t backup_mutex = PTHREAD_MUTEX_INITIALIZER;

/* The study's Orthanc ID already covers its PatientID. */
static char *hash_demographics(const CtcOrthancStudy *study)
{
    g_autofree char *text =
        g_strjoin("\\", study->patient_name, study->patient_sex, study->patient_birth_date, nullptr);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

/* Returns the Unix time of the latest event of @review, or 0 if it has none. */
static int64_t find_change_time(const CtcReview *review)
{
    int64_t latest = 0;
    for (guint i = 0; i < review->audit_trail->len; i++) {
        const CtcAuditEvent *event = review->audit_trail->pdata[i];
        g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(event->time, nullptr);
        latest = MAX(latest, time != nullptr ? g_date_time_to_unix(time) : 0);
    }
    return latest;
}

static bool write_backup(const CtcOrthancStudy *study, GError **error)
{
    CTC_LOCK(&backup_mutex);
    g_autofree char *revision = nullptr;
    g_autoptr(GBytes) stored = ctc_item_read_bytes(CTC_STUDY_ITEM(study->id, CTC_ITEM_REVIEW), &revision, error);
    if (stored == nullptr)
        return false;
    g_autofree char *demographics = hash_demographics(study);
    g_autofree char *version_text = g_strconcat(demographics, revision, nullptr);
    g_autofree char *version = g_compute_checksum_for_string(G_CHECKSUM_SHA256, version_text, -1);
    if (ctc_backup_store_has_version(study->id, version))
        return true;
    /* A review that cannot be decoded must not replace its backup. */
    g_autofree char *decoded_revision = nullptr;
    g_autoptr(CtcReview) review = ctc_review_store_read(study->id, &decoded_revision, error);
    if (review == nullptr || decoded_revision == nullptr)
        return review != nullptr;
    g_autoptr(json_t) json = json_pack("{ss so}", "Demographics", demographics, "Review", ctc_review_to_json(review));
    g_autofree char *record = json_dumps(json, JSON_COMPACT);
    return ctc_backup_store_write(study, record, version, find_change_time(review), error);
}

/* Returns whether an observation of @review was made in the pixels of a series of @result. */
static bool has_observed_pixels(const CtcReview *review, const CtcStudyResult *result)
{
    for (guint i = 0; i < review->lesions->len; i++) {
        const CtcLesion *lesion = review->lesions->pdata[i];
        for (guint j = 0; j < lesion->observations->len; j++) {
            const CtcObservation *observation = lesion->observations->pdata[j];
            const CtcSeriesResult *series = ctc_study_result_find_series(result, observation->series_uid);
            if (series != nullptr && series->pixel_checksum != nullptr &&
                g_strcmp0(series->pixel_checksum, observation->pixel_checksum) == 0)
                return true;
        }
    }
    return false;
}

static bool apply_backup(CtcReview **review, void *data, GError **)
{
    if ((*review)->serial == 0 && ctc_ownership_is_empty(&(*review)->ownership)) {
        ctc_review_free(*review);
        *review = ctc_review_copy(data);
    }
    return true;
}

/* A StudyInstanceUID may be reused in error, so under other patient data the pixels must match as well. */
static bool restore_backup(const CtcOrthancStudy *study, GError **error)
{
    bool is_own = false;
    g_autofree char *record = ctc_backup_store_read(study, &is_own);
    if (record == nullptr)
        return true;
    g_autoptr(json_t) json = json_loads(record, 0, nullptr);
    g_autoptr(CtcReview) review = ctc_review_from_json(json_object_get(json, "Review"), nullptr);
    if (review == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL,
                                  "The backup of the study's review was stored by a later version.");
    g_autofree char *demographics = hash_demographics(study);
    if (!is_own || !ctc_json_member_equals(json, "Demographics", demographics)) {
        g_autoptr(CtcStudySnapshot) snapshot = ctc_study_snapshot_read(study->id, error);
        if (snapshot == nullptr || !has_observed_pixels(review, snapshot->result))
            return snapshot != nullptr;
    }
    return ctc_review_store_update(study->id, apply_backup, review, error);
}

static bool has_stored_review(const char *study_id)
{
    return !ctc_item_is_absent(CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW));
}

bool ctc_restore_absent_review(const char *study_id, GError **error)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, error);
    return study != nullptr && (has_stored_review(study_id) || restore_backup(study, error));
}

void ctc_back_up_review(const char *study_id, const GPtrArray *all_series)
{
    g_autoptr(CtcOrthancStudy) study = !ctc_get_settings()->is_read_only && has_stored_review(study_id)
                                           ? ctc_orthanc_read_study(study_id, nullptr)
                                           : nullptr;
    if (study == nullptr)
        return;
    /* Images that are sent again have the name that overwrote the indexed one. */
    ctc_orthanc_study_update_from_images(study, all_series);
    g_autoptr(GError) cause = nullptr;
    if (!write_backup(study, &cause))
        ctc_log_warning("Could not back up the review of study %s: %s", study_id, cause->message);
}
