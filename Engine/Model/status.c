#include "Engine/Model/status.h"

static const char *const NAMES[] = {
    [CTC_STATUS_NOT_ANALYZED] = "NotAnalyzed", [CTC_STATUS_QUEUED] = "Queued",   [CTC_STATUS_RUNNING] = "Running",
    [CTC_STATUS_ANALYZED] = "Analyzed",        [CTC_STATUS_SKIPPED] = "Skipped", [CTC_STATUS_FAILED] = "Failed",
};

const CtcNameTable CTC_STATUS_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_status_get_name(CtcStatus status)
{
    return ctc_name_table_get_name(&CTC_STATUS_NAMES, status);
}

bool ctc_status_parse_name(const char *name, CtcStatus *status)
{
    int value = ctc_name_table_find_value(&CTC_STATUS_NAMES, name);
    if (value >= 0)
        *status = (CtcStatus)value;
    return value >= 0;
}
