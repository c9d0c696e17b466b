#include "Engine/Review/report_blockers.h"

static bool is_blank(const char *text)
{
    g_autofree char *copy = g_strdup(text);
    return *g_strstrip(copy) == '\0';
}

/* Returns the message of the blocker, or nullptr if there is none. */
static const char *check_extracolonic_findings(const CtcReportFields *fields)
{
    if (fields->extracolonic == CTC_EXTRACOLONIC_NOT_ASSESSED && fields->extracolonic_findings->len > 0)
        return "The extracolonic findings need an extracolonic category.";
    if (fields->extracolonic != CTC_EXTRACOLONIC_E3 && fields->extracolonic != CTC_EXTRACOLONIC_E4)
        return nullptr;
    for (guint i = 0; i < fields->extracolonic_findings->len; i++)
        if (*ctc_report_fields_get_finding(fields, i)->recommendation != '\0')
            return nullptr;
    return "E3 and E4 need an extracolonic finding with a recommendation.";
}

void ctc_assessment_add_report_blockers(CtcAssessment *assessment, const CtcReportFields *fields)
{
    CtcCategory suggested = assessment->suggestion.category;
    if (suggested != CTC_CATEGORY_NONE && assessment->category != suggested &&
        is_blank(fields->texts[CTC_REPORT_TEXT_CATEGORY_REASON]))
        ctc_assessment_add_blocker(assessment, CTC_BLOCKER_CATEGORY_REASON_MISSING,
                                   "A category other than the suggested one needs a reason.");
    const char *message = check_extracolonic_findings(fields);
    if (message != nullptr)
        ctc_assessment_add_blocker(assessment, CTC_BLOCKER_EXTRACOLONIC_INCOMPLETE, message);
}
