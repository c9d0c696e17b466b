#include "Engine/Review/json_values.h"

json_t *ctc_json_encode_real(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *ctc_json_encode_number(double value)
{
    bool is_whole = value == round(value) && fabs(value) <= G_MAXINT;
    return is_whole ? json_integer((json_int_t)value) : ctc_json_encode_real(value);
}

json_t *ctc_json_encode_enum(const CtcNameTable *table, int value, bool has_value)
{
    return has_value ? json_string(ctc_name_table_get_name(table, value)) : json_null();
}

int ctc_json_read_nullable_enum(const CtcJsonReader *reader, const char *key, const CtcNameTable *table, int null_value)
{
    return ctc_json_read_is_null(reader, key) ? null_value : ctc_json_read_enum(reader, key, table);
}

const char *ctc_json_read_nonempty_string(const CtcJsonReader *reader, const char *key)
{
    const char *text = ctc_json_read_string(reader, key);
    if (text[0] == '\0')
        ctc_json_reader_reject_member(reader, key, "a string that is not empty");
    return text;
}

const char *ctc_json_read_optional_string(const CtcJsonReader *reader, const char *key, const char *fallback)
{
    return ctc_json_reader_has_value(reader, key) ? ctc_json_read_string(reader, key) : fallback;
}

const char *ctc_json_read_time(const CtcJsonReader *reader, const char *key)
{
    const char *text = ctc_json_read_string(reader, key);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, nullptr);
    if (time == nullptr)
        ctc_json_reader_reject_member(reader, key, "a time such as 2027-01-31T14:00:00+01:00");
    return text;
}

void ctc_json_check_format_version(const CtcJsonReader *reader, int expected_version)
{
    if (ctc_json_read_int(reader, "FormatVersion") == expected_version)
        return;
    g_autofree char *expected = g_strdup_printf("%d", expected_version);
    ctc_json_reader_reject_member(reader, "FormatVersion", expected);
}
