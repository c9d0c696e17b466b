/* Support for functions that take a printf format. */
#pragma once

#include <glib.h>

/** Declares the string @name, formatted from the enclosing function's `format` and variadic arguments. */
#define CTC_DECLARE_FORMATTED(name)                                                                                    \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    g_autofree char *(name) = g_strdup_vprintf(format, arguments);                                                     \
    va_end(arguments)
