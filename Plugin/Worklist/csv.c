#include "Plugin/Worklist/csv.h"

#include <math.h>
#include <string.h>

#include "Engine/Base/csv_writer.h"

/* In the order of append_row(). */
static const char *const COLUMN_NAMES[] = {
    "PatientName",
    "PatientID",
    "PatientBirthDate",
    "PatientSex",
    "StudyDate",
    "StudyDescription",
    "AccessionNumber",
    "Status",
    "Reason",
    "Marks",
    "LargestDiameterMm",
    "Warnings",
    "Outdated",
    "ReviewState",
    "Category",
    "StudyInstanceUID",
    "ID",
    "Findings",
    "LargestFindingMm",
};

static void append_warning_codes(CtcCsvWriter *writer, const GArray *warnings)
{
    g_autoptr(GString) codes = g_string_new("");
    for (guint i = 0; i < warnings->len; i++)
        g_string_append_printf(codes, "%s%s", i > 0 ? " " : "", ctc_warnings_get_element(warnings, i)->code_name);
    ctc_csv_writer_append_text(writer, codes->str);
}

static void append_count(CtcCsvWriter *writer, int count)
{
    ctc_csv_writer_append_number(writer, "%.0f", count != CTC_MARK_COUNT_UNKNOWN ? (double)count : NAN);
}

static void append_row(CtcCsvWriter *writer, const CtcWorklistRow *row)
{
    const CtcOrthancStudy *study = row->study;
    const CtcResultSummary *summary = row->summary;
    ctc_csv_writer_append_text(writer, study->patient_name);
    ctc_csv_writer_append_text(writer, study->patient_id);
    ctc_csv_writer_append_text(writer, study->patient_birth_date);
    ctc_csv_writer_append_text(writer, study->patient_sex);
    ctc_csv_writer_append_text(writer, study->date);
    ctc_csv_writer_append_text(writer, study->description);
    ctc_csv_writer_append_text(writer, study->accession_number);
    ctc_csv_writer_append_text(writer, ctc_status_get_name(summary->status));
    ctc_csv_writer_append_text(writer, summary->reason);
    append_count(writer, summary->mark_count);
    ctc_csv_writer_append_number(writer, "%.1f", summary->largest_diameter_mm);
    append_warning_codes(writer, summary->warnings);
    ctc_csv_writer_append_literal(writer, row->is_outdated ? "true" : "false");
    ctc_csv_writer_append_text(writer, ctc_review_state_get_name(row->review.state));
    ctc_csv_writer_append_text(writer, ctc_category_get_name(row->review.category));
    ctc_csv_writer_append_text(writer, study->uid);
    ctc_csv_writer_append_text(writer, study->id);
    append_count(writer, row->findings.count);
    ctc_csv_writer_append_number(writer, "%.1f", row->findings.largest_diameter_mm);
    ctc_csv_writer_end_row(writer);
}

GBytes *ctc_worklist_format_csv(const GPtrArray *rows)
{
    g_autoptr(CtcCsvWriter) writer = ctc_csv_writer_new(CTC_CSV_DIALECT_SPREADSHEET);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMN_NAMES); i++)
        ctc_csv_writer_append_literal(writer, COLUMN_NAMES[i]);
    ctc_csv_writer_end_row(writer);
    for (guint i = 0; i < rows->len; i++)
        append_row(writer, rows->pdata[i]);
    const char *text = ctc_csv_writer_get_text(writer);
    return g_bytes_new(text, strlen(text));
}
