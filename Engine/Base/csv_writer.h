/* Writes CSV (RFC 4180) to a string. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

/** In both dialects, an apostrophe precedes text that a spreadsheet would evaluate as a formula. */
typedef enum : uint8_t {
    /**
     * For programs: LF line endings, and no quotes around empty text. Text that starts with whitespace or an
     * apostrophe also gets the apostrophe, so a reader restores any text by removing one leading apostrophe.
     */
    CTC_CSV_DIALECT_DATA,
    /** For spreadsheets: a byte order mark, which tells Excel that the file is UTF-8, and CRLF line endings. */
    CTC_CSV_DIALECT_SPREADSHEET,
} CtcCsvDialect;

typedef struct CtcCsvWriter CtcCsvWriter;

/** Returns a new writer for @dialect. Free it with ctc_csv_writer_free(). */
[[nodiscard]] CtcCsvWriter *ctc_csv_writer_new(CtcCsvDialect dialect);
void ctc_csv_writer_free(CtcCsvWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcCsvWriter, ctc_csv_writer_free)

/** Appends a quoted cell with arbitrary @text. nullptr gives an empty, unquoted cell. */
void ctc_csv_writer_append_text(CtcCsvWriter *writer, const char *text);

/** Appends @literal unquoted: a column name, an enum name or a formatted number. nullptr gives an empty cell. */
void ctc_csv_writer_append_literal(CtcCsvWriter *writer, const char *literal);

/** Appends @value in the printf @format, such as "%.2f", in any locale. The cell is empty if @value is not finite. */
void ctc_csv_writer_append_number(CtcCsvWriter *writer, const char *format, double value);

/** Ends the current row of @writer. */
void ctc_csv_writer_end_row(CtcCsvWriter *writer);

/** Returns the text written so far, which @writer owns. */
const char *ctc_csv_writer_get_text(const CtcCsvWriter *writer);

G_END_DECLS
