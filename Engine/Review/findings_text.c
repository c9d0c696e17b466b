#include "Engine/Review/findings_text.h"

#include "Engine/Review/lesion_text.h"
#include "Engine/Review/prior_study.h"
#include "Engine/Review/report_terms.h"
#include "Engine/Review/translation.h"

static GString *start_line(GString *text)
{
    return ctc_append_separator(text, "\n");
}

static void append_lesion_line(GString *text, const CtcLesionView *view, const char *description)
{
    ctc_append_message(start_line(text), "Lesion {number}: {description}", "number",
                       ctc_format_number("%.0f", view->number).text, "description", description, nullptr);
}

static void append_category(GString *text, CtcCategory category)
{
    if (category == CTC_CATEGORY_NONE)
        ctc_append_message(text, "No category yet.", nullptr);
    else
        ctc_append_message(text, "C-RADS 2023 category {category}: {meaning}.", "category",
                           ctc_category_get_name(category), "meaning", ctc_category_get_meaning(category), nullptr);
}

/* Returns the description of @finding with its size, and without a final period. */
static char *format_extracolonic_summary(const CtcExtracolonicFinding *finding)
{
    GString *text = g_string_new(finding->description);
    if (g_str_has_suffix(text->str, "."))
        g_string_truncate(text, text->len - 1);
    if (!isnan(finding->size_mm))
        ctc_append_message(g_string_append(text, ", "), "{size} mm", "size",
                           ctc_format_number("%.4g", finding->size_mm).text, nullptr);
    return g_string_free(text, false);
}

char *ctc_format_impression(const CtcAssessment *assessment, const CtcReportFields *fields)
{
    GString *text = g_string_new(nullptr);
    append_category(text, assessment->category);
    g_autoptr(GPtrArray) lesions = ctc_select_accepted_lesions(assessment->lesions);
    for (guint i = 0; i < lesions->len; i++) {
        g_autofree char *summary = ctc_format_lesion_summary(lesions->pdata[i]);
        append_lesion_line(text, lesions->pdata[i], summary);
        g_string_append_c(text, '.');
    }
    if (lesions->len == 0 && assessment->category == CTC_CATEGORY_C1)
        ctc_append_message(start_line(text), "No polyp of 6 mm or more.", nullptr);
    if (assessment->limitations->len > 0)
        ctc_append_message(start_line(text), "The exam has limitations, which are stated below.", nullptr);
    bool needs_work_up = fields->extracolonic == CTC_EXTRACOLONIC_E3 || fields->extracolonic == CTC_EXTRACOLONIC_E4;
    g_autoptr(GString) summaries = g_string_new(nullptr);
    for (guint i = 0; needs_work_up && i < fields->extracolonic_findings->len; i++) {
        g_autofree char *summary = format_extracolonic_summary(ctc_report_fields_get_finding(fields, i));
        g_string_append(ctc_append_separator(summaries, "; "), summary);
    }
    if (summaries->len > 0)
        ctc_append_message(start_line(text), "Extracolonic, {category}: {findings}.", "category",
                           ctc_extracolonic_get_name(fields->extracolonic), "findings", summaries->str, nullptr);
    return g_string_free(text, false);
}

char *ctc_format_recommendations(const CtcAssessment *assessment, const CtcReportFields *fields)
{
    g_autoptr(GString) extracolonic = g_string_new(nullptr);
    for (guint i = 0; i < fields->extracolonic_findings->len; i++) {
        const CtcExtracolonicFinding *finding = ctc_report_fields_get_finding(fields, i);
        g_autofree char *summary = format_extracolonic_summary(finding);
        if (*finding->recommendation != '\0')
            ctc_append_message(start_line(extracolonic), "{finding}: {recommendation}", "finding", summary,
                               "recommendation", finding->recommendation, nullptr);
    }
    if (extracolonic->len == 0)
        return g_strdup(assessment->recommendation);
    /* The colon's recommendation is labeled, so that "Continue routine screening" is not read as the whole advice. */
    GString *text = g_string_new(nullptr);
    if (*assessment->recommendation != '\0')
        ctc_append_message(text, "Colon: {recommendation}", "recommendation", assessment->recommendation, nullptr);
    return g_string_free(g_string_append(start_line(text), extracolonic->str), false);
}

char *ctc_format_colonic_findings(const CtcAssessment *assessment)
{
    g_autoptr(GPtrArray) lesions = ctc_select_accepted_lesions(assessment->lesions);
    if (lesions->len == 0 && assessment->category == CTC_CATEGORY_C1)
        return ctc_format_message("No polyp of 6 mm or more.", nullptr);
    if (lesions->len == 0 && assessment->category == CTC_CATEGORY_C0)
        return ctc_format_message("No lesion is recorded in the parts that could be assessed.", nullptr);
    if (lesions->len == 0)
        return ctc_format_message("No lesion is recorded.", nullptr);
    GString *text = g_string_new(nullptr);
    bool has_distance = false;
    for (guint i = 0; i < lesions->len; i++) {
        g_autofree char *description = ctc_format_lesion_description(lesions->pdata[i]);
        append_lesion_line(text, lesions->pdata[i], description);
        has_distance |= ctc_is_lesion_distance_reported(lesions->pdata[i]);
    }
    if (has_distance)
        ctc_append_message(start_line(text),
                           "A distance from the anus follows the distended colon, and reads longer than a "
                           "colonoscope's.",
                           nullptr);
    return g_string_free(text, false);
}

static bool is_paired_with_accepted_lesion(const char *prior_id, const GPtrArray *views)
{
    for (guint i = 0; i < views->len; i++) {
        const CtcLesion *lesion = ((const CtcLesionView *)views->pdata[i])->lesion;
        if (lesion->decision == CTC_DECISION_ACCEPTED && ctc_lesion_find_pairing(lesion, prior_id) >= 0)
            return true;
    }
    return false;
}

char *ctc_format_prior_study(const GPtrArray *priors, const GPtrArray *views)
{
    if (priors->len == 0)
        return g_strdup("");
    const CtcPriorStudy *prior = priors->pdata[0];
    g_autofree char *date = ctc_format_prior_date(prior->study_date);
    GString *text = g_string_new(nullptr);
    ctc_append_message(text, "CT colonography of {date}, category {category}.", "date", date, "category",
                       ctc_category_get_name(prior->category), nullptr);
    for (guint i = 0; i < prior->lesions->len; i++) {
        const CtcLesionView *earlier = prior->lesions->pdata[i];
        g_autofree char *summary = ctc_format_lesion_summary(earlier);
        if (!is_paired_with_accepted_lesion(earlier->id, views))
            ctc_append_message(start_line(text), "Not paired with a finding of today: {lesion}.", "lesion", summary,
                               nullptr);
    }
    return g_string_free(text, false);
}

char *ctc_format_extracolonic_findings(const CtcReportFields *fields, const GPtrArray *snapshots)
{
    GString *text = g_string_new(nullptr);
    if (fields->extracolonic == CTC_EXTRACOLONIC_NOT_ASSESSED)
        ctc_append_message(text, "Not assessed.", nullptr);
    else
        ctc_append_message(text, "Category {category}: {meaning}.", "category",
                           ctc_extracolonic_get_name(fields->extracolonic), "meaning",
                           ctc_extracolonic_get_meaning(fields->extracolonic), nullptr);
    for (guint i = 0; i < fields->extracolonic_findings->len; i++) {
        const CtcExtracolonicFinding *finding = ctc_report_fields_get_finding(fields, i);
        g_autofree char *summary = format_extracolonic_summary(finding);
        g_string_append_printf(start_line(text), "%s.", summary);
        for (guint j = 0; j < snapshots->len; j++)
            if (g_strcmp0(((const CtcAnnotation *)snapshots->pdata[j])->id, finding->snapshot_id) == 0)
                ctc_append_message(g_string_append_c(text, ' '), "See snapshot {number}.", "number",
                                   ctc_format_number("%.0f", j + 1).text, nullptr);
    }
    return g_string_free(text, false);
}

char *ctc_format_category_assessment(const CtcAssessment *assessment, const CtcReportFields *fields)
{
    GString *text = g_string_new(nullptr);
    append_category(text, assessment->category);
    if (assessment->category == CTC_CATEGORY_NONE)
        return g_string_free(text, false);
    g_string_append_c(text, ' ');
    const CtcSuggestion *suggestion = &assessment->suggestion;
    if (suggestion->category == assessment->category)
        return g_string_free(g_string_append(text, suggestion->reason), false);
    if (suggestion->category == CTC_CATEGORY_NONE)
        ctc_append_message(text, "Chosen by the reader.", nullptr);
    else
        ctc_append_message(text, "Chosen by the reader in place of the suggested {category}.", "category",
                           ctc_category_get_name(suggestion->category), nullptr);
    g_string_append_printf(text, " %s", fields->texts[CTC_REPORT_TEXT_CATEGORY_REASON]);
    return g_string_free(text, false);
}
