#include "Plugin/Base/json.h"

#include <string.h>

double ctc_json_get_number_or_zero(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

bool ctc_json_member_equals(const json_t *object, const char *key, const char *text)
{
    return strcmp(ctc_json_get_string(object, key), text) == 0;
}

GBytes *ctc_json_to_bytes(const json_t *json)
{
    /* 15 significant digits reproduce any decimal that was parsed; 17 would add the binary rounding error. */
    char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return g_bytes_new_take(text, text != nullptr ? strlen(text) : 0);
}

json_t *ctc_json_from_bytes(GBytes *bytes, GError **error)
{
    if (bytes == nullptr)
        return nullptr;
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    json_error_t parse_error;
    json_t *json = json_loadb(size > 0 ? data : "", size, 0, &parse_error);
    /* Jansson's own message quotes the input, which may contain a patient's name. */
    if (json == nullptr)
        ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The JSON is malformed at line %d, column %d", parse_error.line,
                           parse_error.column);
    return json;
}
