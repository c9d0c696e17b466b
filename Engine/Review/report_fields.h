/* The fields of the report that a reader enters. */
#pragma once

#include "Engine/Review/category.h"
#include "Engine/Review/segment_grades.h"

G_BEGIN_DECLS

/** The texts come first, and index CtcReportFields.texts. */
typedef enum : uint8_t {
    CTC_REPORT_TEXT_INDICATION,
    CTC_REPORT_TEXT_TECHNIQUE,
    CTC_REPORT_TEXT_COMMENT,
    CTC_REPORT_TEXT_RECOMMENDATION,
    CTC_REPORT_TEXT_CATEGORY_REASON,
    CTC_REPORT_FIELD_CATEGORY,
    CTC_REPORT_FIELD_EXTRACOLONIC,
    CTC_REPORT_FIELD_SEGMENTS,
    CTC_REPORT_FIELD_EXTRACOLONIC_FINDINGS,
} CtcReportField;

constexpr int CTC_REPORT_TEXT_COUNT = CTC_REPORT_TEXT_CATEGORY_REASON + 1;
constexpr int CTC_REPORT_FIELD_COUNT = CTC_REPORT_FIELD_EXTRACOLONIC_FINDINGS + 1;

/** The member name of each CtcReportField in JSON, and of only the texts. */
extern const CtcNameTable CTC_REPORT_FIELD_NAMES, CTC_REPORT_TEXT_NAMES;

/** Owns its strings. */
typedef struct {
    char *description;
    double size_mm;       /* NAN if it was not measured */
    char *snapshot_id;    /* of the key image, or nullptr */
    char *recommendation; /* may be "" */
} CtcExtracolonicFinding;

/** Owns all that it points to. */
typedef struct {
    char *texts[CTC_REPORT_TEXT_COUNT]; /* "" selects the default */
    CtcCategory category;               /* CTC_CATEGORY_NONE selects the suggestion */
    CtcExtracolonicCategory extracolonic;
    CtcSegmentGrades grades;       /* CTC_GRADE_UNSET selects the proposal */
    GArray *extracolonic_findings; /* CtcExtracolonicFinding */
} CtcReportFields;

/** Replaces each field whose flag is set, and of the grades only those whose flag is set. */
typedef struct {
    CtcReportFields values;
    bool sets_field[CTC_REPORT_FIELD_COUNT];
    bool sets_grade[CTC_SEGMENT_COUNT][CTC_ASPECT_COUNT];
} CtcReportEdit;

/** Returns fields without any entry. Release them with ctc_report_fields_clear(). */
[[nodiscard]] CtcReportFields ctc_make_report_fields(void);

/** Returns a deep copy of @fields. Release it with ctc_report_fields_clear(). */
[[nodiscard]] CtcReportFields ctc_report_fields_copy(const CtcReportFields *fields);

/** Releases what @fields, which may be all zero, points to. */
void ctc_report_fields_clear(CtcReportFields *fields);

/** Returns the extracolonic finding @index of @fields, which owns it. */
static inline const CtcExtracolonicFinding *ctc_report_fields_get_finding(const CtcReportFields *fields, guint index)
{
    return &g_array_index(fields->extracolonic_findings, CtcExtracolonicFinding, index);
}

/** Appends a deep copy of @finding to the extracolonic findings of @fields. */
void ctc_report_fields_add_finding(CtcReportFields *fields, const CtcExtracolonicFinding *finding);

/** Returns whether a reader has set any grade of @fields. */
bool ctc_report_fields_has_grades(const CtcReportFields *fields);

/** Returns whether a reader has entered anything in @fields. */
bool ctc_report_fields_has_entries(const CtcReportFields *fields);

/** Applies @edit to @fields. */
void ctc_report_fields_apply_edit(CtcReportFields *fields, const CtcReportEdit *edit);

/** Returns whether no field has different entries in @a and in @b. */
bool ctc_are_report_fields_compatible(const CtcReportFields *a, const CtcReportFields *b);

/** Adds the entries of @other to @fields. It joins texts and findings, and resets choices that differ. */
void ctc_report_fields_combine_entries(CtcReportFields *fields, const CtcReportFields *other);

G_END_DECLS
