#include <gtest/gtest.h>

#include <cmath>

#include "Engine/Base/csv_writer.h"

static std::string format_text_row(CtcCsvDialect dialect, std::initializer_list<const char *> cells)
{
    g_autoptr(CtcCsvWriter) writer = ctc_csv_writer_new(dialect);
    for (const char *cell : cells)
        ctc_csv_writer_append_text(writer, cell);
    ctc_csv_writer_end_row(writer);
    return ctc_csv_writer_get_text(writer);
}

TEST(CsvWriter, TheDataDialectQuotesTextAndEscapesFormulasReversibly)
{
    EXPECT_EQ(format_text_row(CTC_CSV_DIALECT_DATA, {"", "a,\"b\"", "=1+1", " x", "'y", nullptr}),
              ",\"a,\"\"b\"\"\",\"'=1+1\",\"' x\",\"''y\",\n");
}

TEST(CsvWriter, TheSpreadsheetDialectHasAByteOrderMarkAndEscapesOnlyFormulas)
{
    EXPECT_EQ(format_text_row(CTC_CSV_DIALECT_SPREADSHEET, {"", " \t@cmd", " x", "'y", nullptr}),
              "\xEF\xBB\xBF\"\",\"' \t@cmd\",\" x\",\"'y\",\r\n");
}

TEST(CsvWriter, NumbersAndLiteralsAreUnquotedAndNanIsEmpty)
{
    g_autoptr(CtcCsvWriter) writer = ctc_csv_writer_new(CTC_CSV_DIALECT_DATA);
    ctc_csv_writer_append_literal(writer, "X");
    ctc_csv_writer_end_row(writer);
    ctc_csv_writer_append_number(writer, "%.2f", NAN);
    ctc_csv_writer_append_number(writer, "%.2f", -1.5);
    ctc_csv_writer_end_row(writer);
    EXPECT_STREQ(ctc_csv_writer_get_text(writer), "X\n,-1.50\n");
}
