#include "Engine/Review/undo_json.h"

#include <string.h>

#include "Engine/Review/error.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/lesion_json.h"

char *ctc_undo_record_to_token(const CtcUndoRecord *record)
{
    json_t *changes = json_array();
    for (guint i = 0; i < record->changes->len; i++) {
        const CtcLesionChange *change = &g_array_index(record->changes, CtcLesionChange, i);
        json_t *before = change->before != nullptr ? ctc_lesion_to_json(change->before) : json_null();
        json_array_append_new(changes, json_pack("{ss so si ss}", "Uid", change->uid, "Before", before, "Index",
                                                 change->index, "After", change->after_digest.hex));
    }
    g_autoptr(json_t) json = json_pack(
        "{ss ss so si sb ss ss? sb}", "Result", record->result_digest.hex, "Signatures", record->signatures_digest.hex,
        "Changes", changes, "Collisions", record->collision_count, "RevealsMarks", record->reveals_marks, "Review",
        record->review_digest.hex, "Conflict", record->conflict_id, "Combines", record->combines);
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(15));
    return g_base64_encode((const guchar *)text, strlen(text));
}

static CtcShortDigest read_digest(const CtcJsonReader *reader, const char *key)
{
    CtcShortDigest digest = {};
    ctc_json_read_string_into(reader, key, digest.hex, sizeof digest.hex);
    return digest;
}

/* @uids has the Uid of each earlier change, and receives this one's. */
static CtcLesionChange read_change(const CtcJsonReader *reader, GHashTable *uids)
{
    CtcLesionChange change = {.uid = g_strdup(ctc_json_read_nonempty_string(reader, "Uid"))};
    change.index = ctc_json_read_int(reader, "Index");
    change.after_digest = read_digest(reader, "After");
    if (!ctc_json_read_is_null(reader, "Before")) {
        CtcJsonReader before = ctc_json_read_object(reader, "Before");
        change.before = ctc_lesion_read_json(&before);
    }
    if (change.index < 0)
        ctc_json_reader_reject_member(reader, "Index", "a non-negative integer");
    if (!g_hash_table_add(uids, change.uid) ||
        (change.before != nullptr && g_strcmp0(change.before->uid, change.uid) != 0))
        ctc_json_reader_reject_member(reader, "Uid", "unique, and equal to that of Before");
    return change;
}

static CtcUndoRecord *read_record(const CtcJsonReader *reader)
{
    CtcUndoRecord *record = ctc_undo_record_new();
    record->result_digest = read_digest(reader, "Result");
    record->signatures_digest = read_digest(reader, "Signatures");
    record->collision_count = ctc_json_read_int(reader, "Collisions");
    record->reveals_marks = ctc_json_read_bool(reader, "RevealsMarks");
    record->review_digest = read_digest(reader, "Review");
    record->conflict_id = g_strdup(ctc_json_read_nullable_string(reader, "Conflict"));
    record->combines = ctc_json_read_bool(reader, "Combines");
    g_autoptr(GHashTable) uids = g_hash_table_new(g_str_hash, g_str_equal);
    CtcJsonReader changes = ctc_json_read_array(reader, "Changes");
    for (size_t i = 0; i < ctc_json_reader_get_length(&changes); i++) {
        CtcJsonReader element = ctc_json_read_element(&changes, i);
        CtcLesionChange change = read_change(&element, uids);
        g_array_append_val(record->changes, change);
    }
    return record;
}

CtcUndoRecord *ctc_undo_record_from_token(const char *token, GError **error)
{
    gsize size = 0;
    g_autofree guchar *text = g_base64_decode(token, &size);
    g_autoptr(json_t) json = json_loadb((const char *)text, size, 0, nullptr);
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "Token", &first_error);
    g_autoptr(CtcUndoRecord) record = read_record(&reader);
    g_autoptr(GError) cause = nullptr;
    if (ctc_json_reader_finish(&reader, &cause))
        return g_steal_pointer(&record);
    ctc_set_invalid_request_error(error, "Token must be the UndoToken of an earlier response: %s", cause->message);
    return nullptr;
}
