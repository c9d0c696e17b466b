#include "Engine/Labels/histology.h"

static const char *const NAMES[CTC_HISTOLOGY_COUNT] = {
    [CTC_HISTOLOGY_UNKNOWN] = "Unknown",
    [CTC_HISTOLOGY_CARCINOMA] = "Carcinoma",
    [CTC_HISTOLOGY_ADVANCED_ADENOMA] = "AdvancedAdenoma",
    [CTC_HISTOLOGY_ADENOMA] = "Adenoma",
    [CTC_HISTOLOGY_SERRATED] = "Serrated",
    [CTC_HISTOLOGY_HYPERPLASTIC] = "Hyperplastic",
    [CTC_HISTOLOGY_LIPOMA] = "Lipoma",
    [CTC_HISTOLOGY_NORMAL] = "Normal",
    [CTC_HISTOLOGY_OTHER] = "Other",
};

const CtcNameTable CTC_HISTOLOGY_NAMES = CTC_NAME_TABLE(NAMES);
