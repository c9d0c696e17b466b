#include "Engine/Review/category.h"

#include "Engine/Review/translation.h"

static const char *const CATEGORY_NAMES[] = {
    [CTC_CATEGORY_C0] = "C0",   [CTC_CATEGORY_C1] = "C1", [CTC_CATEGORY_C2A] = "C2a",
    [CTC_CATEGORY_C2B] = "C2b", [CTC_CATEGORY_C3] = "C3", [CTC_CATEGORY_C4] = "C4",
};

static const struct {
    const char *meaning, *recommendation;
} CATEGORY_DEFINITIONS[] = {
    [CTC_CATEGORY_C0] =
        {CTC_MESSAGE("inadequate study, or awaiting prior comparisons"),
         CTC_MESSAGE("Repeat CT colonography or use another test; amend this report if prior studies are awaited.")},
    [CTC_CATEGORY_C1] = {CTC_MESSAGE("normal colon or benign lesion"),
                         CTC_MESSAGE("Continue routine screening, every 5 to 10 years.")},
    [CTC_CATEGORY_C2A] = {CTC_MESSAGE("indeterminate polyp"),
                          CTC_MESSAGE("Repeat CT colonography in 3 years, or colonoscopy.")},
    [CTC_CATEGORY_C2B] = {CTC_MESSAGE("mass-like, probably benign diverticular narrowing"),
                          CTC_MESSAGE(
                              "Repeat CT colonography in 5 years if likely benign, or within 3 years if uncertain.")},
    [CTC_CATEGORY_C3] = {CTC_MESSAGE("polyp, possibly advanced adenoma"), CTC_MESSAGE("Colonoscopy with polypectomy.")},
    [CTC_CATEGORY_C4] = {CTC_MESSAGE("colonic mass, likely malignant"),
                         CTC_MESSAGE("Surgical or oncological referral, with or without colonoscopic biopsy.")},
    [CTC_CATEGORY_NONE] = {"", ""},
};

static const char *const EXTRACOLONIC_NAMES[] = {
    [CTC_EXTRACOLONIC_NOT_ASSESSED] = "NotAssessed",
    [CTC_EXTRACOLONIC_E0] = "E0",
    [CTC_EXTRACOLONIC_E1_E2] = "E1/E2",
    [CTC_EXTRACOLONIC_E3] = "E3",
    [CTC_EXTRACOLONIC_E4] = "E4",
};

static const char *const EXTRACOLONIC_MEANINGS[] = {
    [CTC_EXTRACOLONIC_NOT_ASSESSED] = CTC_MESSAGE("not assessed"),
    [CTC_EXTRACOLONIC_E0] = CTC_MESSAGE("limited examination"),
    [CTC_EXTRACOLONIC_E1_E2] = CTC_MESSAGE("no finding that needs work-up"),
    [CTC_EXTRACOLONIC_E3] = CTC_MESSAGE("indeterminate finding, likely unimportant"),
    [CTC_EXTRACOLONIC_E4] = CTC_MESSAGE("likely important finding"),
};

const CtcNameTable CTC_CATEGORY_NAMES = CTC_NAME_TABLE(CATEGORY_NAMES);
const CtcNameTable CTC_EXTRACOLONIC_NAMES = CTC_NAME_TABLE(EXTRACOLONIC_NAMES);

const char *ctc_category_get_name(CtcCategory category)
{
    return category != CTC_CATEGORY_NONE ? ctc_name_table_get_name(&CTC_CATEGORY_NAMES, category) : nullptr;
}

const char *ctc_category_get_meaning(CtcCategory category)
{
    return ctc_translate(CATEGORY_DEFINITIONS[category].meaning);
}

const char *ctc_category_get_recommendation(CtcCategory category)
{
    return ctc_translate(CATEGORY_DEFINITIONS[category].recommendation);
}

void ctc_category_set_recommendation(CtcCategory category, const char *text)
{
    ctc_translations_set_message(CATEGORY_DEFINITIONS[category].recommendation, text);
}

/* CID 6200 predates C-RADS 2023, and has one code for C2a and C2b. */
CtcCategoryCode ctc_category_get_dicom_code(CtcCategory category)
{
    static const CtcCategoryCode CODES[] = {
        [CTC_CATEGORY_C0] = {"112240", "C0 - Inadequate Study/Awaiting Prior Comparisons"},
        [CTC_CATEGORY_C1] = {"112241", "C1 - Normal Colon or Benign Lesion"},
        [CTC_CATEGORY_C2A] = {"112242", "C2 - Intermediate Polyp or Indeterminate Finding"},
        [CTC_CATEGORY_C2B] = {"112242", "C2 - Intermediate Polyp or Indeterminate Finding"},
        [CTC_CATEGORY_C3] = {"112243", "C3 - Polyp, Possibly Advanced Adenoma"},
        [CTC_CATEGORY_C4] = {"112244", "C4 - Colonic Mass, Likely Malignant"},
    };
    return CODES[category];
}

const char *ctc_extracolonic_get_name(CtcExtracolonicCategory category)
{
    return ctc_name_table_get_name(&CTC_EXTRACOLONIC_NAMES, category);
}

const char *ctc_extracolonic_get_meaning(CtcExtracolonicCategory category)
{
    return ctc_translate(EXTRACOLONIC_MEANINGS[category]);
}
