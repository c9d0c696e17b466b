#include "Engine/Base/name_table.h"

const char *ctc_name_table_get_name(const CtcNameTable *table, int value)
{
    g_assert(value >= 0 && value < table->count);
    return table->names[value];
}

int ctc_name_table_find_value(const CtcNameTable *table, const char *name)
{
    for (int value = 0; name != nullptr && value < table->count; value++)
        if (g_strcmp0(table->names[value], name) == 0)
            return value;
    return -1;
}
