#include "Engine/Base/json.h"

double ctc_round_to_decimals(double value, int decimals)
{
    double scale = pow(10, decimals);
    /* Adding zero converts -0 to 0. */
    return isfinite(value) ? round(value * scale) / scale + 0.0 : NAN;
}

CtcVec3 ctc_vec3_round_to_decimals(CtcVec3 vector, int decimals)
{
    return ctc_make_vec3(ctc_round_to_decimals(vector.x, decimals), ctc_round_to_decimals(vector.y, decimals),
                         ctc_round_to_decimals(vector.z, decimals));
}

json_t *ctc_json_encode_rounded(double value, int decimals)
{
    return isfinite(value) ? json_real(ctc_round_to_decimals(value, decimals)) : json_null();
}

json_t *ctc_json_encode_integer(double value)
{
    return isfinite(value) ? json_integer(llround(value)) : json_null();
}

json_t *ctc_json_encode_vec3(CtcVec3 vector, int decimals)
{
    return json_pack("[ooo]", ctc_json_encode_rounded(vector.x, decimals), ctc_json_encode_rounded(vector.y, decimals),
                     ctc_json_encode_rounded(vector.z, decimals));
}

json_t *ctc_json_encode_string(const char *text)
{
    if (text == nullptr)
        return json_null();
    g_autofree char *valid_text = g_utf8_make_valid(text, -1);
    return json_string(valid_text);
}

const char *ctc_json_get_string(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != nullptr ? text : "";
}

double ctc_json_get_number_or_nan(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

bool ctc_json_write_file(const json_t *json, const char *path, GError **error)
{
    g_autofree char *text = json_dumps(json, CTC_JSON_FLAGS);
    g_autofree char *line = g_strconcat(text, "\n", nullptr);
    return g_file_set_contents(path, line, -1, error);
}
