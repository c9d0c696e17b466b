#include "Engine/Labels/label_schema.h"

#include <string.h>

static const char *const COLUMN_NAMES[CTC_LABEL_COLUMN_COUNT] = {
    [CTC_LABEL_COLUMN_PATIENT_ID] = "PatientID",
    [CTC_LABEL_COLUMN_STUDY_UID] = "StudyInstanceUID",
    [CTC_LABEL_COLUMN_SERIES_UID] = "SeriesInstanceUID",
    [CTC_LABEL_COLUMN_POSITION] = "Position",
    [CTC_LABEL_COLUMN_KIND] = "Label",
    [CTC_LABEL_COLUMN_LESION] = "Lesion",
    [CTC_LABEL_COLUMN_X] = "X",
    [CTC_LABEL_COLUMN_Y] = "Y",
    [CTC_LABEL_COLUMN_Z] = "Z",
    [CTC_LABEL_COLUMN_SLICE] = "Slice",
    [CTC_LABEL_COLUMN_DIAMETER] = "DiameterMm",
    [CTC_LABEL_COLUMN_HEIGHT] = "HeightMm",
    [CTC_LABEL_COLUMN_SEGMENT] = "Segment",
    [CTC_LABEL_COLUMN_MORPHOLOGY] = "Morphology",
    [CTC_LABEL_COLUMN_NOTE] = "Note",
    [CTC_LABEL_COLUMN_HISTOLOGY] = "Histology",
    [CTC_LABEL_COLUMN_MASK_FILE] = "MaskFile",
    [CTC_LABEL_COLUMN_MASK_VALUE] = "MaskValue",
};
static const char *const COLUMN_SYNONYMS[CTC_LABEL_COLUMN_COUNT] = {
    [CTC_LABEL_COLUMN_PATIENT_ID] = "patient|tciapatientid|subjectid",
    [CTC_LABEL_COLUMN_STUDY_UID] = "studyuid|study",
    [CTC_LABEL_COLUMN_SERIES_UID] = "seriesuid|series",
    [CTC_LABEL_COLUMN_POSITION] = "patientposition",
    [CTC_LABEL_COLUMN_LESION] = "lesionid|polyp|polypid",
    [CTC_LABEL_COLUMN_X] = "xmm",
    [CTC_LABEL_COLUMN_Y] = "ymm",
    [CTC_LABEL_COLUMN_Z] = "zmm",
    [CTC_LABEL_COLUMN_SLICE] = "slicenumber|sliceno|instancenumber",
    [CTC_LABEL_COLUMN_DIAMETER] = "diameter|size|sizemm",
    [CTC_LABEL_COLUMN_HEIGHT] = "height",
    [CTC_LABEL_COLUMN_MORPHOLOGY] = "shape",
    [CTC_LABEL_COLUMN_NOTE] = "notes|comment",
};
static const CtcNameTable COLUMN_TABLE = CTC_NAME_TABLE(COLUMN_NAMES);

static const char *const KIND_NAMES[] = {"Lesion", "Negative", "Rejected", "Undecided", "Partial"};
static const char *const KIND_SYNONYMS[G_N_ELEMENTS(KIND_NAMES)] = {[CTC_LABEL_LESION] = "polyp|positive"};
static const CtcNameTable KIND_TABLE = CTC_NAME_TABLE(KIND_NAMES);

static const char *const SEGMENT_SYNONYMS[CTC_SEGMENT_UNKNOWN + 1] = {
    [CTC_SEGMENT_SIGMOID] = "sigmoidcolon",
    [CTC_SEGMENT_DESCENDING] = "descendingcolon",
    [CTC_SEGMENT_TRANSVERSE] = "transversecolon|splenicflexure|hepaticflexure",
    [CTC_SEGMENT_ASCENDING] = "ascendingcolon",
    [CTC_SEGMENT_CECUM] = "caecum",
};
static const char *const MORPHOLOGY_SYNONYMS[CTC_MORPHOLOGY_MASS + 1] = {[CTC_MORPHOLOGY_PEDUNCULATED] = "stalked"};
static const char *const HISTOLOGY_SYNONYMS[CTC_HISTOLOGY_COUNT] = {
    [CTC_HISTOLOGY_CARCINOMA] = "adenocarcinoma|cancer",
    [CTC_HISTOLOGY_ADVANCED_ADENOMA] = "villous|villousadenoma|tubulovillous|tubulovillousadenoma|highgradedysplasia",
    [CTC_HISTOLOGY_ADENOMA] = "tubular|tubularadenoma|adenomatous",
    [CTC_HISTOLOGY_SERRATED] = "sessileserratedlesion|sessileserratedadenoma|traditionalserratedadenoma",
    [CTC_HISTOLOGY_HYPERPLASTIC] = "hyperplasticpolyp",
    [CTC_HISTOLOGY_NORMAL] = "normalmucosa",
};
static const char *const POSITION_SYNONYMS[CTC_POSITION_RIGHT_DECUBITUS + 1] = {};

const CtcLabelVocabulary CTC_LABEL_COLUMN_VOCABULARY = {&COLUMN_TABLE, COLUMN_SYNONYMS};
const CtcLabelVocabulary CTC_LABEL_KIND_VOCABULARY = {&KIND_TABLE, KIND_SYNONYMS};
const CtcLabelVocabulary CTC_LABEL_POSITION_VOCABULARY = {&CTC_POSITION_NAMES, POSITION_SYNONYMS};
const CtcLabelVocabulary CTC_LABEL_SEGMENT_VOCABULARY = {&CTC_SEGMENT_NAMES, SEGMENT_SYNONYMS};
const CtcLabelVocabulary CTC_LABEL_MORPHOLOGY_VOCABULARY = {&CTC_MORPHOLOGY_NAMES, MORPHOLOGY_SYNONYMS};
const CtcLabelVocabulary CTC_LABEL_HISTOLOGY_VOCABULARY = {&CTC_HISTOLOGY_NAMES, HISTOLOGY_SYNONYMS};

/* Compares the letters and digits of @text with @name, which ends at a '|' or at the end of the string. */
static bool matches_name(const char *text, const char *name)
{
    for (; *text != '\0'; text++)
        if (g_ascii_isalnum(*text) && g_ascii_tolower(*text) != g_ascii_tolower(*name++))
            return false;
    return *name == '\0' || *name == '|';
}

static bool matches_synonym(const char *text, const char *synonyms)
{
    for (const char *name = synonyms; name != nullptr && *name != '\0';
         name += strcspn(name, "|"), name += *name == '|')
        if (matches_name(text, name))
            return true;
    return false;
}

int ctc_label_vocabulary_find_value(const CtcLabelVocabulary *vocabulary, const char *text)
{
    for (int value = 0; value < vocabulary->names->count; value++)
        if (matches_name(text, ctc_label_vocabulary_get_name(vocabulary, value)) ||
            matches_synonym(text, vocabulary->synonyms[value]))
            return value;
    return -1;
}

const char *ctc_label_vocabulary_get_name(const CtcLabelVocabulary *vocabulary, int value)
{
    return ctc_name_table_get_name(vocabulary->names, value);
}
