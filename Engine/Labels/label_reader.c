#include "Engine/Labels/label_table.h"

#include <string.h>

#include "Engine/Base/error.h"
#include "Engine/Labels/label_schema.h"

constexpr int MAX_COORDINATE_MM = 10000;

G_GNUC_PRINTF(2, 3) static bool set_parse_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(CTC_ERROR, CTC_ERROR_FAILED, format, arguments));
    va_end(arguments);
    return false;
}

typedef struct {
    int column_indices[CTC_LABEL_COLUMN_COUNT]; /* -1 for a column that the file lacks */
    guint column_count;
    char decimal_mark;
    const CtcCsvRow *row;
} LabelReader;

bool ctc_is_label_header(const CtcCsvRow *row)
{
    bool has_identifier = false, has_data = false;
    for (guint i = 0; i < row->cells->len; i++) {
        int column = ctc_label_vocabulary_find_value(&CTC_LABEL_COLUMN_VOCABULARY, ctc_csv_row_get_cell(row, (int)i));
        has_identifier |= column >= CTC_LABEL_COLUMN_PATIENT_ID && column <= CTC_LABEL_COLUMN_SERIES_UID;
        has_data |= column > CTC_LABEL_COLUMN_SERIES_UID;
    }
    return has_identifier && has_data;
}

static bool find_columns(LabelReader *reader, const CtcCsvRow *header, GError **error)
{
    memset(reader->column_indices, -1, sizeof reader->column_indices);
    reader->column_count = header->cells->len;
    for (int i = 0; i < (int)reader->column_count; i++) {
        int column = ctc_label_vocabulary_find_value(&CTC_LABEL_COLUMN_VOCABULARY, ctc_csv_row_get_cell(header, i));
        if (column >= 0 && reader->column_indices[column] >= 0)
            return set_parse_error(error, "the columns '%s' and '%s' are synonyms: rename or remove one",
                                   ctc_csv_row_get_cell(header, reader->column_indices[column]),
                                   ctc_csv_row_get_cell(header, i));
        if (column >= 0)
            reader->column_indices[column] = i;
    }
    return true;
}

/* Returns the decimal mark of the unambiguous numbers in @table, or 0 if they conflict. If there are none, a comma
 * separator implies a decimal point. */
static char infer_decimal_mark(const LabelReader *reader, const CtcCsvTable *table)
{
    bool has_decimal_point = false, has_decimal_comma = false;
    for (guint i = 1; i < table->rows->len; i++)
        for (CtcLabelColumn column = CTC_LABEL_COLUMN_X; column <= CTC_LABEL_COLUMN_HEIGHT; column++) {
            char mark = ctc_detect_decimal_mark(
                ctc_csv_row_get_cell(&g_array_index(table->rows, CtcCsvRow, i), reader->column_indices[column]));
            has_decimal_point |= mark == '.';
            has_decimal_comma |= mark == ',';
        }
    if (has_decimal_comma)
        return has_decimal_point ? 0 : ',';
    return has_decimal_point || table->separator == ',' ? '.' : 0;
}

/* Returns the cell of the current row in @column. Common missing-value markers are returned as "". */
static const char *get_cell(const LabelReader *reader, CtcLabelColumn column)
{
    const char *text = ctc_csv_row_get_cell(reader->row, reader->column_indices[column]);
    bool is_free_text = column == CTC_LABEL_COLUMN_NOTE || column == CTC_LABEL_COLUMN_PATIENT_ID;
    return !is_free_text && ctc_is_missing_value(text) ? "" : text;
}

static bool has_cell(const LabelReader *reader, CtcLabelColumn column)
{
    return *get_cell(reader, column) != '\0';
}

static char *read_text(const LabelReader *reader, CtcLabelColumn column)
{
    const char *text = get_cell(reader, column);
    return *text == '\0' ? nullptr : g_strdup(text + (text[0] == '\'' && text[1] != '\0'));
}

static bool prefix_column_name(CtcLabelColumn column, GError **error)
{
    g_prefix_error(error, "%s: ", ctc_label_vocabulary_get_name(&CTC_LABEL_COLUMN_VOCABULARY, column));
    return false;
}

static bool check_uid(const char *uid, CtcLabelColumn column, GError **error)
{
    if (uid == nullptr || (uid[strspn(uid, "0123456789.")] == '\0' && strchr(uid, '.') != nullptr))
        return true;
    set_parse_error(error, "'%.70s' is not a UID", uid);
    return prefix_column_name(column, error);
}

/* Leaves @value unchanged if the cell is empty, as read_number does. */
static bool read_enum(const LabelReader *reader, CtcLabelColumn column, const CtcLabelVocabulary *vocabulary,
                      int *value, GError **error)
{
    if (!has_cell(reader, column))
        return true;
    *value = ctc_label_vocabulary_find_value(vocabulary, get_cell(reader, column));
    if (*value >= 0)
        return true;
    g_autoptr(GString) choices = g_string_new(nullptr);
    for (int i = 0; i < vocabulary->names->count; i++)
        g_string_append_printf(choices, "%s%s", i > 0 ? ", " : "", ctc_label_vocabulary_get_name(vocabulary, i));
    set_parse_error(error, "'%.40s' is not one of %s", get_cell(reader, column), choices->str);
    return prefix_column_name(column, error);
}

static bool read_number(const LabelReader *reader, CtcLabelColumn column, int min, int max, float *value,
                        GError **error)
{
    double number = *value;
    if (has_cell(reader, column) &&
        !ctc_parse_localized_number(get_cell(reader, column), reader->decimal_mark, &number, error))
        return prefix_column_name(column, error);
    bool is_integer = column == CTC_LABEL_COLUMN_SLICE || column == CTC_LABEL_COLUMN_MASK_VALUE;
    if (number < min || number > max || (is_integer && number != floor(number))) {
        set_parse_error(error, "'%s' is not a %snumber from %d to %d", get_cell(reader, column),
                        is_integer ? "whole " : "", min, max);
        return prefix_column_name(column, error);
    }
    *value = (float)number;
    return true;
}

/* Files of format 1 may have free text in this column, so an unknown value is no error. */
static void read_histology(const LabelReader *reader, CtcLabel *label)
{
    const char *text = get_cell(reader, CTC_LABEL_COLUMN_HISTOLOGY);
    int histology = ctc_label_vocabulary_find_value(&CTC_LABEL_HISTOLOGY_VOCABULARY, text);
    if (histology >= 0)
        label->histology = histology;
    else if (*text != '\0')
        ctc_label_add_issue(label, "Histology: '%.40s' is not a known class, and is ignored", text);
}

static bool read_cells(const LabelReader *reader, CtcLabel *label, GError **error)
{
    label->patient_id = read_text(reader, CTC_LABEL_COLUMN_PATIENT_ID);
    label->study_uid = read_text(reader, CTC_LABEL_COLUMN_STUDY_UID);
    label->series_uid = read_text(reader, CTC_LABEL_COLUMN_SERIES_UID);
    label->lesion_name = read_text(reader, CTC_LABEL_COLUMN_LESION);
    label->note = read_text(reader, CTC_LABEL_COLUMN_NOTE);
    label->has_point = has_cell(reader, CTC_LABEL_COLUMN_X) && has_cell(reader, CTC_LABEL_COLUMN_Y) &&
                       has_cell(reader, CTC_LABEL_COLUMN_Z);
    label->has_slice = has_cell(reader, CTC_LABEL_COLUMN_SLICE);
    label->has_morphology = has_cell(reader, CTC_LABEL_COLUMN_MORPHOLOGY);
    read_histology(reader, label);
    int kind = label->kind, position = label->position, segment = label->segment, morphology = 0;
    float slice = 0, mask_value = 0;
    bool success =
        check_uid(label->study_uid, CTC_LABEL_COLUMN_STUDY_UID, error) &&
        check_uid(label->series_uid, CTC_LABEL_COLUMN_SERIES_UID, error) &&
        read_enum(reader, CTC_LABEL_COLUMN_KIND, &CTC_LABEL_KIND_VOCABULARY, &kind, error) &&
        read_enum(reader, CTC_LABEL_COLUMN_POSITION, &CTC_LABEL_POSITION_VOCABULARY, &position, error) &&
        read_enum(reader, CTC_LABEL_COLUMN_SEGMENT, &CTC_LABEL_SEGMENT_VOCABULARY, &segment, error) &&
        read_enum(reader, CTC_LABEL_COLUMN_MORPHOLOGY, &CTC_LABEL_MORPHOLOGY_VOCABULARY, &morphology, error) &&
        read_number(reader, CTC_LABEL_COLUMN_X, -MAX_COORDINATE_MM, MAX_COORDINATE_MM, &label->point_mm.x, error) &&
        read_number(reader, CTC_LABEL_COLUMN_Y, -MAX_COORDINATE_MM, MAX_COORDINATE_MM, &label->point_mm.y, error) &&
        read_number(reader, CTC_LABEL_COLUMN_Z, -MAX_COORDINATE_MM, MAX_COORDINATE_MM, &label->point_mm.z, error) &&
        read_number(reader, CTC_LABEL_COLUMN_SLICE, 0, CTC_MAX_SLICE_NUMBER, &slice, error) &&
        read_number(reader, CTC_LABEL_COLUMN_MASK_VALUE, 0, G_MAXUINT16, &mask_value, error) &&
        read_number(reader, CTC_LABEL_COLUMN_DIAMETER, 0, CTC_MAX_LESION_SIZE_MM, &label->diameter_mm, error) &&
        read_number(reader, CTC_LABEL_COLUMN_HEIGHT, 0, CTC_MAX_LESION_SIZE_MM, &label->height_mm, error);
    label->kind = kind;
    label->position = position;
    label->segment = segment;
    label->morphology = morphology;
    label->slice = (int)slice;
    label->mask_value = (int)mask_value;
    if (!label->has_point && kind != CTC_LABEL_NEGATIVE && kind != CTC_LABEL_PARTIAL)
        label->mask_path = read_text(reader, CTC_LABEL_COLUMN_MASK_FILE);
    return success;
}

static bool read_label(const LabelReader *reader, CtcLabel *label, GError **error)
{
    if (reader->row->cells->len > reader->column_count)
        return set_parse_error(
            error,
            "the row has more cells than the header; in a comma-separated file, quote numbers with a decimal comma");
    if (!read_cells(reader, label, error))
        return false;
    if (label->patient_id == nullptr && label->study_uid == nullptr && label->series_uid == nullptr)
        return set_parse_error(error, "the row has no PatientID, StudyInstanceUID or SeriesInstanceUID");
    if (reader->column_indices[CTC_LABEL_COLUMN_KIND] >= 0 && !has_cell(reader, CTC_LABEL_COLUMN_KIND))
        return set_parse_error(error, "Label is empty");
    if (!label->has_point && (has_cell(reader, CTC_LABEL_COLUMN_X) || has_cell(reader, CTC_LABEL_COLUMN_Y) ||
                              has_cell(reader, CTC_LABEL_COLUMN_Z)))
        return set_parse_error(error, "a point needs all of X, Y and Z");
    if (label->kind == CTC_LABEL_LESION && label->diameter_mm < 1 && label->mask_path == nullptr)
        return set_parse_error(
            error, "a lesion needs its DiameterMm, of 1 or more; a study without one needs the Label 'Negative'");
    if (label->kind == CTC_LABEL_NEGATIVE && (label->has_point || label->has_slice))
        return set_parse_error(
            error,
            "'Negative' applies to a whole study and takes no X, Y, Z or Slice; for one location, use 'Rejected'");
    if ((label->kind == CTC_LABEL_REJECTED || label->kind == CTC_LABEL_UNDECIDED) && !label->has_point &&
        label->mask_path == nullptr)
        return set_parse_error(error, "'%s' needs X, Y and Z",
                               ctc_label_vocabulary_get_name(&CTC_LABEL_KIND_VOCABULARY, label->kind));
    return true;
}

bool ctc_labels_append_table(GArray *labels, const CtcCsvTable *table, bool reads_masks, GError **error)
{
    LabelReader reader;
    if (!find_columns(&reader, &g_array_index(table->rows, CtcCsvRow, 0), error))
        return false;
    if (!reads_masks)
        reader.column_indices[CTC_LABEL_COLUMN_MASK_FILE] = reader.column_indices[CTC_LABEL_COLUMN_MASK_VALUE] = -1;
    reader.decimal_mark = infer_decimal_mark(&reader, table);
    for (guint i = 1; i < table->rows->len; i++) {
        reader.row = &g_array_index(table->rows, CtcCsvRow, i);
        CtcLabel label = ctc_label_create_empty(CTC_LABEL_LESION);
        label.row_number = reader.row->number;
        bool success = read_label(&reader, &label, error);
        g_array_append_val(labels, label);
        if (!success) {
            g_prefix_error(error, "row %d: ", label.row_number);
            return false;
        }
    }
    return true;
}

GArray *ctc_labels_parse_csv(const char *bytes, size_t length, GError **error)
{
    g_autoptr(CtcCsvTable) table = ctc_csv_parse_table(
        bytes, length, ctc_is_label_header,
        "a column PatientID, StudyInstanceUID or SeriesInstanceUID, and Label or DiameterMm", error);
    g_autoptr(GArray) labels = ctc_labels_new();
    return table != nullptr && ctc_labels_append_table(labels, table, false, error) ? g_steal_pointer(&labels)
                                                                                    : nullptr;
}
