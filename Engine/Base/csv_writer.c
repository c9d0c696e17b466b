#include "Engine/Base/csv_writer.h"

#include <math.h>
#include <string.h>

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"

struct CtcCsvWriter {
    CtcCsvDialect dialect;
    GString *text;
    bool row_has_cells;
};

CtcCsvWriter *ctc_csv_writer_new(CtcCsvDialect dialect)
{
    CtcCsvWriter *writer = g_new0(CtcCsvWriter, 1);
    writer->dialect = dialect;
    writer->text = g_string_new(dialect == CTC_CSV_DIALECT_SPREADSHEET ? UTF8_BYTE_ORDER_MARK : "");
    return writer;
}

void ctc_csv_writer_free(CtcCsvWriter *writer)
{
    if (writer == nullptr)
        return;
    g_string_free(writer->text, true);
    g_free(writer);
}

void ctc_csv_writer_append_literal(CtcCsvWriter *writer, const char *literal)
{
    if (writer->row_has_cells)
        g_string_append_c(writer->text, ',');
    writer->row_has_cells = true;
    if (literal != nullptr)
        g_string_append(writer->text, literal);
}

static bool is_formula_prefix(char character)
{
    return character != '\0' && strchr("=+-@", character) != nullptr;
}

static bool needs_apostrophe(CtcCsvDialect dialect, const char *text)
{
    if (dialect == CTC_CSV_DIALECT_SPREADSHEET)
        return is_formula_prefix(text[strspn(text, " \t\r\n")]);
    return is_formula_prefix(*text) || g_ascii_isspace(*text) || *text == '\'';
}

void ctc_csv_writer_append_text(CtcCsvWriter *writer, const char *text)
{
    if (text == nullptr || (*text == '\0' && writer->dialect == CTC_CSV_DIALECT_DATA)) {
        ctc_csv_writer_append_literal(writer, nullptr);
        return;
    }
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\"", "\"\"", 0);
    g_autofree char *cell =
        g_strdup_printf("\"%s%s\"", needs_apostrophe(writer->dialect, text) ? "'" : "", escaped->str);
    ctc_csv_writer_append_literal(writer, cell);
}

void ctc_csv_writer_append_number(CtcCsvWriter *writer, const char *format, double value)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    ctc_csv_writer_append_literal(writer,
                                  isfinite(value) ? g_ascii_formatd(text, sizeof text, format, value) : nullptr);
}

void ctc_csv_writer_end_row(CtcCsvWriter *writer)
{
    g_string_append(writer->text, writer->dialect == CTC_CSV_DIALECT_SPREADSHEET ? "\r\n" : "\n");
    writer->row_has_cells = false;
}

const char *ctc_csv_writer_get_text(const CtcCsvWriter *writer)
{
    return writer->text->str;
}
