#include "Engine/Export/Dicom/codes.h"

void ctc_dataset_append_code(CtcDataSet *dataset, CtcTag sequence, CtcCode code)
{
    CtcDataSet *item = ctc_dataset_add_item(dataset, sequence);
    ctc_dataset_set_text(item, CTC_TAG_CODE_VALUE, code.value);
    ctc_dataset_set_text(item, CTC_TAG_CODING_SCHEME_DESIGNATOR, code.scheme);
    ctc_dataset_set_text(item, CTC_TAG_CODE_MEANING, code.meaning);
}

CtcCode ctc_position_get_sct_code(CtcPosition position)
{
    static const CtcCode CODES[] = {
        [CTC_POSITION_UNKNOWN] = {},
        [CTC_POSITION_SUPINE] = {"40199007", "SCT", "Supine"},
        [CTC_POSITION_PRONE] = {"1240000", "SCT", "Prone"},
        [CTC_POSITION_LEFT_DECUBITUS] = {"102536004", "SCT", "left lateral decubitus"},
        [CTC_POSITION_RIGHT_DECUBITUS] = {"102535000", "SCT", "right lateral decubitus"},
    };
    return CODES[position];
}

CtcCode ctc_segment_get_sct_code(CtcSegment segment)
{
    static const CtcCode CODES[] = {
        [CTC_SEGMENT_RECTUM] = {"34402009", "SCT", "Rectum"},
        [CTC_SEGMENT_SIGMOID] = {"60184004", "SCT", "Sigmoid colon"},
        [CTC_SEGMENT_DESCENDING] = {"32622004", "SCT", "Descending colon"},
        [CTC_SEGMENT_TRANSVERSE] = {"485005", "SCT", "Transverse colon"},
        [CTC_SEGMENT_ASCENDING] = {"9040008", "SCT", "Ascending colon"},
        [CTC_SEGMENT_CECUM] = {"32713005", "SCT", "Cecum"},
        [CTC_SEGMENT_UNKNOWN] = {},
    };
    return CODES[segment];
}

CtcCode ctc_morphology_get_sct_code(CtcMorphology morphology)
{
    static const CtcCode CODES[] = {
        [CTC_MORPHOLOGY_SESSILE] = {"5712003", "SCT", "Sessile"},
        [CTC_MORPHOLOGY_PEDUNCULATED] = {"25126001", "SCT", "Pedunculated"},
        [CTC_MORPHOLOGY_FLAT] = {"6041008", "SCT", "Flat"},
        [CTC_MORPHOLOGY_MASS] = {},
    };
    return CODES[morphology];
}

CtcCode ctc_morphology_get_finding_code(CtcMorphology morphology)
{
    return morphology == CTC_MORPHOLOGY_MASS ? CTC_SCT("4147007", "Mass") : CTC_CODE_POLYP;
}
