/* Locale-independent number formatting. Orthanc may run in a locale with a decimal comma. */
#pragma once

#include <glib.h>

/** Appends @value to @text as the printf conversion @format gives it in the C locale. */
static inline void ctc_append_decimal(GString *text, const char *format, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append(text, g_ascii_formatd(digits, sizeof digits, format, value));
}
