/* Parses CSV files and localized numbers in the dialects that spreadsheet programs write. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct {
    int number;       /* 1-based, as in a spreadsheet */
    GPtrArray *cells; /* trimmed UTF-8, with plain spaces for no-break ones; the last one is not empty */
} CtcCsvRow;

typedef struct {
    GArray *rows; /* CtcCsvRow: the header, then every row after it that is not empty */
    char separator;
} CtcCsvTable;

/* Parses @length @bytes with the first separator for which a row satisfies @is_header, and skips the rows above that
 * row. @header_hint describes a header row in the error message. Returns nullptr and sets @error on failure. */
[[nodiscard]] CtcCsvTable *ctc_csv_parse_table(const char *bytes, size_t length,
                                               bool (*is_header)(const CtcCsvRow *row), const char *header_hint,
                                               GError **error);
void ctc_csv_table_free(CtcCsvTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcCsvTable, ctc_csv_table_free)

/* Returns the cell of @row at @column, or "" if there is none. */
const char *ctc_csv_row_get_cell(const CtcCsvRow *row, int column);

/* Returns true if @text is a common marker of a missing value, such as "N/A". */
bool ctc_is_missing_value(const char *text);

/* Returns '.' or ',' if @text is a number whose decimal mark is unambiguous, and 0 otherwise. */
char ctc_detect_decimal_mark(const char *text);

/* Parses @text such as "8.4", "8,4", "-1 234,5" or "8 mm" into @value. @default_mark is the decimal mark for ambiguous
 * text such as "1,234"; if it is 0, such text is an error. */
[[nodiscard]] bool ctc_parse_localized_number(const char *text, char default_mark, double *value, GError **error);

G_END_DECLS
