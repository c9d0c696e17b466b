#include "Plugin/Review/change_stamp.h"

#include "Plugin/Orthanc/resources.h"
#include "Plugin/Store/review_store.h"

/* Appends the revision of @item to @stamp, or nothing if the item does not exist. */
static bool append_revision(GString *stamp, CtcItem item, GError **error)
{
    g_autofree char *revision = nullptr;
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GBytes) value = ctc_item_read_bytes(item, &revision, &cause);
    if (value == nullptr)
        return ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND) || ctc_forward_error(error, &cause);
    g_string_append(stamp, revision);
    return true;
}

static bool check_study_exists(const char *study_id, GError **error)
{
    g_autoptr(CtcOrthancStudy) study = ctc_orthanc_read_study(study_id, error);
    return study != nullptr;
}

bool ctc_handle_get_change_stamp(const CtcRequest *request, GError **error)
{
    const char *study_id = request->groups[0];
    g_autoptr(GString) revisions = g_string_new(nullptr);
    if (!append_revision(revisions, CTC_STUDY_ITEM(study_id, CTC_ITEM_REVIEW), error) ||
        !append_revision(revisions, CTC_STUDY_ITEM(study_id, CTC_ITEM_STATE), error) ||
        (revisions->len == 0 && !check_study_exists(study_id, error)))
        return false;
    g_autofree char *stamp = g_compute_checksum_for_string(G_CHECKSUM_SHA1, revisions->str, -1);
    g_autoptr(json_t) json = json_pack("{ss}", "Stamp", stamp);
    return ctc_response_send_json(request, json);
}
