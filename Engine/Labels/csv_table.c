#include "Engine/Labels/csv_table.h"

#include <csv.h>
#include <math.h>
#include <string.h>

#include "Engine/Base/error.h"

/* A hundred thousand labels take about 20 MB. */
constexpr int MAX_FILE_SIZE_MB = 32;
constexpr int MAX_ROW_COUNT = 500000;
/* Only this prefix of the file is searched for the header, which limits the cost of trying a wrong separator. */
constexpr int HEADER_SEARCH_BYTES = 65536;

typedef struct {
    CtcCsvTable *table;
    bool (*is_header)(const CtcCsvRow *row);
    CtcCsvRow row;
    int pending_empty_cell_count; /* empty cells since the row's last non-empty cell */
    int last_terminator;
} CsvReader;

static void handle_cell_end(void *bytes, size_t length, void *data)
{
    CsvReader *reader = data;
    g_autofree char *valid = length > 0 ? g_utf8_make_valid(bytes, (gssize)strnlen(bytes, length)) : g_strdup("");
    for (char *c = valid; *c != '\0'; c = g_utf8_next_char(c))
        if (g_unichar_type(g_utf8_get_char(c)) == G_UNICODE_SPACE_SEPARATOR)
            memset(c, ' ', g_utf8_next_char(c) - c);
    char *cell = g_strstrip(valid);
    if (*cell == '\0') {
        reader->pending_empty_cell_count++;
        return;
    }
    g_ptr_array_set_size(reader->row.cells, (int)reader->row.cells->len + reader->pending_empty_cell_count);
    g_ptr_array_add(reader->row.cells, g_strdup(cell));
    reader->pending_empty_cell_count = 0;
}

static void handle_row_end(int terminator, void *data)
{
    CsvReader *reader = data;
    bool blank = reader->row.cells->len == 0;
    bool is_lf_of_crlf =
        terminator == CSV_LF && reader->last_terminator == CSV_CR && blank && reader->pending_empty_cell_count == 0;
    reader->row.number += !is_lf_of_crlf;
    reader->last_terminator = terminator;
    reader->pending_empty_cell_count = 0;
    if (blank || reader->table->rows->len > MAX_ROW_COUNT ||
        (reader->table->rows->len == 0 && !reader->is_header(&reader->row))) {
        g_ptr_array_set_size(reader->row.cells, 0);
        return;
    }
    g_array_append_val(reader->table->rows, reader->row);
    reader->row.cells = g_ptr_array_new_with_free_func(g_free);
}

static void row_clear(void *row)
{
    g_ptr_array_unref(((CtcCsvRow *)row)->cells);
}

/* @unterminated_row receives the number of the row with an unterminated quoted cell, or 0. */
static CtcCsvTable *parse_with_separator(const char *text, size_t length, char separator,
                                         bool (*is_header)(const CtcCsvRow *), int *unterminated_row)
{
    CtcCsvTable *table = g_new(CtcCsvTable, 1);
    *table = (CtcCsvTable){g_array_new(false, false, sizeof(CtcCsvRow)), separator};
    g_array_set_clear_func(table->rows, row_clear);
    CsvReader reader = {.table = table, .is_header = is_header, .row.cells = g_ptr_array_new_with_free_func(g_free)};
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL);
    csv_set_delim(&parser, separator);
    csv_set_blk_size(&parser, HEADER_SEARCH_BYTES);
    csv_parse(&parser, text, length, handle_cell_end, handle_row_end, &reader);
    csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
    *unterminated_row = csv_fini(&parser, handle_cell_end, handle_row_end, &reader) == 0 ? 0 : reader.row.number + 1;
    csv_free(&parser);
    row_clear(&reader.row);
    return table;
}

static CtcCsvTable *parse_utf8(const char *text, size_t length, bool (*is_header)(const CtcCsvRow *),
                               const char *header_hint, GError **error)
{
    for (const char *separator = ",;\t|"; *separator != '\0'; separator++) {
        int unterminated_row = 0;
        g_autoptr(CtcCsvTable) prefix_table =
            parse_with_separator(text, MIN(length, HEADER_SEARCH_BYTES), *separator, is_header, &unterminated_row);
        if (prefix_table->rows->len == 0)
            continue;
        g_autoptr(CtcCsvTable) table = parse_with_separator(text, length, *separator, is_header, &unterminated_row);
        if (table->rows->len > MAX_ROW_COUNT) {
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the file has more than the limit of %d rows",
                        MAX_ROW_COUNT);
            return nullptr;
        }
        if (unterminated_row == 0 && table->rows->len > 0)
            return g_steal_pointer(&table);
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "row %d: a quoted cell has no closing quotation mark",
                    unterminated_row);
        return nullptr;
    }
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "no header row was found: save it as CSV, with %s", header_hint);
    return nullptr;
}

CtcCsvTable *ctc_csv_parse_table(const char *bytes, size_t length, bool (*is_header)(const CtcCsvRow *row),
                                 const char *header_hint, GError **error)
{
    if (length > (size_t)MAX_FILE_SIZE_MB << 20) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the file is larger than the limit of %d MB", MAX_FILE_SIZE_MB);
        return nullptr;
    }
    /* Excel's "Unicode text" and "CSV UTF-8" start with a byte order mark. */
    if (length >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0)) {
        g_autofree char *text = g_convert(bytes, (gssize)length, "UTF-8", "UTF-16", nullptr, &length, error);
        return text == nullptr ? nullptr : parse_utf8(text, length, is_header, header_hint, error);
    }
    size_t bom_length = length >= 3 && memcmp(bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return parse_utf8(bytes + bom_length, length - bom_length, is_header, header_hint, error);
}

void ctc_csv_table_free(CtcCsvTable *table)
{
    g_array_unref(table->rows);
    g_free(table);
}

const char *ctc_csv_row_get_cell(const CtcCsvRow *row, int column)
{
    const char *cell = column >= 0 && (guint)column < row->cells->len ? row->cells->pdata[column] : nullptr;
    return cell == nullptr ? "" : cell;
}

bool ctc_is_missing_value(const char *text)
{
    static const char *const MISSING_VALUES[] = {"-", "NA", "N/A", "#N/A", "NULL", "NaN", "None"};
    for (size_t i = 0; i < G_N_ELEMENTS(MISSING_VALUES); i++)
        if (g_ascii_strcasecmp(text, MISSING_VALUES[i]) == 0)
            return true;
    return false;
}

constexpr char DIGITS[] = "0123456789";

char ctc_detect_decimal_mark(const char *text)
{
    const char *first = strpbrk(text, ".,");
    if (first == nullptr)
        return 0;
    const char *last = first;
    for (const char *next = first; next != nullptr; next = strpbrk(next + 1, ".,"))
        last = next;
    const char *integer_part = text + strcspn(text, DIGITS);
    bool may_be_thousands_separator =
        strspn(last + 1, DIGITS) == 3 && integer_part < first && first - integer_part <= 3 && *integer_part != '0';
    return *first == *last && may_be_thousands_separator ? 0 : *last;
}

/* Appends @text to @normalized in strtod's syntax, without its unit and thousands separators. */
static void append_normalized_number(GString *normalized, const char *text, char decimal_mark)
{
    static const char MINUS_SIGN[] = "\xE2\x88\x92";
    text += *text == '\'';
    if (g_str_has_prefix(text, MINUS_SIGN)) {
        g_string_append_c(normalized, '-');
        text += strlen(MINUS_SIGN);
    }
    bool in_integer_part = true;
    for (const char *c = text; *c != '\0' && g_ascii_strcasecmp(c + strspn(c, " "), "mm") != 0; c++) {
        in_integer_part = in_integer_part && *c != decimal_mark;
        bool is_thousands_separator = in_integer_part && c > text && strchr("., '", *c) != nullptr &&
                                      strspn(c + 1 + strspn(c + 1, " "), DIGITS) == 3;
        if (!is_thousands_separator)
            g_string_append_c(normalized, *c == decimal_mark ? '.' : *c);
    }
}

bool ctc_parse_localized_number(const char *text, char default_mark, double *value, GError **error)
{
    constexpr size_t max_length = 40;
    char mark = ctc_detect_decimal_mark(text);
    if (mark == 0 && default_mark == 0 && strpbrk(text, ".,") != nullptr) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                    "'%.40s' is ambiguous: its separator can be a decimal mark or a thousands separator; use 1, 2 or 4 "
                    "decimals",
                    text);
        return false;
    }
    g_autoptr(GString) normalized = g_string_new(nullptr);
    if (strlen(text) <= max_length)
        append_normalized_number(normalized, text, mark != 0 ? mark : default_mark);
    char *end = nullptr;
    *value = g_ascii_strtod(normalized->str, &end);
    if (end > normalized->str && *end == '\0' && isfinite(*value))
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "'%.40s' is not a number", text);
    return false;
}
