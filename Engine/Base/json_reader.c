#include "Engine/Base/json_reader.h"

#include <limits.h>

CtcJsonReader ctc_json_reader_init(const json_t *json, const char *root_name, GError **first_error)
{
    CtcJsonReader reader = {.value = json, .first_error = first_error};
    g_strlcpy(reader.path, root_name, sizeof reader.path);
    return reader;
}

bool ctc_json_reader_finish(const CtcJsonReader *reader, GError **error)
{
    if (*reader->first_error == nullptr)
        return true;
    g_propagate_error(error, g_steal_pointer(reader->first_error));
    return false;
}

static const json_t *get_member(const CtcJsonReader *reader, const char *key)
{
    return key != nullptr ? json_object_get(reader->value, key) : reader->value;
}

/* Only the type is named, because a value could identify a patient and errors are logged. */
static const char *describe_type(const json_t *value)
{
    static const char *const DESCRIPTIONS[] = {
        [JSON_OBJECT] = "an object",   [JSON_ARRAY] = "an array",     [JSON_STRING] = "a string",
        [JSON_INTEGER] = "an integer", [JSON_REAL] = "a real number", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",        [JSON_NULL] = "null",
    };
    return value != nullptr ? DESCRIPTIONS[json_typeof(value)] : "missing";
}

static void store_error(const CtcJsonReader *reader, const char *key, const char *actual, const char *expected)
{
    if (*reader->first_error != nullptr)
        return;
    if (key != nullptr && !json_is_object(reader->value)) {
        key = nullptr;
        actual = describe_type(reader->value);
        expected = "an object";
    }
    g_set_error(reader->first_error, CTC_ERROR, CTC_ERROR_FAILED, "%s%s%s is %s; expected %s.", reader->path,
                key != nullptr ? "." : "", key != nullptr ? key : "", actual, expected);
}

/* Returns `is_valid`, and stores a type error for the member `key` if it is false. */
static bool check_type(const CtcJsonReader *reader, const char *key, bool is_valid, const char *expected)
{
    if (!is_valid)
        store_error(reader, key, describe_type(get_member(reader, key)), expected);
    return is_valid;
}

void ctc_json_reader_reject_member(const CtcJsonReader *reader, const char *key, const char *expected)
{
    store_error(reader, key, get_member(reader, key) != nullptr ? "invalid" : "missing", expected);
}

bool ctc_json_reader_has_member(const CtcJsonReader *reader, const char *key)
{
    return get_member(reader, key) != nullptr;
}

bool ctc_json_reader_has_value(const CtcJsonReader *reader, const char *key)
{
    const json_t *value = get_member(reader, key);
    return value != nullptr && !json_is_null(value);
}

bool ctc_json_read_is_null(const CtcJsonReader *reader, const char *key)
{
    check_type(reader, key, ctc_json_reader_has_member(reader, key), "a value or null");
    return !ctc_json_reader_has_value(reader, key);
}

static CtcJsonReader read_container(const CtcJsonReader *reader, const char *key, json_type type, const char *expected)
{
    const json_t *value = get_member(reader, key);
    CtcJsonReader child = *reader;
    child.value = check_type(reader, key, value != nullptr && json_typeof(value) == type, expected) ? value : nullptr;
    if (key != nullptr) {
        g_strlcat(child.path, ".", sizeof child.path);
        g_strlcat(child.path, key, sizeof child.path);
    }
    return child;
}

CtcJsonReader ctc_json_read_object(const CtcJsonReader *reader, const char *key)
{
    return read_container(reader, key, JSON_OBJECT, "an object");
}

CtcJsonReader ctc_json_read_array(const CtcJsonReader *reader, const char *key)
{
    return read_container(reader, key, JSON_ARRAY, "an array");
}

CtcJsonReader ctc_json_read_tuple(const CtcJsonReader *reader, const char *key, size_t length)
{
    CtcJsonReader array = ctc_json_read_array(reader, key);
    if (ctc_json_reader_get_length(&array) != length) {
        g_autofree char *actual = g_strdup_printf("an array of length %zu", ctc_json_reader_get_length(&array));
        g_autofree char *expected = g_strdup_printf("length %zu", length);
        store_error(reader, key, actual, expected);
    }
    return array;
}

size_t ctc_json_reader_get_length(const CtcJsonReader *array)
{
    return json_array_size(array->value);
}

CtcJsonReader ctc_json_read_element(const CtcJsonReader *array, size_t index)
{
    CtcJsonReader element = {.value = json_array_get(array->value, index), .first_error = array->first_error};
    g_snprintf(element.path, sizeof element.path, "%s[%zu]", array->path, index);
    return element;
}

const char *ctc_json_read_string(const CtcJsonReader *reader, const char *key)
{
    const char *text = json_string_value(get_member(reader, key));
    check_type(reader, key, text != nullptr, "a string");
    return text != nullptr ? text : "";
}

const char *ctc_json_read_nullable_string(const CtcJsonReader *reader, const char *key)
{
    const json_t *value = get_member(reader, key);
    check_type(reader, key, json_is_string(value) || json_is_null(value), "a string or null");
    return json_string_value(value);
}

void ctc_json_read_string_into(const CtcJsonReader *reader, const char *key, char *buffer, size_t size)
{
    if (g_strlcpy(buffer, ctc_json_read_string(reader, key), size) < size)
        return;
    g_autofree char *expected = g_strdup_printf("at most %zu bytes", size - 1);
    store_error(reader, key, "too long", expected);
}

bool ctc_json_read_bool(const CtcJsonReader *reader, const char *key)
{
    const json_t *value = get_member(reader, key);
    check_type(reader, key, json_is_boolean(value), "a boolean");
    return json_is_true(value);
}

int64_t ctc_json_read_int64(const CtcJsonReader *reader, const char *key)
{
    const json_t *value = get_member(reader, key);
    check_type(reader, key, json_is_integer(value), "an integer");
    return json_integer_value(value);
}

int ctc_json_read_int(const CtcJsonReader *reader, const char *key)
{
    int64_t value = ctc_json_read_int64(reader, key);
    if (value >= INT_MIN && value <= INT_MAX)
        return (int)value;
    store_error(reader, key, "out of range", "a 32-bit integer");
    return 0;
}

double ctc_json_read_number(const CtcJsonReader *reader, const char *key)
{
    const json_t *value = get_member(reader, key);
    return check_type(reader, key, json_is_number(value), "a number") ? json_number_value(value) : NAN;
}

double ctc_json_read_nullable_number(const CtcJsonReader *reader, const char *key)
{
    const json_t *value = get_member(reader, key);
    check_type(reader, key, json_is_number(value) || json_is_null(value), "a number or null");
    return json_is_number(value) ? json_number_value(value) : NAN;
}

void ctc_json_read_nullable_numbers(const CtcJsonReader *reader, const char *key, double *numbers, size_t count)
{
    CtcJsonReader array = ctc_json_read_tuple(reader, key, count);
    for (size_t i = 0; i < count; i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        numbers[i] = ctc_json_read_nullable_number(&element, nullptr);
    }
}

CtcVec3 ctc_json_read_vec3_with_nulls(const CtcJsonReader *reader, const char *key)
{
    double coordinates[3];
    ctc_json_read_nullable_numbers(reader, key, coordinates, G_N_ELEMENTS(coordinates));
    return ctc_make_vec3((float)coordinates[0], (float)coordinates[1], (float)coordinates[2]);
}

CtcVec3 ctc_json_read_vec3(const CtcJsonReader *reader, const char *key)
{
    CtcVec3 vector = ctc_json_read_vec3_with_nulls(reader, key);
    if (isnan(vector.x) || isnan(vector.y) || isnan(vector.z))
        store_error(reader, key, "an array with a null", "three numbers");
    return vector;
}

int ctc_json_read_enum(const CtcJsonReader *reader, const char *key, const CtcNameTable *table)
{
    int value = ctc_name_table_find_value(table, ctc_json_read_string(reader, key));
    if (value >= 0)
        return value;
    g_autoptr(GString) expected = g_string_new("one of");
    for (int i = 0; i < table->count; i++)
        if (table->names[i] != nullptr)
            g_string_append_printf(expected, " %s,", table->names[i]);
    store_error(reader, key, "an unknown name", g_string_truncate(expected, expected->len - 1)->str);
    return 0;
}
