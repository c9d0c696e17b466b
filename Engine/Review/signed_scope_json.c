#include "Engine/Review/signed_scope_json.h"

json_t *ctc_signed_scope_to_json(const CtcSignedScope *scope)
{
    json_t *all_series = json_array();
    for (guint i = 0; i < scope->series->len; i++) {
        const CtcScopedSeries *series = &g_array_index(scope->series, CtcScopedSeries, i);
        json_array_append_new(all_series, json_pack("{so si}", "Uid", ctc_json_encode_string(series->uid), "Images",
                                                    series->image_count));
    }
    return json_pack("{ss so}", "Study", scope->study_id, "Series", all_series);
}

CtcSignedScope *ctc_signed_scope_read_json(const CtcJsonReader *reader)
{
    CtcSignedScope *scope = ctc_signed_scope_new(ctc_json_read_string(reader, "Study"));
    CtcJsonReader all_series = ctc_json_read_array(reader, "Series");
    for (size_t i = 0; i < ctc_json_reader_get_length(&all_series); i++) {
        CtcJsonReader series = ctc_json_read_element(&all_series, i);
        const char *uid = ctc_json_read_string(&series, "Uid");
        ctc_signed_scope_add_series(scope, uid, ctc_json_read_int(&series, "Images"));
    }
    return scope;
}
