#include "Engine/Review/report_fields_json.h"

#include <string.h>

#include "Engine/Review/error.h"
#include "Engine/Review/json_members.h"
#include "Engine/Review/json_values.h"

constexpr size_t MAX_FINDING_COUNT = 20;
constexpr long MAX_FINDING_TEXT_LENGTH = 1000;
constexpr double MAX_FINDING_SIZE_MM = 1000;

json_t *ctc_segment_grades_to_json(const CtcSegmentGrades *grades)
{
    json_t *json = json_object();
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++) {
        json_t *row = json_object();
        for (int aspect = 0; aspect < CTC_ASPECT_COUNT; aspect++) {
            CtcGrade grade = grades->values[segment][aspect];
            json_object_set_new(row, ctc_name_table_get_name(&CTC_ASPECT_NAMES, aspect),
                                ctc_json_encode_enum(&CTC_GRADE_NAMES, grade, grade != CTC_GRADE_UNSET));
        }
        json_object_set_new(json, ctc_segment_get_name(segment), row);
    }
    return json;
}

json_t *ctc_report_fields_to_view_json(const CtcReportFields *fields)
{
    json_t *json = json_pack("{ss? ss}", "Category", ctc_category_get_name(fields->category), "Extracolonic",
                             ctc_extracolonic_get_name(fields->extracolonic));
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        json_object_set_new(json, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i), json_string(fields->texts[i]));
    json_t *findings = json_array();
    for (guint i = 0; i < fields->extracolonic_findings->len; i++) {
        const CtcExtracolonicFinding *finding = ctc_report_fields_get_finding(fields, i);
        json_array_append_new(findings, json_pack("{ss so ss? ss}", "Description", finding->description, "SizeMm",
                                                  ctc_json_encode_number(finding->size_mm), "Snapshot",
                                                  finding->snapshot_id, "Recommendation", finding->recommendation));
    }
    json_object_set_new(json, "Segments", ctc_segment_grades_to_json(&fields->grades));
    json_object_set_new(json, "ExtracolonicFindings", findings);
    return json;
}

json_t *ctc_report_fields_to_json(const CtcReportFields *fields)
{
    json_t *json = ctc_report_fields_to_view_json(fields);
    if (!ctc_report_fields_has_grades(fields))
        json_object_del(json, "Segments");
    if (fields->extracolonic_findings->len == 0)
        json_object_del(json, "ExtracolonicFindings");
    return json;
}

static CtcGrade read_grade(const CtcJsonReader *row, CtcSegmentAspect aspect)
{
    const char *key = ctc_name_table_get_name(&CTC_ASPECT_NAMES, aspect);
    const char *name = ctc_json_read_nullable_string(row, key);
    if (name == nullptr)
        return CTC_GRADE_UNSET;
    g_autoptr(GString) expected = g_string_new("null");
    for (int grade = CTC_GRADE_ADEQUATE; grade < CTC_GRADE_COUNT; grade++) {
        if (!ctc_aspect_has_grade(aspect, grade))
            continue;
        if (g_str_equal(name, ctc_name_table_get_name(&CTC_GRADE_NAMES, grade)))
            return grade;
        g_string_append_printf(expected, " or %s", ctc_name_table_get_name(&CTC_GRADE_NAMES, grade));
    }
    ctc_json_reader_reject_member(row, key, expected->str);
    return CTC_GRADE_UNSET;
}

static void read_grades(CtcReportEdit *edit, const CtcJsonReader *reader)
{
    CtcJsonReader rows = ctc_json_read_object(reader, "Segments");
    ctc_json_check_member_names(&rows, CTC_SEGMENT_NAMES.names, CTC_SEGMENT_COUNT);
    for (int segment = 0; segment < CTC_SEGMENT_COUNT; segment++) {
        if (!ctc_json_reader_has_member(&rows, ctc_segment_get_name(segment)))
            continue;
        CtcJsonReader row = ctc_json_read_object(&rows, ctc_segment_get_name(segment));
        ctc_json_check_member_names(&row, CTC_ASPECT_NAMES.names, CTC_ASPECT_COUNT);
        for (int aspect = 0; aspect < CTC_ASPECT_COUNT; aspect++) {
            edit->sets_grade[segment][aspect] =
                ctc_json_reader_has_member(&row, ctc_name_table_get_name(&CTC_ASPECT_NAMES, aspect));
            if (edit->sets_grade[segment][aspect])
                edit->values.grades.values[segment][aspect] = read_grade(&row, aspect);
        }
    }
}

/* Returns a stripped copy of the optional member @key, or of "". */
static char *read_finding_text(const CtcJsonReader *reader, const char *key)
{
    char *text = g_strstrip(g_strdup(ctc_json_read_optional_string(reader, key, "")));
    bool is_valid = g_utf8_strlen(text, -1) <= MAX_FINDING_TEXT_LENGTH;
    for (const char *character = text; *character != '\0'; character++)
        is_valid &= !g_ascii_iscntrl(*character) || g_ascii_isspace(*character);
    if (!is_valid)
        ctc_json_reader_reject_member(reader, key, "at most 1000 characters, and no control character");
    return text;
}

static void read_finding(CtcReportFields *fields, const CtcJsonReader *reader)
{
    static const char *const MEMBER_NAMES[] = {"Description", "SizeMm", "Snapshot", "Recommendation"};
    ctc_json_check_member_names(reader, MEMBER_NAMES, G_N_ELEMENTS(MEMBER_NAMES));
    CtcExtracolonicFinding finding = {
        .description = read_finding_text(reader, "Description"),
        .size_mm = ctc_json_reader_has_value(reader, "SizeMm") ? ctc_json_read_number(reader, "SizeMm") : NAN,
        .snapshot_id = ctc_json_reader_has_value(reader, "Snapshot") ? read_finding_text(reader, "Snapshot") : nullptr,
        .recommendation = read_finding_text(reader, "Recommendation"),
    };
    if (*finding.description == '\0')
        ctc_json_reader_reject_member(reader, "Description", "a text that is not blank");
    if (finding.size_mm < 1 || finding.size_mm > MAX_FINDING_SIZE_MM)
        ctc_json_reader_reject_member(reader, "SizeMm", "a number from 1 to 1000");
    g_array_append_val(fields->extracolonic_findings, finding);
}

static void read_details(CtcReportEdit *edit, const CtcJsonReader *reader)
{
    if (ctc_json_reader_has_value(reader, "Segments"))
        read_grades(edit, reader);
    if (!ctc_json_reader_has_value(reader, "ExtracolonicFindings"))
        return;
    CtcJsonReader findings = ctc_json_read_array(reader, "ExtracolonicFindings");
    for (size_t i = 0; i < ctc_json_reader_get_length(&findings); i++) {
        CtcJsonReader finding = ctc_json_read_element(&findings, i);
        read_finding(&edit->values, &finding);
    }
}

CtcReportFields ctc_report_fields_read_json(const CtcJsonReader *reader)
{
    CtcReportEdit edit = {.values = ctc_make_report_fields()};
    CtcReportFields *fields = &edit.values;
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++) {
        g_free(fields->texts[i]);
        fields->texts[i] = g_strdup(ctc_json_read_string(reader, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i)));
    }
    fields->category = ctc_json_read_nullable_enum(reader, "Category", &CTC_CATEGORY_NAMES, CTC_CATEGORY_NONE);
    fields->extracolonic = ctc_json_read_enum(reader, "Extracolonic", &CTC_EXTRACOLONIC_NAMES);
    read_details(&edit, reader);
    return edit.values;
}

bool ctc_report_edit_decode_details(CtcReportEdit *edit, const json_t *request, GError **error)
{
    if (json_array_size(json_object_get(request, "ExtracolonicFindings")) > MAX_FINDING_COUNT)
        return ctc_set_invalid_request_error(error, "A report has at most %zu ExtracolonicFindings.",
                                             MAX_FINDING_COUNT);
    if (json_is_null(json_object_get(request, "Segments")))
        memset(edit->sets_grade, true, sizeof edit->sets_grade);
    GError *first_error = nullptr;
    g_autoptr(GError) cause = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(request, "EditReport", &first_error);
    read_details(edit, &reader);
    return ctc_json_reader_finish(&reader, &cause) || ctc_set_invalid_request_error(error, "%s", cause->message);
}
