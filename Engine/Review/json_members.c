#include "Engine/Review/json_members.h"

void ctc_json_check_member_names(const CtcJsonReader *reader, const char *const *names, int name_count)
{
    if (!json_is_object(reader->value))
        ctc_json_reader_reject_member(reader, nullptr, "an object");
    const CtcNameTable table = {names, name_count};
    const char *key = nullptr;
    const json_t *value = nullptr;
    json_object_foreach ((json_t *)reader->value, key, value)
        if (ctc_name_table_find_value(&table, key) < 0)
            ctc_json_reader_reject_member(reader, key, "no member of that name");
}
