#include "Engine/Model/stage.h"

static const char *const NAMES[] = {
    [CTC_STAGE_READING] = "Reading",     [CTC_STAGE_LUMEN] = "Lumen",        [CTC_STAGE_ANATOMY] = "Anatomy",
    [CTC_STAGE_DETECTION] = "Detection", [CTC_STAGE_RENDERING] = "Pictures",
};

const CtcNameTable CTC_STAGE_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_stage_get_name(CtcStage stage)
{
    return ctc_name_table_get_name(&CTC_STAGE_NAMES, stage);
}

bool ctc_stage_parse_name(const char *name, CtcStage *stage)
{
    int value = ctc_name_table_find_value(&CTC_STAGE_NAMES, name);
    if (value >= 0)
        *stage = (CtcStage)value;
    return value >= 0;
}
