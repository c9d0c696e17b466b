#include "Engine/Model/warning_code.h"

static const char *const NAMES[] = {
    [CTC_WARNING_MISSING_SLICES] = "MissingSlices",
    [CTC_WARNING_COLLAPSED_SEGMENT] = "CollapsedSegment",
    [CTC_WARNING_POOR_DISTENSION] = "PoorDistension",
    [CTC_WARNING_UNTAGGED_FLUID] = "UntaggedFluid",
    [CTC_WARNING_COLON_CUT_OFF] = "ColonCutOff",
    [CTC_WARNING_INCOMPLETE_COLON] = "IncompleteColon",
    [CTC_WARNING_WRONG_POSITION] = "WrongPosition",
    [CTC_WARNING_THICK_SLICES] = "ThickSlices",
    [CTC_WARNING_SINGLE_POSITION] = "SinglePosition",
    [CTC_WARNING_COLLAPSED_IN_ALL_POSITIONS] = "CollapsedInAllPositions",
    [CTC_WARNING_UNSEEN_IN_ALL_POSITIONS] = "UnseenInAllPositions",
    [CTC_WARNING_LOSSY_COMPRESSION] = "LossyCompression",
    [CTC_WARNING_OMITTED_IMAGES] = "OmittedImages",
    [CTC_WARNING_UNSPECIFIED_UNITS] = "UnspecifiedUnits",
    [CTC_WARNING_CORRECTION_NOT_APPLIED] = "CorrectionNotApplied",
    [CTC_WARNING_UNKNOWN] = "Unknown",
};

const CtcNameTable CTC_WARNING_CODE_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_warning_code_get_name(CtcWarningCode warning_code)
{
    return ctc_name_table_get_name(&CTC_WARNING_CODE_NAMES, warning_code);
}

bool ctc_warning_code_parse_name(const char *name, CtcWarningCode *warning_code)
{
    int value = ctc_name_table_find_value(&CTC_WARNING_CODE_NAMES, name);
    if (value >= 0)
        *warning_code = (CtcWarningCode)value;
    return value >= 0;
}
