#include "Engine/Model/distension.h"

static const char *const NAMES[] = {
    [CTC_DISTENSION_ADEQUATE] = "Adequate",
    [CTC_DISTENSION_POOR] = "Poor",
    [CTC_DISTENSION_COLLAPSED] = "Collapsed",
    [CTC_DISTENSION_UNKNOWN] = "Unknown",
};

const CtcNameTable CTC_DISTENSION_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_distension_get_name(CtcDistension distension)
{
    return ctc_name_table_get_name(&CTC_DISTENSION_NAMES, distension);
}

bool ctc_distension_parse_name(const char *name, CtcDistension *distension)
{
    int value = ctc_name_table_find_value(&CTC_DISTENSION_NAMES, name);
    if (value >= 0)
        *distension = (CtcDistension)value;
    return value >= 0;
}
