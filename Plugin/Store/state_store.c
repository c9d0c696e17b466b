#include "Plugin/Store/state_store.h"

#include "Plugin/Orthanc/storage.h"
#include "Plugin/Store/analysis_state_json.h"

typedef struct {
    CtcStateEditFunc *edit;
    void *data;
    CtcAnalysisState *state; /* of the latest attempt */
} StateUpdate;

CtcAnalysisState *ctc_analysis_state_read(const char *study_id, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    json_auto_t *json = ctc_item_read_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_STATE), nullptr, &cause);
    if (json != nullptr)
        return ctc_analysis_state_from_json(json, error);
    if (ctc_error_has_status(cause, CTC_HTTP_NOT_FOUND))
        return ctc_analysis_state_new();
    ctc_forward_error(error, &cause);
    return nullptr;
}

static bool apply_edit(const json_t *stored, json_t **replacement, void *data, GError **error)
{
    StateUpdate *update = data;
    g_clear_pointer(&update->state, ctc_analysis_state_free);
    update->state = stored != nullptr ? ctc_analysis_state_from_json(stored, error) : ctc_analysis_state_new();
    if (update->state == nullptr)
        return false;
    json_auto_t *before = ctc_analysis_state_to_json(update->state);
    if (!update->edit(update->state, update->data, error))
        return false;
    json_auto_t *after = ctc_analysis_state_to_json(update->state);
    if (!json_equal(before, after)) {
        update->state->serial++;
        *replacement = ctc_analysis_state_to_json(update->state);
    }
    return true;
}

CtcAnalysisState *ctc_analysis_state_update(const char *study_id, CtcStateEditFunc *edit, void *data, GError **error)
{
    StateUpdate update = {.edit = edit, .data = data};
    if (!ctc_item_update_json(CTC_STUDY_ITEM(study_id, CTC_ITEM_STATE), apply_edit, &update, error))
        g_clear_pointer(&update.state, ctc_analysis_state_free);
    return update.state;
}
