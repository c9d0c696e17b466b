/* Warnings about parts of the colon that could not be examined. */
#pragma once

#include "Engine/Base/json_reader.h"
#include "Engine/Model/warning_code.h"

G_BEGIN_DECLS

typedef struct {
    CtcWarningCode code;
    char *code_name; /* the name of code, or the stored name if code is CTC_WARNING_UNKNOWN */
    char *message;   /* a sentence for the reader */
} CtcWarning;

/** Returns a new, empty GArray of CtcWarning that owns its elements. Release it with g_array_unref(). */
[[nodiscard]] GArray *ctc_warnings_new(void);

/** Returns the element @index of @warnings, which owns it. */
static inline const CtcWarning *ctc_warnings_get_element(const GArray *warnings, size_t index)
{
    return &g_array_index(warnings, CtcWarning, index);
}

/** Appends a warning with @code and a copy of @message to @warnings. */
void ctc_warnings_append_message(GArray *warnings, CtcWarningCode code, const char *message);

/** Appends to @warnings a copy of each element of @source whose code and message it does not contain yet. */
void ctc_warnings_append_unique(GArray *warnings, const GArray *source);

/** Returns a new JSON array of {Code, Message} objects for @warnings. */
[[nodiscard]] json_t *ctc_warnings_to_json(const GArray *warnings);

/** Decodes the array member @key of @reader and appends its elements to @warnings. */
void ctc_warnings_read_json(GArray *warnings, const CtcJsonReader *reader, const char *key);

G_END_DECLS
