/* The columns and enumerated values of the label CSV, shared by its reader and its writer. */
#pragma once

#include "Engine/Base/name_table.h"
#include "Engine/Labels/labels.h"

G_BEGIN_DECLS

/* In the order in which they are written. */
typedef enum : uint8_t {
    CTC_LABEL_COLUMN_PATIENT_ID,
    CTC_LABEL_COLUMN_STUDY_UID,
    CTC_LABEL_COLUMN_SERIES_UID,
    CTC_LABEL_COLUMN_POSITION,
    CTC_LABEL_COLUMN_KIND,
    CTC_LABEL_COLUMN_LESION,
    CTC_LABEL_COLUMN_X,
    CTC_LABEL_COLUMN_Y,
    CTC_LABEL_COLUMN_Z,
    CTC_LABEL_COLUMN_SLICE,
    CTC_LABEL_COLUMN_DIAMETER,
    CTC_LABEL_COLUMN_HEIGHT,
    CTC_LABEL_COLUMN_SEGMENT,
    CTC_LABEL_COLUMN_MORPHOLOGY,
    CTC_LABEL_COLUMN_NOTE,
    CTC_LABEL_COLUMN_HISTOLOGY,
    CTC_LABEL_COLUMN_MASK_FILE, /* these two are only read */
    CTC_LABEL_COLUMN_MASK_VALUE,
    CTC_LABEL_COLUMN_COUNT,
} CtcLabelColumn;

/* The accepted spellings of an enum's values. */
typedef struct {
    const CtcNameTable *names;   /* the canonical names, which the writer uses */
    const char *const *synonyms; /* for each value, further names separated by '|', or nullptr */
} CtcLabelVocabulary;

extern const CtcLabelVocabulary CTC_LABEL_COLUMN_VOCABULARY, CTC_LABEL_KIND_VOCABULARY, CTC_LABEL_POSITION_VOCABULARY,
    CTC_LABEL_SEGMENT_VOCABULARY, CTC_LABEL_MORPHOLOGY_VOCABULARY, CTC_LABEL_HISTOLOGY_VOCABULARY;

/* Returns the value whose name or synonym is @text, ignoring case, spaces and punctuation, or -1 if there is none. */
int ctc_label_vocabulary_find_value(const CtcLabelVocabulary *vocabulary, const char *text);

/* Returns the static canonical name of @value. */
const char *ctc_label_vocabulary_get_name(const CtcLabelVocabulary *vocabulary, int value);

G_END_DECLS
