/* The encoding of the scalar values that the codecs of this layer share. Each encoder returns a new reference. */
#pragma once

#include "Engine/Base/json_reader.h"

G_BEGIN_DECLS

/** Returns a JSON real of @value without rounding, or JSON null if @value is NAN. */
json_t *ctc_json_encode_real(double value);

/** As ctc_json_encode_real(), but returns a JSON integer if @value is a whole number. */
json_t *ctc_json_encode_number(double value);

/** Returns the name of @value in @table, or JSON null unless @has_value. */
json_t *ctc_json_encode_enum(const CtcNameTable *table, int value, bool has_value);

/** Returns the value in @table of the required member @key of @reader, or @null_value if the member is null. */
int ctc_json_read_nullable_enum(const CtcJsonReader *reader, const char *key, const CtcNameTable *table,
                                int null_value);

/** Returns the string member @key of @reader, which must not be empty. The JSON value owns it. */
const char *ctc_json_read_nonempty_string(const CtcJsonReader *reader, const char *key);

/** Returns the string member @key of @reader, which the JSON value owns, or @fallback if it is absent or null. */
const char *ctc_json_read_optional_string(const CtcJsonReader *reader, const char *key, const char *fallback);

/** Returns the string member @key of @reader, an ISO 8601 time with its offset from UTC. The JSON value owns it. */
const char *ctc_json_read_time(const CtcJsonReader *reader, const char *key);

/** Stores an error in @reader unless its member FormatVersion equals @expected_version. */
void ctc_json_check_format_version(const CtcJsonReader *reader, int expected_version);

G_END_DECLS
