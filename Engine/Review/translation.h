/* The translation of a report's wording. It reads a gettext catalog itself, because gettext() selects the language by
 * the locale and the environment of the process, which belong to Orthanc. Resources/report.pot lists the messages. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/** Marks @message for extraction into the catalog's template, unless it is the whole argument of a function below. */
#define CTC_MESSAGE(message) message

/**
 * Adds the translations of the compiled catalog (.mo, in UTF-8) at @path. Fails, and adds none, if the file is invalid
 * or a translation has other {placeholders} than its message. Like the next two functions, it is not thread-safe.
 */
[[nodiscard]] bool ctc_translations_load_catalog(const char *path, GError **error);

/** Makes a copy of @translation the translation of @message. */
void ctc_translations_set_message(const char *message, const char *translation);

/** Removes all translations. */
void ctc_translations_clear(void);

/** Returns the translation of @message, which is valid until ctc_translations_clear(), or else @message itself. */
const char *ctc_translate(const char *message);

/**
 * Appends the translation of @message to @text. The further arguments are pairs of a name and a value, both strings,
 * followed by nullptr. Each value replaces the placeholder {name}, and is not searched for placeholders itself.
 */
void ctc_append_message(GString *text, const char *message, ...) G_GNUC_NULL_TERMINATED;

/** As ctc_append_message(), but returns a new string, which the caller frees. */
[[nodiscard]] char *ctc_format_message(const char *message, ...) G_GNUC_NULL_TERMINATED;

typedef struct {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
} CtcNumberText;

/** Returns @value as the printf conversion @format gives it, with the decimal separator of the catalog. */
CtcNumberText ctc_format_number(const char *format, double value);

G_END_DECLS
