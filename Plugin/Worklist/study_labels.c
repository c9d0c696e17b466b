#include "Plugin/Worklist/study_labels.h"

#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/settings.h"

static void set_label(const CtcOrthancStudy *study, const char *label, bool is_required)
{
    bool is_present = g_strv_contains((const char *const *)study->labels, label);
    if (is_required == is_present || !ctc_orthanc_has_labels())
        return;
    g_autofree char *uri = g_strdup_printf("/studies/%s/labels/%s", study->id, label);
    OrthancPluginHttpMethod method = is_required ? OrthancPluginHttpMethod_Put : OrthancPluginHttpMethod_Delete;
    g_autoptr(GError) error = nullptr;
    g_autoptr(GBytes) response = ctc_orthanc_call_api(method, uri, nullptr, nullptr, nullptr, &error);
    if (response == nullptr && !ctc_error_has_status(error, CTC_HTTP_NOT_FOUND))
        ctc_log_warning("Could not change a label: %s", error->message);
}

/* There is deliberately no label for "no marks", because it would be read as "normal". */
void ctc_update_study_labels(const CtcWorklistRow *row)
{
    if (row->study->labels == nullptr || !ctc_get_settings()->label_studies || ctc_get_settings()->is_read_only)
        return;
    bool has_failed = row->summary->status == CTC_STATUS_FAILED;
    bool is_signed = row->review.state == CTC_REVIEW_STATE_SIGNED;
    bool is_readable =
        has_failed || row->summary->status == CTC_STATUS_ANALYZED || row->review.state != CTC_REVIEW_STATE_UNREAD;
    set_label(row->study, "ctc-to-read", is_readable && !is_signed);
    set_label(row->study, "ctc-signed", is_signed);
    set_label(row->study, "ctc-marked", row->summary->mark_count > 0);
    set_label(row->study, "ctc-failed", has_failed);
}
