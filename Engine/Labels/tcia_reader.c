/* Reads the three tables of TCIA's CT COLONOGRAPHY collection (ACRIN 6664). Each has one row per patient. */
#include <math.h>
#include <string.h>

#include "Engine/Base/error.h"
#include "Engine/Labels/label_schema.h"
#include "Engine/Labels/label_table.h"

/* The published tables have 4 or 16. */
constexpr int MAX_LESION_COUNT = 99;

/* A column x.y has field y of lesion x. Fields 3 and 4 are the source of the size, and whether the lesion was removed
 * in pieces; the latter is also filled in for absent lesions. */
typedef enum : uint8_t {
    FIELD_SEGMENT = 1,
    FIELD_SIZE = 2,
    FIELD_HISTOLOGY = 5,
} LesionField;

typedef enum : uint8_t {
    COLUMN_NEGATIVE_PATIENT,
    COLUMN_POSITIVE_PATIENT,
    COLUMN_SUPINE_SLICES,
    COLUMN_PRONE_SLICES,
    COLUMN_COUNT,
} NamedColumn;

static const char *const COLUMN_NAMES[COLUMN_COUNT] = {"TCIAPatientID", "TCIANumber", "SlicePolypSupine",
                                                       "SlicePolypProne"};
static const CtcNameTable COLUMN_TABLE = CTC_NAME_TABLE(COLUMN_NAMES);
static const char *const NO_SYNONYMS[COLUMN_COUNT] = {};
static const CtcLabelVocabulary COLUMN_VOCABULARY = {&COLUMN_TABLE, NO_SYNONYMS};

typedef struct {
    int columns[COLUMN_COUNT];                                     /* -1 if absent, as in lesion_columns */
    int lesion_columns[MAX_LESION_COUNT + 1][FIELD_HISTOLOGY + 1]; /* by lesion number, then field */
    int lesion_count;
    const CtcCsvRow *header, *row;
    GRegex *table_tag; /* "Pos >=10mm", which the table of large polyps has in its slice cells */
} TciaReader;

static int find_column(const CtcCsvRow *header, NamedColumn column)
{
    for (int i = 0; i < (int)header->cells->len; i++) {
        const char *name = ctc_csv_row_get_cell(header, i);
        /* A cell with a separator in it was split at the wrong one. */
        if (strpbrk(name, ",;\t|") == nullptr && ctc_label_vocabulary_find_value(&COLUMN_VOCABULARY, name) == column)
            return i;
    }
    return -1;
}

bool ctc_is_tcia_header(const CtcCsvRow *row)
{
    return (find_column(row, COLUMN_NEGATIVE_PATIENT) >= 0 || find_column(row, COLUMN_POSITIVE_PATIENT) >= 0) &&
           !ctc_is_label_header(row);
}

/* With any other column, a list of patients is not known to be that of the negative ones. */
static bool check_negative_header(const TciaReader *reader, GError **error)
{
    for (int i = 0; i < (int)reader->header->cells->len; i++) {
        const char *name = ctc_csv_row_get_cell(reader->header, i);
        if (*name == '\0' || i == reader->columns[COLUMN_NEGATIVE_PATIENT])
            continue;
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                    "TCIA's table of patients without a polyp has no column '%.40s': remove it, or add a column Label",
                    name);
        return false;
    }
    return true;
}

/* Most of these names are stored as numbers, so they follow the locale and the cell's format. */
static bool add_lesion_column(TciaReader *reader, int column, GError **error)
{
    const char *name = ctc_csv_row_get_cell(reader->header, column);
    double number = 0;
    if (!ctc_parse_localized_number(name + strcspn(name, G_CSET_DIGITS), '.', &number, nullptr) || number < 1 ||
        number > MAX_LESION_COUNT)
        return true;
    int lesion_number = (int)number, field = (int)lround(10 * (number - lesion_number));
    if (field > FIELD_HISTOLOGY)
        return true;
    if (reader->lesion_columns[lesion_number][field] >= 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the header has the column %d.%d twice", lesion_number, field);
        return false;
    }
    reader->lesion_columns[lesion_number][field] = column;
    reader->lesion_count = MAX(reader->lesion_count, lesion_number);
    return true;
}

static bool find_lesion_columns(TciaReader *reader, GError **error)
{
    memset(reader->lesion_columns, -1, sizeof reader->lesion_columns);
    for (int i = 0; i < (int)reader->header->cells->len; i++)
        if (!add_lesion_column(reader, i, error))
            return false;
    static const LesionField FIELDS[] = {FIELD_SEGMENT, FIELD_SIZE, FIELD_HISTOLOGY};
    for (int number = 1; number <= MAX(reader->lesion_count, 1); number++)
        for (size_t i = 0; i < G_N_ELEMENTS(FIELDS); i++)
            if (reader->lesion_columns[number][FIELDS[i]] < 0) {
                g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                            "the header lacks the column %d.%d; a spreadsheet may have converted its name to a date",
                            number, FIELDS[i]);
                return false;
            }
    for (NamedColumn column = COLUMN_SUPINE_SLICES; column <= COLUMN_PRONE_SLICES; column++)
        if (reader->columns[column] < 0) {
            g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "the header lacks the column 'Slice# polyp %s'",
                        column == COLUMN_SUPINE_SLICES ? "Supine" : "Prone");
            return false;
        }
    return true;
}

static const char *get_cell(const TciaReader *reader, int column)
{
    const char *text = ctc_csv_row_get_cell(reader->row, column);
    return ctc_is_missing_value(text) ? "" : text + (*text == '\'');
}

static void add_cell_issue(const TciaReader *reader, int column, const char *expectation, CtcLabel *label)
{
    ctc_label_add_issue(label, "%.40s: '%.40s' is not %s, and is ignored", ctc_csv_row_get_cell(reader->header, column),
                        get_cell(reader, column), expectation);
}

/* Returns the number in @text, or NAN unless it is from 0 to @max. */
static double parse_number(const char *text, int max)
{
    double number = 0;
    return ctc_parse_localized_number(text, 0, &number, nullptr) && number >= 0 && number <= max ? number : NAN;
}

/* Returns the whole number in @text, or -1 unless it is from 0 to @max. */
static int parse_integer(const char *text, int max)
{
    double number = parse_number(text, max);
    return number == floor(number) ? (int)number : -1;
}

/* A cell such as "353/432" has one slice for each lesion that was seen, in no particular order. */
static void append_listed_slices(const TciaReader *reader, int column, CtcPosition position, CtcLabel *label)
{
    g_autofree char *text = g_regex_replace_literal(reader->table_tag, get_cell(reader, column), -1, 0, "", 0, nullptr);
    g_auto(GStrv) tokens = g_strsplit(text, "/", MAX_LESION_COUNT);
    guint initial_count = label->listed_slices->len;
    for (char **token = tokens; *token != nullptr; token++) {
        if (*g_strstrip(*token) == '\0')
            continue;
        CtcListedSlice slice = {position, parse_integer(*token, CTC_MAX_SLICE_NUMBER)};
        if (slice.number < 0) {
            add_cell_issue(reader, column, "a list of slices such as 353/432", label);
            g_array_set_size(label->listed_slices, initial_count);
            return;
        }
        g_array_append_val(label->listed_slices, slice);
    }
}

/* Returns the CtcHistology of TCIA's @code, or -1 if the code is undefined. */
static int decode_histology(int code)
{
    constexpr int last_carcinoma_code = 9;
    static const struct {
        int code;
        CtcHistology histology;
    } CODES[] = {
        {10, CTC_HISTOLOGY_HYPERPLASTIC},
        {11, CTC_HISTOLOGY_LIPOMA},
        {12, CTC_HISTOLOGY_ADENOMA},
        {13, CTC_HISTOLOGY_ADENOMA},
        {14, CTC_HISTOLOGY_ADVANCED_ADENOMA},
        {15, CTC_HISTOLOGY_ADVANCED_ADENOMA},
        {16, CTC_HISTOLOGY_ADVANCED_ADENOMA},
        {17, CTC_HISTOLOGY_NORMAL},
        {88, CTC_HISTOLOGY_OTHER},
        {98, CTC_HISTOLOGY_UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CODES); i++)
        if (CODES[i].code == code)
            return CODES[i].histology;
    return code >= 1 && code <= last_carcinoma_code ? CTC_HISTOLOGY_CARCINOMA : -1;
}

/* Sets the members of @label from the cells at @columns. Returns false if they are all empty. */
static bool read_lesion(const TciaReader *reader, const int *columns, CtcLabel *label)
{
    const char *segment_text = get_cell(reader, columns[FIELD_SEGMENT]);
    int segment = parse_integer(segment_text, CTC_SEGMENT_COUNT) - 1;
    if (segment >= 0)
        label->segment = segment;
    else if (*segment_text != '\0')
        add_cell_issue(reader, columns[FIELD_SEGMENT], "a segment from 1 to 6", label);

    const char *size_text = get_cell(reader, columns[FIELD_SIZE]);
    double size_mm = parse_number(size_text, CTC_MAX_LESION_SIZE_MM);
    if (!isnan(size_mm))
        label->diameter_mm = (float)size_mm;
    else if (*size_text != '\0')
        add_cell_issue(reader, columns[FIELD_SIZE], "a size in mm", label);

    const char *histology_text = get_cell(reader, columns[FIELD_HISTOLOGY]);
    int histology = decode_histology(parse_integer(histology_text, G_MAXINT));
    if (histology >= 0)
        label->histology = histology;
    else if (*histology_text != '\0')
        add_cell_issue(reader, columns[FIELD_HISTOLOGY], "one of TCIA's histology codes", label);
    return *segment_text != '\0' || *size_text != '\0' || *histology_text != '\0';
}

/* @patient has the members that the lesions of the row share. Its issue goes to the first label. */
static void append_lesions(GArray *labels, const TciaReader *reader, CtcLabel *patient)
{
    append_listed_slices(reader, reader->columns[COLUMN_SUPINE_SLICES], CTC_POSITION_SUPINE, patient);
    append_listed_slices(reader, reader->columns[COLUMN_PRONE_SLICES], CTC_POSITION_PRONE, patient);
    guint initial_count = labels->len;
    for (int number = 1; number <= reader->lesion_count; number++) {
        CtcLabel label = ctc_label_copy(patient);
        if (!read_lesion(reader, reader->lesion_columns[number], &label)) {
            ctc_label_clear(&label);
            continue;
        }
        label.lesion_name = g_strdup_printf("%d", number);
        g_array_append_val(labels, label);
        g_clear_pointer(&patient->issue, g_free);
    }
    if (labels->len > initial_count)
        return;
    ctc_label_add_issue(patient, "the row is in a table of polyps, but describes none");
    patient->excludes_study = true;
}

static bool append_row(GArray *labels, const TciaReader *reader, bool is_negative, GError **error)
{
    const char *patient_id =
        get_cell(reader, reader->columns[is_negative ? COLUMN_NEGATIVE_PATIENT : COLUMN_POSITIVE_PATIENT]);
    if (*patient_id == '\0') {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "row %d: the row has no patient ID", reader->row->number);
        return false;
    }
    g_auto(CtcLabel) patient = ctc_label_create_empty(is_negative ? CTC_LABEL_NEGATIVE : CTC_LABEL_LESION);
    patient.patient_id = g_strdup(patient_id);
    patient.row_number = reader->row->number;
    if (reader->row->cells->len > reader->header->cells->len) {
        ctc_label_add_issue(&patient, "the row has more cells than the header");
        patient.excludes_study = true;
    } else if (!is_negative) {
        patient.listed_slices = g_array_new(false, false, sizeof(CtcListedSlice));
        append_lesions(labels, reader, &patient);
    }
    if (is_negative || patient.excludes_study) {
        CtcLabel label = ctc_label_copy(&patient);
        g_array_append_val(labels, label);
    }
    return true;
}

bool ctc_labels_append_tcia_table(GArray *labels, const CtcCsvTable *table, GError **error)
{
    g_autoptr(GRegex) table_tag = g_regex_new("Pos *>= *10 *mm", G_REGEX_CASELESS, 0, nullptr);
    TciaReader reader = {.header = &g_array_index(table->rows, CtcCsvRow, 0), .table_tag = table_tag};
    for (NamedColumn column = 0; column < COLUMN_COUNT; column++)
        reader.columns[column] = find_column(reader.header, column);
    bool is_negative = reader.columns[COLUMN_POSITIVE_PATIENT] < 0;
    if (!(is_negative ? check_negative_header(&reader, error) : find_lesion_columns(&reader, error)))
        return false;
    for (guint i = 1; i < table->rows->len; i++) {
        reader.row = &g_array_index(table->rows, CtcCsvRow, i);
        if (!append_row(labels, &reader, is_negative, error))
            return false;
    }
    return true;
}
