#include "Engine/Model/position.h"

#include <string.h>

static const char *const NAMES[] = {
    [CTC_POSITION_UNKNOWN] = "Unknown",
    [CTC_POSITION_SUPINE] = "Supine",
    [CTC_POSITION_PRONE] = "Prone",
    [CTC_POSITION_LEFT_DECUBITUS] = "LeftDecubitus",
    [CTC_POSITION_RIGHT_DECUBITUS] = "RightDecubitus",
};

const CtcNameTable CTC_POSITION_NAMES = CTC_NAME_TABLE(NAMES);

const char *ctc_position_get_name(CtcPosition position)
{
    return ctc_name_table_get_name(&CTC_POSITION_NAMES, position);
}

bool ctc_position_parse_name(const char *name, CtcPosition *position)
{
    int value = ctc_name_table_find_value(&CTC_POSITION_NAMES, name);
    if (value >= 0)
        *position = (CtcPosition)value;
    return value >= 0;
}

static const struct {
    const char *dicom_code;
    CtcVec3 gravity;
} POSITIONS[] = {
    [CTC_POSITION_UNKNOWN] = {"", {0, 0, 0}},
    [CTC_POSITION_SUPINE] = {"S", {0, 1, 0}},
    [CTC_POSITION_PRONE] = {"P", {0, -1, 0}},
    [CTC_POSITION_LEFT_DECUBITUS] = {"DL", {1, 0, 0}},
    [CTC_POSITION_RIGHT_DECUBITUS] = {"DR", {-1, 0, 0}},
};

CtcVec3 ctc_position_get_gravity(CtcPosition position)
{
    return POSITIONS[position].gravity;
}

CtcPosition ctc_position_infer_from_gravity(CtcVec3 gravity)
{
    CtcPosition best = CTC_POSITION_UNKNOWN;
    for (CtcPosition position = CTC_POSITION_SUPINE; position <= CTC_POSITION_RIGHT_DECUBITUS; position++)
        if (ctc_vec3_dot(gravity, POSITIONS[position].gravity) > ctc_vec3_dot(gravity, POSITIONS[best].gravity))
            best = position;
    return best;
}

const char *ctc_position_get_dicom_code(CtcPosition position)
{
    return POSITIONS[position].dicom_code;
}

CtcPosition ctc_position_parse_dicom(const char *patient_position)
{
    constexpr size_t PREFIX_LENGTH = sizeof "HF" - 1;
    if (strlen(patient_position) > PREFIX_LENGTH)
        for (CtcPosition position = CTC_POSITION_SUPINE; position <= CTC_POSITION_RIGHT_DECUBITUS; position++)
            if (g_ascii_strcasecmp(patient_position + PREFIX_LENGTH, POSITIONS[position].dicom_code) == 0)
                return position;
    return CTC_POSITION_UNKNOWN;
}
