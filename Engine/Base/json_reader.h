/* Strict JSON decoding, shared by all codecs. */
#pragma once

#include <stdint.h>

#include "Engine/Base/error.h"
#include "Engine/Base/json.h"
#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

/**
 * A cursor on one JSON value. It is passed by value or by pointer and needs no cleanup.
 *
 * The first missing or mistyped member stores a CTC_ERROR_FAILED that names its path, such as
 * "result.Series[1].Status is missing; expected a string.". Later errors are ignored, so a decoder reads all members
 * without checks and calls ctc_json_reader_finish() once. After an error, functions return placeholders that are safe
 * to use (never nullptr unless documented), and the decoder must discard its result.
 *
 *     GError *first_error = nullptr;
 *     CtcJsonReader reader = ctc_json_reader_init(json, "review", &first_error);
 *     review->revision = ctc_json_read_int(&reader, "Revision");
 *     CtcJsonReader lesions = ctc_json_read_array(&reader, "Lesions");
 *     for (size_t i = 0; i < ctc_json_reader_get_length(&lesions); i++) {
 *         CtcJsonReader lesion = ctc_json_read_element(&lesions, i);
 *         ...
 *     }
 *     return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&review) : nullptr;
 *
 * In every ctc_json_read_*() function, @key names a member of the object at @reader; nullptr reads the value at
 * @reader itself, such as an array element. Unknown members are ignored.
 */
typedef struct {
    const json_t *value; /* borrowed */
    GError **first_error;
    char path[128];
} CtcJsonReader;

/** Returns a reader on @json. @root_name starts each path in errors. @first_error must point to a nullptr GError. */
CtcJsonReader ctc_json_reader_init(const json_t *json, const char *root_name, GError **first_error);

/** Returns true if no error occurred in @reader or a related reader; otherwise moves the first error to @error. */
[[nodiscard]] bool ctc_json_reader_finish(const CtcJsonReader *reader, GError **error);

/** Stores an error for the member @key with an invalid value. @expected describes valid ones: "a positive number". */
void ctc_json_reader_reject_member(const CtcJsonReader *reader, const char *key, const char *expected);

/** Returns whether the member @key exists, even if it is null. */
bool ctc_json_reader_has_member(const CtcJsonReader *reader, const char *key);

/** Returns whether the member @key exists and is not null. Guards the read of an optional member. */
bool ctc_json_reader_has_value(const CtcJsonReader *reader, const char *key);

/** Returns whether the required member @key is null. Stores an error, and returns true, if it is missing. */
bool ctc_json_read_is_null(const CtcJsonReader *reader, const char *key);

/** Returns a reader on the member @key, which must be an object. */
CtcJsonReader ctc_json_read_object(const CtcJsonReader *reader, const char *key);

/** Returns a reader on the member @key, which must be an array. */
CtcJsonReader ctc_json_read_array(const CtcJsonReader *reader, const char *key);

/** Returns a reader on the member @key, which must be an array of exactly @length elements. */
CtcJsonReader ctc_json_read_tuple(const CtcJsonReader *reader, const char *key, size_t length);

/** Returns the number of elements of the array at @array. */
size_t ctc_json_reader_get_length(const CtcJsonReader *array);

/** Returns a reader on the element @index of @array. */
CtcJsonReader ctc_json_read_element(const CtcJsonReader *array, size_t index);

/** Returns the string member @key, which the JSON value owns. */
const char *ctc_json_read_string(const CtcJsonReader *reader, const char *key);

/** As ctc_json_read_string(), but returns nullptr if the member is null. */
const char *ctc_json_read_nullable_string(const CtcJsonReader *reader, const char *key);

/** Copies the string member @key to @buffer. It must fit in @size bytes, including the terminator. */
void ctc_json_read_string_into(const CtcJsonReader *reader, const char *key, char *buffer, size_t size);

/** Returns the boolean member @key. */
bool ctc_json_read_bool(const CtcJsonReader *reader, const char *key);

/** Returns the integer member @key, which must fit in an int. */
int ctc_json_read_int(const CtcJsonReader *reader, const char *key);

/** Returns the integer member @key. */
int64_t ctc_json_read_int64(const CtcJsonReader *reader, const char *key);

/** Returns the member @key, which must be an integer or a real. */
double ctc_json_read_number(const CtcJsonReader *reader, const char *key);

/** As ctc_json_read_number(), but returns NAN if the member is null. */
double ctc_json_read_nullable_number(const CtcJsonReader *reader, const char *key);

/** Reads the member @key, an array of exactly @count numbers or nulls, to @numbers. A null gives NAN. */
void ctc_json_read_nullable_numbers(const CtcJsonReader *reader, const char *key, double *numbers, size_t count);

/** Returns the member @key, which must be an array of three numbers. */
CtcVec3 ctc_json_read_vec3(const CtcJsonReader *reader, const char *key);

/** As ctc_json_read_vec3(), but a null coordinate gives NAN: the inverse of ctc_json_encode_vec3(). */
CtcVec3 ctc_json_read_vec3_with_nulls(const CtcJsonReader *reader, const char *key);

/** Returns the value in @table of the string member @key, which must be one of the table's names. */
int ctc_json_read_enum(const CtcJsonReader *reader, const char *key, const CtcNameTable *table);

G_END_DECLS
