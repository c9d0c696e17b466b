#include "Engine/Model/warning.h"

static void clear_warning(void *element)
{
    CtcWarning *warning = element;
    g_free(warning->code_name);
    g_free(warning->message);
}

GArray *ctc_warnings_new(void)
{
    GArray *warnings = g_array_new(false, false, sizeof(CtcWarning));
    g_array_set_clear_func(warnings, clear_warning);
    return warnings;
}

static void append_warning(GArray *warnings, const char *code_name, const char *message)
{
    CtcWarning warning = {.code_name = g_strdup(code_name), .message = g_strdup(message)};
    if (!ctc_warning_code_parse_name(code_name, &warning.code))
        warning.code = CTC_WARNING_UNKNOWN;
    g_array_append_val(warnings, warning);
}

void ctc_warnings_append_message(GArray *warnings, CtcWarningCode code, const char *message)
{
    append_warning(warnings, ctc_warning_code_get_name(code), message);
}

static bool contains_warning(const GArray *warnings, const CtcWarning *warning)
{
    for (guint i = 0; i < warnings->len; i++) {
        const CtcWarning *other = ctc_warnings_get_element(warnings, i);
        if (g_str_equal(other->code_name, warning->code_name) && g_str_equal(other->message, warning->message))
            return true;
    }
    return false;
}

void ctc_warnings_append_unique(GArray *warnings, const GArray *source)
{
    for (guint i = 0; i < source->len; i++) {
        const CtcWarning *warning = ctc_warnings_get_element(source, i);
        if (!contains_warning(warnings, warning))
            append_warning(warnings, warning->code_name, warning->message);
    }
}

json_t *ctc_warnings_to_json(const GArray *warnings)
{
    json_t *array = json_array();
    for (guint i = 0; i < warnings->len; i++) {
        const CtcWarning *warning = ctc_warnings_get_element(warnings, i);
        json_array_append_new(array, json_pack("{ss so}", "Code", warning->code_name, "Message",
                                               ctc_json_encode_string(warning->message)));
    }
    return array;
}

void ctc_warnings_read_json(GArray *warnings, const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader array = ctc_json_read_array(reader, key);
    for (size_t i = 0; i < ctc_json_reader_get_length(&array); i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        const char *code_name = ctc_json_read_string(&element, "Code");
        append_warning(warnings, code_name, ctc_json_read_string(&element, "Message"));
    }
}
