#include "Plugin/Analysis/publish.h"

#include "Plugin/Analysis/lease.h"
#include "Plugin/Analysis/pause.h"
#include "Plugin/Analysis/plain_metadata.h"
#include "Plugin/Base/owned_string.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/capacity.h"
#include "Plugin/Orthanc/derived_objects.h"
#include "Plugin/Orthanc/image_tags.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Store/bundle.h"

/* Returns the instance IDs of the unreviewed objects that the study contains. */
static GPtrArray *find_published_objects(const char *study_id, GError **error)
{
    g_autoptr(GPtrArray) all_series = ctc_orthanc_list_series(study_id, error);
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    bool is_listed = all_series != nullptr && ctc_derived_objects_find(all_series, CTC_SERIES_CAD_SR, ids, error) &&
                     ctc_derived_objects_find(all_series, CTC_SERIES_MARK_MEASUREMENTS, ids, error) &&
                     ctc_derived_objects_find(all_series, CTC_SERIES_MARK_KEY_IMAGES, ids, error);
    return is_listed ? g_steal_pointer(&ids) : nullptr;
}

/* Returns whether the file was appended. If the bundle has no such file, error is not set. */
static bool append_bundle_file(GPtrArray *files, const char *study_id, const char *name, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    GBytes *file = ctc_bundle_read_file(study_id, name, nullptr, &cause);
    if (file != nullptr)
        g_ptr_array_add(files, file);
    else if (!ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND))
        ctc_set_http_error(error, CTC_HTTP_INTERNAL, "%s", cause->message);
    return file != nullptr;
}

/* Returns, as GBytes, the DICOM files of the stored result that the settings require in the study. */
static GPtrArray *read_files_to_publish(const char *study_id, const CtcAnalysisState *state, GError **error)
{
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    if (state->is_report_suppressed)
        return g_steal_pointer(&files);
    g_autoptr(GError) cause = nullptr;
    if (ctc_get_settings()->store_reports)
        append_bundle_file(files, study_id, CTC_BUNDLE_REPORT, &cause);
    bool has_more = cause == nullptr && ctc_get_settings()->store_unreviewed_marks;
    for (int index = 0; has_more; index++) {
        g_autofree char *name = ctc_format_viewer_object_name(index);
        has_more = append_bundle_file(files, study_id, name, &cause);
    }
    if (cause == nullptr)
        return g_steal_pointer(&files);
    ctc_forward_error(error, &cause);
    return nullptr;
}

static bool check_report_due(CtcAnalysisState *state, void *fingerprint, GError **error)
{
    return (state->is_report_due && !state->is_pending && g_strcmp0(state->fingerprint, fingerprint) == 0) ||
           ctc_set_http_error(error, CTC_HTTP_CONFLICT, "The study's state has changed");
}

static bool set_reported_digest(CtcAnalysisState *state, void *digest, GError **)
{
    ctc_replace_string(&state->reported_digest, digest);
    return true;
}

static bool request_report_check(CtcAnalysisState *state, void *, GError **)
{
    if (state->summary != nullptr)
        state->is_report_due = state->was_report_requested = true;
    return true;
}

static bool mark_settled(CtcAnalysisState *state, void *, GError **)
{
    state->is_report_due = false;
    state->was_report_requested = false;
    state->have_images_changed = false;
    state->refused_bytes = 0;
    state->run_count = 0;
    state->was_early_run_wasted = false;
    return true;
}

static bool store_files(const CtcStudyInputs *inputs, CtcLease *lease, const GPtrArray *files, GError **error)
{
    g_autoptr(GPtrArray) stored_ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GError) cause = nullptr;
    for (guint i = 0; i < files->len && cause == nullptr; i++) {
        json_auto_t *response = ctc_orthanc_post_bytes("/instances", files->pdata[i], &cause);
        const char *id = ctc_json_get_string(response, "ID");
        if (*id != '\0')
            g_ptr_array_add(stored_ids, g_strdup(id));
    }
    /* If the study has just been deleted, storing has recreated it with only these objects. */
    if (cause != nullptr || !ctc_study_inputs_check_current(inputs, error)) {
        ctc_derived_objects_delete(stored_ids, nullptr);
        if (ctc_error_has_status(cause, CTC_HTTP_INSUFFICIENT_STORAGE))
            return ctc_forward_error(error, &cause);
        return cause != nullptr &&
               ctc_set_http_error(error, CTC_HTTP_INTERNAL, "Could not store the SR: %s", cause->message);
    }
    g_autofree char *digest = g_strdup(lease->state->digest);
    if (ctc_lease_renew(lease, set_reported_digest, digest, error))
        return true;
    /* The lease has expired, so another node may also have stored an SR. The next pass removes the duplicate. */
    [[maybe_unused]] g_autoptr(CtcAnalysisState) state =
        ctc_analysis_state_update(inputs->study_id, request_report_check, nullptr, nullptr);
    return false;
}

/* The old objects are deleted first, so that the study never has two of one kind, but only if all files fit. */
static bool replace_objects(const CtcStudyInputs *inputs, CtcLease *lease, const GPtrArray *old_ids,
                            const GPtrArray *files, GError **error)
{
    int64_t size_bytes = 0;
    for (guint i = 0; i < files->len; i++)
        size_bytes += (int64_t)g_bytes_get_size(files->pdata[i]);
    g_autoptr(GError) cause = nullptr;
    if ((files->len == 0 || ctc_capacity_check(size_bytes, &cause)) &&
        ctc_lease_renew(lease, set_reported_digest, nullptr, &cause) && ctc_derived_objects_delete(old_ids, &cause) &&
        (files->len == 0 || store_files(inputs, lease, files, &cause)))
        return true;
    if (ctc_error_has_status(cause, CTC_HTTP_INSUFFICIENT_STORAGE))
        ctc_pause_release_lease(lease, size_bytes, cause);
    return ctc_forward_error(error, &cause);
}

static bool replace_published_objects(const CtcStudyInputs *inputs, CtcLease *lease, GError **error)
{
    const CtcAnalysisState *state = lease->state;
    g_autoptr(GPtrArray) files = read_files_to_publish(inputs->study_id, state, error);
    if (files == nullptr)
        return false;
    if (files->len == 0 && !state->have_images_changed)
        return true;
    g_autoptr(GPtrArray) published_ids = find_published_objects(inputs->study_id, error);
    if (published_ids == nullptr)
        return false;
    bool is_reported = g_strcmp0(state->reported_digest, state->digest) == 0;
    /* The digest does not cover the patient's data, which overwritten instances may have corrected. */
    if (is_reported && files->len > 0 && published_ids->len > 0 &&
        !ctc_orthanc_compare_study_tags(published_ids->pdata[0], files->pdata[0], &is_reported, error))
        return false;
    if (is_reported && (published_ids->len == files->len || !state->was_report_requested))
        return true;
    return replace_objects(inputs, lease, published_ids, files, error);
}

bool ctc_publish_result(const CtcStudyInputs *inputs, GError **error)
{
    g_auto(CtcLease) lease = {};
    return ctc_lease_acquire(&lease, inputs->study_id, check_report_due, inputs->fingerprint, error) &&
           replace_published_objects(inputs, &lease, error) && ctc_write_plain_metadata(inputs, error) &&
           ctc_lease_release(&lease, mark_settled, nullptr, error);
}
