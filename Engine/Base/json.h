/* JSON encoding helpers. Codecs decode with json_reader.h. */
#pragma once

#include <jansson.h>

#include "Engine/Base/vec3.h"

G_BEGIN_DECLS

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/** Jansson flags for one line of output whose numbers have no more digits than they were rounded to. */
constexpr size_t CTC_JSON_FLAGS = JSON_COMPACT | JSON_REAL_PRECISION(9);

/** Returns @value rounded to @decimals decimal places, never negative zero. NAN and infinities give NAN. */
double ctc_round_to_decimals(double value, int decimals);

/** Returns @vector with each coordinate rounded to @decimals decimal places. */
CtcVec3 ctc_vec3_round_to_decimals(CtcVec3 vector, int decimals);

/** Returns a new JSON real of @value rounded to @decimals decimal places, or JSON null if @value is not finite. */
[[nodiscard]] json_t *ctc_json_encode_rounded(double value, int decimals);

/** Returns a new JSON integer nearest to @value, or JSON null if @value is not finite. */
[[nodiscard]] json_t *ctc_json_encode_integer(double value);

/** Returns a new array [x, y, z] of @vector, with each coordinate rounded to @decimals decimal places. */
[[nodiscard]] json_t *ctc_json_encode_vec3(CtcVec3 vector, int decimals);

/** Returns a new JSON string of @text with invalid UTF-8 replaced by U+FFFD, or JSON null if @text is nullptr. */
[[nodiscard]] json_t *ctc_json_encode_string(const char *text);

/**
 * Returns the string member @key of @object, which owns it, or "" if it is absent or not a string.
 * For foreign JSON in which absence is normal, such as DICOM tags.
 */
const char *ctc_json_get_string(const json_t *object, const char *key);

/** Returns the number member @key of @object, or NAN if it is absent or not a number. */
double ctc_json_get_number_or_nan(const json_t *object, const char *key);

/** Atomically replaces the file at @path with @json as one line. Returns false and sets @error on failure. */
[[nodiscard]] bool ctc_json_write_file(const json_t *json, const char *path, GError **error);

G_END_DECLS
