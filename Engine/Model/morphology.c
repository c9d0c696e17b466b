#include "Engine/Model/morphology.h"

static const char *const NAMES[] = {
    [CTC_MORPHOLOGY_SESSILE] = "Sessile",
    [CTC_MORPHOLOGY_PEDUNCULATED] = "Pedunculated",
    [CTC_MORPHOLOGY_FLAT] = "Flat",
    [CTC_MORPHOLOGY_MASS] = "Mass",
};

const CtcNameTable CTC_MORPHOLOGY_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_morphology_get_name(CtcMorphology morphology)
{
    return ctc_name_table_get_name(&CTC_MORPHOLOGY_NAMES, morphology);
}

bool ctc_morphology_parse_name(const char *name, CtcMorphology *morphology)
{
    int value = ctc_name_table_find_value(&CTC_MORPHOLOGY_NAMES, name);
    if (value >= 0)
        *morphology = (CtcMorphology)value;
    return value >= 0;
}
