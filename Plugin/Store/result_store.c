#include "Plugin/Store/result_store.h"

#include "Plugin/Orthanc/storage.h"

CtcStudyResult *ctc_stored_result_read(const char *study_id, GError **error)
{
    json_auto_t *json = ctc_item_read_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_RESULT), nullptr, error);
    return json != nullptr ? ctc_study_result_from_json(json, error) : nullptr;
}

bool ctc_stored_result_is_absent(const char *study_id)
{
    return ctc_item_is_absent(CTC_STUDY_ITEM(study_id, CTC_ITEM_RESULT));
}

int64_t ctc_stored_result_compute_size(const CtcStudyResult *result, GBytes *bundle)
{
    json_auto_t *json = ctc_study_result_to_json(result);
    g_autoptr(GBytes) text = ctc_json_to_bytes(json);
    return (int64_t)(g_bytes_get_size(text) + (bundle != nullptr ? g_bytes_get_size(bundle) : 0));
}

bool ctc_stored_result_write(const char *study_id, const CtcStudyResult *result, GBytes *bundle, GError **error)
{
    CtcItem bundle_item = CTC_STUDY_ITEM(study_id, CTC_ITEM_FILES);
    json_auto_t *json = ctc_study_result_to_json(result);
    return (bundle != nullptr ? ctc_item_write_bytes(bundle_item, bundle, nullptr, error)
                              : ctc_item_remove(bundle_item, error)) &&
           ctc_item_write_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_RESULT), json, nullptr, error);
}
