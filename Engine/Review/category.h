/* The categories of C-RADS 2023: Yee et al., Radiology 2024;310(1). */
#pragma once

#include <stdint.h>

#include "Engine/Base/name_table.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_CATEGORY_C0,
    CTC_CATEGORY_C1,
    CTC_CATEGORY_C2A,
    CTC_CATEGORY_C2B,
    CTC_CATEGORY_C3,
    CTC_CATEGORY_C4,
    CTC_CATEGORY_NONE, /* null in JSON */
} CtcCategory;

typedef enum : uint8_t {
    CTC_EXTRACOLONIC_NOT_ASSESSED,
    CTC_EXTRACOLONIC_E0,
    CTC_EXTRACOLONIC_E1_E2,
    CTC_EXTRACOLONIC_E3,
    CTC_EXTRACOLONIC_E4,
} CtcExtracolonicCategory;

/** CTC_CATEGORY_NAMES does not include CTC_CATEGORY_NONE. */
extern const CtcNameTable CTC_CATEGORY_NAMES, CTC_EXTRACOLONIC_NAMES;

/** Returns the static name of @category, such as "C2a", or nullptr for CTC_CATEGORY_NONE. */
const char *ctc_category_get_name(CtcCategory category);

/** Returns the translated definition of @category, such as "indeterminate polyp", or "" for CTC_CATEGORY_NONE. */
const char *ctc_category_get_meaning(CtcCategory category);

/** Returns the translated default recommendation for @category, or "" for CTC_CATEGORY_NONE. */
const char *ctc_category_get_recommendation(CtcCategory category);

/** Makes a copy of @text the default recommendation for @category, until ctc_translations_clear(). */
void ctc_category_set_recommendation(CtcCategory category, const char *text);

/** A code of the scheme DCM. Its strings are static. */
typedef struct {
    const char *value, *meaning;
} CtcCategoryCode;

/** Returns the code of @category in DICOM's CID 6200. @category is not CTC_CATEGORY_NONE. */
CtcCategoryCode ctc_category_get_dicom_code(CtcCategory category);

/** Returns the static name of @category, such as "E1/E2". */
const char *ctc_extracolonic_get_name(CtcExtracolonicCategory category);

/** Returns the translated definition of @category, such as "limited examination". */
const char *ctc_extracolonic_get_meaning(CtcExtracolonicCategory category);

G_END_DECLS
