#include "Plugin/Store/backfill_state.h"

#include "Engine/Base/json_reader.h"

constexpr int FORMAT_VERSION = 1;

static const char *const PHASE_NAME_LIST[] = {
    [CTC_BACKFILL_IDLE] = "Idle",
    [CTC_BACKFILL_RUNNING] = "Running",
    [CTC_BACKFILL_PAUSED] = "Paused",
    [CTC_BACKFILL_DONE] = "Done",
};
static const CtcNameTable PHASE_NAMES = CTC_NAME_TABLE(PHASE_NAME_LIST);

CtcBackfillState *ctc_backfill_state_new(void)
{
    CtcBackfillState *state = g_new0(CtcBackfillState, 1);
    state->active_ids = g_ptr_array_new_with_free_func(g_free);
    return state;
}

void ctc_backfill_state_free(CtcBackfillState *state)
{
    g_free(state->last_study_id);
    g_ptr_array_unref(state->active_ids);
    g_free(state);
}

json_t *ctc_backfill_state_to_json(const CtcBackfillState *state)
{
    json_t *active_ids = json_array();
    for (guint i = 0; i < state->active_ids->len; i++)
        json_array_append_new(active_ids, json_string(state->active_ids->pdata[i]));
    return json_pack("{s:i, s:s, s:b, s:b, s:i, s:i, s:i, s:s*, s:o}", "FormatVersion", FORMAT_VERSION, "State",
                     ctc_name_table_get_name(&PHASE_NAMES, state->phase), "StoreReports", state->store_reports,
                     "Outdated", state->include_outdated, "Total", state->total_count, "Passed", state->visited_count,
                     "Queued", state->queued_count, "After", state->last_study_id, "Open", active_ids);
}

CtcBackfillState *ctc_backfill_state_from_json(const json_t *json, GError **error)
{
    g_autoptr(CtcBackfillState) state = ctc_backfill_state_new();
    if (json_is_object(json) && json_object_size(json) == 0)
        return g_steal_pointer(&state);
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "backfill", &first_error);
    state->phase = ctc_json_read_enum(&reader, "State", &PHASE_NAMES);
    state->store_reports = ctc_json_read_bool(&reader, "StoreReports");
    state->include_outdated = ctc_json_read_bool(&reader, "Outdated");
    state->total_count = ctc_json_read_int(&reader, "Total");
    if (ctc_json_reader_has_member(&reader, "Passed"))
        state->visited_count = ctc_json_read_int(&reader, "Passed");
    if (ctc_json_reader_has_member(&reader, "Queued"))
        state->queued_count = ctc_json_read_int(&reader, "Queued");
    if (ctc_json_reader_has_member(&reader, "After"))
        state->last_study_id = g_strdup(ctc_json_read_string(&reader, "After"));
    CtcJsonReader active_ids = ctc_json_read_array(&reader, "Open");
    for (size_t i = 0; i < ctc_json_reader_get_length(&active_ids); i++) {
        CtcJsonReader id = ctc_json_read_element(&active_ids, i);
        g_ptr_array_add(state->active_ids, g_strdup(ctc_json_read_string(&id, nullptr)));
    }
    return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&state) : nullptr;
}

json_t *ctc_backfill_status_to_json(const CtcBackfillState *state)
{
    return json_pack("{s:s, s:i, s:i, s:i, s:b, s:b}", "State", ctc_name_table_get_name(&PHASE_NAMES, state->phase),
                     "Total", state->total_count, "Examined", state->visited_count - (int)state->active_ids->len,
                     "Queued", state->queued_count, "StoreReports", state->store_reports, "Outdated",
                     state->include_outdated);
}
