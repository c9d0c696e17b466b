#include "Engine/Model/segment.h"

static const char *const NAMES[] = {
    [CTC_SEGMENT_RECTUM] = "Rectum",         [CTC_SEGMENT_SIGMOID] = "Sigmoid",
    [CTC_SEGMENT_DESCENDING] = "Descending", [CTC_SEGMENT_TRANSVERSE] = "Transverse",
    [CTC_SEGMENT_ASCENDING] = "Ascending",   [CTC_SEGMENT_CECUM] = "Cecum",
    [CTC_SEGMENT_UNKNOWN] = "Unknown",
};

const CtcNameTable CTC_SEGMENT_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_segment_get_name(CtcSegment segment)
{
    return ctc_name_table_get_name(&CTC_SEGMENT_NAMES, segment);
}

bool ctc_segment_parse_name(const char *name, CtcSegment *segment)
{
    int value = ctc_name_table_find_value(&CTC_SEGMENT_NAMES, name);
    if (value >= 0)
        *segment = (CtcSegment)value;
    return value >= 0;
}

const char *ctc_segment_get_anatomical_name(CtcSegment segment)
{
    static const char *const ANATOMICAL_NAMES[] = {
        [CTC_SEGMENT_RECTUM] = "rectum",
        [CTC_SEGMENT_SIGMOID] = "sigmoid colon",
        [CTC_SEGMENT_DESCENDING] = "descending colon",
        [CTC_SEGMENT_TRANSVERSE] = "transverse colon",
        [CTC_SEGMENT_ASCENDING] = "ascending colon",
        [CTC_SEGMENT_CECUM] = "cecum",
        [CTC_SEGMENT_UNKNOWN] = "colon",
    };
    return ANATOMICAL_NAMES[segment];
}
