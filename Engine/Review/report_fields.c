#include "Engine/Review/report_fields.h"

#include <math.h>
#include <string.h>

static const char *const FIELD_NAMES[] = {
    [CTC_REPORT_TEXT_INDICATION] = "Indication",
    [CTC_REPORT_TEXT_TECHNIQUE] = "Technique",
    [CTC_REPORT_TEXT_COMMENT] = "Comment",
    [CTC_REPORT_TEXT_RECOMMENDATION] = "Recommendation",
    [CTC_REPORT_TEXT_CATEGORY_REASON] = "CategoryReason",
    [CTC_REPORT_FIELD_CATEGORY] = "Category",
    [CTC_REPORT_FIELD_EXTRACOLONIC] = "Extracolonic",
    [CTC_REPORT_FIELD_SEGMENTS] = "Segments",
    [CTC_REPORT_FIELD_EXTRACOLONIC_FINDINGS] = "ExtracolonicFindings",
};

const CtcNameTable CTC_REPORT_FIELD_NAMES = CTC_NAME_TABLE(FIELD_NAMES);
const CtcNameTable CTC_REPORT_TEXT_NAMES = {FIELD_NAMES, CTC_REPORT_TEXT_COUNT};

static void clear_finding(void *data)
{
    CtcExtracolonicFinding *finding = data;
    g_free(finding->description);
    g_free(finding->snapshot_id);
    g_free(finding->recommendation);
}

CtcReportFields ctc_make_report_fields(void)
{
    CtcReportFields fields = {.category = CTC_CATEGORY_NONE, .extracolonic = CTC_EXTRACOLONIC_NOT_ASSESSED};
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        fields.texts[i] = g_strdup("");
    fields.extracolonic_findings = g_array_new(false, false, sizeof(CtcExtracolonicFinding));
    g_array_set_clear_func(fields.extracolonic_findings, clear_finding);
    return fields;
}

CtcReportFields ctc_report_fields_copy(const CtcReportFields *fields)
{
    CtcReportEdit edit = {.values = *fields};
    memset(edit.sets_field, true, sizeof edit.sets_field);
    CtcReportFields copy = ctc_make_report_fields();
    ctc_report_fields_apply_edit(&copy, &edit);
    copy.grades = fields->grades;
    return copy;
}

void ctc_report_fields_clear(CtcReportFields *fields)
{
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        g_clear_pointer(&fields->texts[i], g_free);
    g_clear_pointer(&fields->extracolonic_findings, g_array_unref);
}

void ctc_report_fields_add_finding(CtcReportFields *fields, const CtcExtracolonicFinding *finding)
{
    CtcExtracolonicFinding copy = {g_strdup(finding->description), finding->size_mm, g_strdup(finding->snapshot_id),
                                   g_strdup(finding->recommendation)};
    g_array_append_val(fields->extracolonic_findings, copy);
}

bool ctc_report_fields_has_grades(const CtcReportFields *fields)
{
    return memcmp(&fields->grades, &(CtcSegmentGrades){}, sizeof fields->grades) != 0;
}

bool ctc_report_fields_has_entries(const CtcReportFields *fields)
{
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        if (fields->texts[i][0] != '\0')
            return true;
    return fields->category != CTC_CATEGORY_NONE || fields->extracolonic != CTC_EXTRACOLONIC_NOT_ASSESSED ||
           ctc_report_fields_has_grades(fields) || fields->extracolonic_findings->len > 0;
}

void ctc_report_fields_apply_edit(CtcReportFields *fields, const CtcReportEdit *edit)
{
    const CtcReportFields *values = &edit->values;
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        if (edit->sets_field[i]) {
            g_free(fields->texts[i]);
            fields->texts[i] = g_strdup(values->texts[i]);
        }
    if (edit->sets_field[CTC_REPORT_FIELD_CATEGORY])
        fields->category = values->category;
    if (edit->sets_field[CTC_REPORT_FIELD_EXTRACOLONIC])
        fields->extracolonic = values->extracolonic;
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++)
        for (int aspect = 0; aspect < CTC_ASPECT_COUNT; aspect++)
            if (edit->sets_grade[segment][aspect])
                fields->grades.values[segment][aspect] = values->grades.values[segment][aspect];
    if (!edit->sets_field[CTC_REPORT_FIELD_EXTRACOLONIC_FINDINGS])
        return;
    g_array_set_size(fields->extracolonic_findings, 0);
    for (guint i = 0; i < values->extracolonic_findings->len; i++)
        ctc_report_fields_add_finding(fields, ctc_report_fields_get_finding(values, i));
}

static bool has_finding(const CtcReportFields *fields, const CtcExtracolonicFinding *finding)
{
    for (guint i = 0; i < fields->extracolonic_findings->len; i++) {
        const CtcExtracolonicFinding *own = ctc_report_fields_get_finding(fields, i);
        if (g_str_equal(own->description, finding->description) &&
            g_str_equal(own->recommendation, finding->recommendation) &&
            g_strcmp0(own->snapshot_id, finding->snapshot_id) == 0 &&
            (own->size_mm == finding->size_mm || (isnan(own->size_mm) && isnan(finding->size_mm))))
            return true;
    }
    return false;
}

static bool has_all_findings(const CtcReportFields *fields, const CtcReportFields *other)
{
    for (guint i = 0; i < other->extracolonic_findings->len; i++)
        if (!has_finding(fields, ctc_report_fields_get_finding(other, i)))
            return false;
    return true;
}

static bool are_choices_compatible(int a, int b, int unset_value)
{
    return a == b || a == unset_value || b == unset_value;
}

static int combine_choices(int a, int b, int unset_value)
{
    if (!are_choices_compatible(a, b, unset_value))
        return unset_value;
    return a != unset_value ? a : b;
}

bool ctc_are_report_fields_compatible(const CtcReportFields *a, const CtcReportFields *b)
{
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        if (a->texts[i][0] != '\0' && b->texts[i][0] != '\0' && !g_str_equal(a->texts[i], b->texts[i]))
            return false;
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++)
        for (int aspect = 0; aspect < CTC_ASPECT_COUNT; aspect++)
            if (!are_choices_compatible(a->grades.values[segment][aspect], b->grades.values[segment][aspect],
                                        CTC_GRADE_UNSET))
                return false;
    return are_choices_compatible(a->category, b->category, CTC_CATEGORY_NONE) &&
           are_choices_compatible(a->extracolonic, b->extracolonic, CTC_EXTRACOLONIC_NOT_ASSESSED) &&
           (has_all_findings(a, b) || has_all_findings(b, a));
}

void ctc_report_fields_combine_entries(CtcReportFields *fields, const CtcReportFields *other)
{
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++) {
        if (strstr(fields->texts[i], other->texts[i]) != nullptr)
            continue;
        g_autofree char *own_text = fields->texts[i];
        fields->texts[i] = g_strconcat(own_text, own_text[0] != '\0' ? "\n" : "", other->texts[i], nullptr);
    }
    fields->category = combine_choices(fields->category, other->category, CTC_CATEGORY_NONE);
    fields->extracolonic = combine_choices(fields->extracolonic, other->extracolonic, CTC_EXTRACOLONIC_NOT_ASSESSED);
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++)
        for (int aspect = 0; aspect < CTC_ASPECT_COUNT; aspect++) {
            CtcGrade *grade = &fields->grades.values[segment][aspect];
            *grade = combine_choices(*grade, other->grades.values[segment][aspect], CTC_GRADE_UNSET);
        }
    for (guint i = 0; i < other->extracolonic_findings->len; i++)
        if (!has_finding(fields, ctc_report_fields_get_finding(other, i)))
            ctc_report_fields_add_finding(fields, ctc_report_fields_get_finding(other, i));
}
