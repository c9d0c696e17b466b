/* Strings that a struct owns. */
#pragma once

#include <glib.h>

/** Replaces the owned string at @target with a copy of @value. Either string may be nullptr. */
static inline void ctc_replace_string(char **target, const char *value)
{
    char *copy = g_strdup(value);
    g_free(*target);
    *target = copy;
}
