/* Formats long JSON arrays of numbers, for which Jansson would allocate a node and call printf() for each element. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * Appends a JSON array of the @count @values to @text, each rounded to @decimals decimal places, from 1 to 9. A value
 * that is not finite, or has over 9 digits, becomes null.
 */
void ctc_json_append_numbers(GString *text, const float *values, size_t count, int decimals);

G_END_DECLS
