#include "Plugin/Review/move_jobs.h"

#include "Plugin/Base/clock.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/storage.h"
#include "Plugin/Review/study_set.h"

/* An array of job IDs. */
constexpr char ITEM_MOVE_JOBS[] = "metadata/4303";
/* A job of another node, or one that was lost in a kill, has ended if the study has received nothing for this long. */
constexpr double UNKNOWN_JOB_TIMEOUT_S = 60;

static CtcStudySet unfinished_studies = CTC_STUDY_SET_INITIALIZER;

/* @study may be nullptr, which matches any target. A split names its target only by UID until its first step ends. */
static bool is_merge_or_split_into(const json_t *job, const CtcOrthancStudy *study)
{
    const json_t *content = json_object_get(job, "Content");
    return (ctc_json_member_equals(job, "Type", "MergeStudy") || ctc_json_member_equals(job, "Type", "SplitStudy")) &&
           (study == nullptr || ctc_json_member_equals(content, "TargetStudy", study->id) ||
            ctc_json_member_equals(content, "TargetStudyUID", study->uid));
}

/* A modification names its target only after its first step, and a bulk modification names none. */
static bool may_store_in_study(const json_t *job, const CtcOrthancStudy *study)
{
    if (!ctc_json_member_equals(job, "Type", "ResourceModification"))
        return is_merge_or_split_into(job, study);
    const json_t *content = json_object_get(job, "Content");
    if (ctc_json_member_equals(content, "Type", "Study"))
        return ctc_json_member_equals(content, "ID", study->id);
    return !ctc_json_member_equals(content, "Type", "Patient") ||
           ctc_json_member_equals(content, "ID", study->parent_patient_id);
}

static bool has_running_merge_or_split(const CtcOrthancStudy *study)
{
    g_autoptr(json_t) jobs = ctc_orthanc_get_json(nullptr, "/jobs?expand");
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i);
        if (ctc_json_member_equals(job, "State", "Running") && is_merge_or_split_into(job, study))
            return true;
    }
    return false;
}

bool ctc_is_any_merge_or_split_running(void)
{
    return has_running_merge_or_split(nullptr);
}

bool ctc_is_merge_or_split_target(const char *study_id)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, nullptr);
    return study != nullptr && has_running_merge_or_split(study);
}

static bool contains_value(const json_t *array, const json_t *value)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_equal(json_array_get(array, i), value))
            return true;
    return false;
}

static bool add_running_jobs(const json_t *stored, json_t **replacement, void *study, GError **error)
{
    g_autoptr(json_t) jobs = ctc_orthanc_get_json(error, "/jobs?expand");
    g_autoptr(json_t) job_ids = json_is_array(stored) ? json_deep_copy(stored) : json_array();
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        const json_t *job = json_array_get(jobs, i);
        json_t *id = json_object_get(job, "ID");
        if (ctc_json_member_equals(job, "State", "Running") && may_store_in_study(job, study) &&
            !contains_value(job_ids, id))
            json_array_append(job_ids, id);
    }
    if (json_array_size(job_ids) > json_array_size(stored))
        *replacement = g_steal_pointer(&job_ids);
    return jobs != nullptr;
}

bool ctc_record_move_jobs(const char *study_id, GError **error)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, error);
    if (study == nullptr ||
        !ctc_item_update_json(CTC_STUDY_ITEM(study_id, ITEM_MOVE_JOBS), add_running_jobs, study, error))
        return false;
    ctc_study_set_add_id(&unfinished_studies, study_id);
    return true;
}

static bool has_recent_instance(const char *study_id)
{
    g_autoptr(GPtrArray) all_series = ctc_orthanc_list_series(study_id, nullptr);
    for (guint i = 0; all_series != nullptr && i < all_series->len; i++) {
        g_autofree char *text =
            g_strconcat(((const CtcOrthancSeries *)all_series->pdata[i])->last_update, "Z", nullptr);
        g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, nullptr);
        if (time != nullptr && ctc_get_unix_time() < (double)g_date_time_to_unix(time) + UNKNOWN_JOB_TIMEOUT_S)
            return true;
    }
    return all_series == nullptr;
}

static bool is_job_unfinished(const char *job_id, const char *study_id)
{
    g_autoptr(json_t) job = ctc_orthanc_get_json(nullptr, "/jobs/%s", job_id);
    if (job == nullptr)
        return has_recent_instance(study_id);
    if (ctc_json_member_equals(job, "State", "Success") || ctc_json_member_equals(job, "State", "Failure"))
        return false;
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, nullptr);
    return study == nullptr || may_store_in_study(job, study);
}

bool ctc_has_unfinished_move(const char *study_id)
{
    CtcItem item = CTC_STUDY_ITEM(study_id, ITEM_MOVE_JOBS);
    g_autofree char *revision = nullptr;
    g_autoptr(GError) error = nullptr;
    g_autoptr(json_t) job_ids = ctc_item_read_json(item, &revision, &error);
    bool is_unfinished = job_ids == nullptr && !ctc_error_has_status(error, CTC_HTTP_NOT_FOUND);
    for (size_t i = 0; i < json_array_size(job_ids) && !is_unfinished; i++) {
        const char *job_id = json_string_value(json_array_get(job_ids, i));
        is_unfinished = job_id != nullptr && is_job_unfinished(job_id, study_id);
    }
    if (is_unfinished) {
        ctc_study_set_add_id(&unfinished_studies, study_id);
    } else if (json_array_size(job_ids) > 0) {
        g_autoptr(json_t) empty_array = json_array();
        ctc_item_write_json(item, empty_array, revision, nullptr);
    }
    return is_unfinished;
}

void ctc_poll_unfinished_moves(void)
{
    g_auto(GStrv) study_ids = ctc_study_set_take_ids(&unfinished_studies);
    for (char **study_id = study_ids; *study_id != nullptr; study_id++)
        ctc_has_unfinished_move(*study_id);
}

void ctc_clear_unfinished_moves(void)
{
    g_strfreev(ctc_study_set_take_ids(&unfinished_studies));
}
