/* The mapping between the values of an enum and their names in JSON and CSV. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/** The names of the enumerators 0 to @count - 1. */
typedef struct {
    const char *const *names;
    int count;
} CtcNameTable;

/** Initializes a CtcNameTable from an array of string literals. */
#define CTC_NAME_TABLE(names) {names, G_N_ELEMENTS(names)}

/** Returns the static name of @value, which must be an index of @table. */
const char *ctc_name_table_get_name(const CtcNameTable *table, int value);

/** Returns the value whose name in @table equals @name, or -1 if there is none or @name is nullptr. */
int ctc_name_table_find_value(const CtcNameTable *table, const char *name);

G_END_DECLS
