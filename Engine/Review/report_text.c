#include "Engine/Review/report_text.h"

#include "Engine/Review/exam_quality.h"
#include "Engine/Review/exam_text.h"
#include "Engine/Review/findings_text.h"
#include "Engine/Review/report_terms.h"
#include "Engine/Review/translation.h"

static char *format_limitations(const GPtrArray *limitations)
{
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < limitations->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)limitations->pdata[i]);
    return g_string_free(text, false);
}

char *ctc_format_snapshot_caption(const CtcAnnotation *snapshot, guint index)
{
    GString *text = g_string_new(nullptr);
    ctc_append_message(text, "Snapshot {number}", "number", ctc_format_number("%.0f", index + 1).text, nullptr);
    if (snapshot->position != CTC_POSITION_UNKNOWN)
        g_string_append_printf(text, " (%s)", ctc_get_position_term(snapshot->position));
    if (*snapshot->text != '\0')
        g_string_append_printf(text, ": %s", snapshot->text);
    return g_string_free(text, false);
}

static char *format_snapshots(const GPtrArray *snapshots)
{
    GString *text = g_string_new(nullptr);
    for (guint i = 0; i < snapshots->len; i++) {
        g_autofree char *caption = ctc_format_snapshot_caption(snapshots->pdata[i], i);
        g_string_append_printf(text, "%s\n", caption);
    }
    return g_string_free(text, false);
}

/* @login may be nullptr. */
static char *format_person(const char *name, const char *login)
{
    return login != nullptr ? ctc_format_message("{name} (login {login})", "name", name, "login", login, nullptr)
                            : g_strdup(name);
}

/* Appends a line from @message, which may have the placeholders {signer}, {time} and {category}. */
static void append_signature_line(GString *text, const char *message, const CtcSignature *signature)
{
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(signature->time, nullptr);
    g_autofree char *date_text = g_date_time_format(time, "%Y-%m-%d");
    g_autofree char *clock_text = g_date_time_format(time, "%H:%M (UTC%:z)");
    g_autofree char *time_text = ctc_format_message("{date} at {time}", "date", date_text, "time", clock_text, nullptr);
    g_autofree char *signer = format_person(signature->signer, signature->login);
    ctc_append_message(ctc_append_separator(text, "\n"), message, "signer", signer, "time", time_text, "category",
                       ctc_category_get_name(signature->category), nullptr);
}

static char *format_signature(const CtcSignature *signature, const CtcSignature *replaced)
{
    GString *text = g_string_new(nullptr);
    if (signature == nullptr) {
        ctc_append_message(text, "Draft: not signed.", nullptr);
    } else if (signature->drafter == nullptr) {
        append_signature_line(
            text, CTC_MESSAGE("Signed by {signer} on {time}, who confirms having read the whole colon."), signature);
    } else {
        g_autofree char *drafter = format_person(signature->drafter, signature->drafter_login);
        ctc_append_message(text, "Reported by {reader}.", "reader", drafter, nullptr);
        append_signature_line(
            text, CTC_MESSAGE("Countersigned by {signer} on {time}, who confirms having read the whole colon."),
            signature);
    }
    if (replaced != nullptr)
        append_signature_line(
            text,
            signature != nullptr
                ? CTC_MESSAGE("Replaces the report signed by {signer} on {time}, category {category}.")
                : CTC_MESSAGE("Will replace the report signed by {signer} on {time}, category {category}."),
            replaced);
    return g_string_free(text, false);
}

/* @key is the untranslated title. Takes ownership of @text, and appends nothing if it is nullptr or blank. */
static void append_section(GPtrArray *sections, const char *key, char *text)
{
    if (text != nullptr && g_strstrip(text)[0] != '\0')
        ctc_report_sections_append_text(sections, key, ctc_translate(key), text);
    g_free(text);
}

static void append_exam_sections(GPtrArray *sections, const CtcReviewContext *context, const CtcAssessment *assessment)
{
    append_section(sections, CTC_MESSAGE("Indication"),
                   g_strdup(context->review->fields.texts[CTC_REPORT_TEXT_INDICATION]));
    append_section(sections, CTC_MESSAGE("Technique"), g_strdup(assessment->technique));
    append_section(sections, CTC_MESSAGE("Dose"), ctc_format_dose(&context->dose));
    append_section(sections, CTC_MESSAGE("Quality"), ctc_format_exam_quality(&assessment->grades));
    append_section(sections, CTC_MESSAGE("Coverage"), ctc_format_coverage(context));
    append_section(sections, CTC_MESSAGE("Image data"), ctc_format_image_data_notes(context->result));
    append_section(sections, CTC_MESSAGE("Limitations"), format_limitations(assessment->limitations));
}

GPtrArray *ctc_compose_report_sections(const CtcReviewContext *context, const CtcAssessment *assessment,
                                       const CtcSignature *signature)
{
    const CtcReportFields *fields = &context->review->fields;
    g_autoptr(GPtrArray) snapshots = ctc_review_list_snapshots(context->review);
    GPtrArray *sections = ctc_report_sections_new();
    append_section(sections, CTC_MESSAGE("Impression"), ctc_format_impression(assessment, fields));
    append_section(sections, CTC_MESSAGE("Recommendation"), ctc_format_recommendations(assessment, fields));
    append_section(sections, CTC_MESSAGE("Amendment"),
                   signature != nullptr ? g_strdup(signature->amendment_reason) : nullptr);
    append_exam_sections(sections, context, assessment);
    append_section(sections, CTC_MESSAGE("Findings"), ctc_format_colonic_findings(assessment));
    append_section(sections, CTC_MESSAGE("Diverticulosis"), ctc_format_diverticulosis(&assessment->grades));
    append_section(sections, CTC_MESSAGE("Earlier study"),
                   ctc_format_prior_study(context->priors, assessment->lesions));
    append_section(sections, CTC_MESSAGE("Comment"), g_strdup(fields->texts[CTC_REPORT_TEXT_COMMENT]));
    append_section(sections, CTC_MESSAGE("Extracolonic findings"), ctc_format_extracolonic_findings(fields, snapshots));
    append_section(sections, CTC_MESSAGE("Snapshots"), format_snapshots(snapshots));
    append_section(sections, CTC_MESSAGE("Assessment"), ctc_format_category_assessment(assessment, fields));
    append_section(sections, CTC_MESSAGE("Signature"),
                   format_signature(signature, ctc_review_get_latest_signature(context->review)));
    append_section(sections, CTC_MESSAGE("Notice"),
                   ctc_format_message("Prepared with Orthanc CTC, which is research software and not a certified "
                                      "medical device. Its marks are a second opinion; the findings are the signer's.",
                                      nullptr));
    return sections;
}

char *ctc_format_report_text(const GPtrArray *sections)
{
    GString *text = g_string_append_c(g_string_new(ctc_translate(CTC_REPORT_TITLE)), '\n');
    for (guint i = 0; i < sections->len; i++) {
        const CtcReportSection *section = sections->pdata[i];
        g_string_append_printf(text, "\n%s\n%s\n", section->title, section->text);
    }
    return g_string_free(text, false);
}
