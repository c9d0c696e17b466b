#include "Engine/Base/csv_writer.h"
#include "Engine/Labels/label_schema.h"

static void append_optional_name(CtcCsvWriter *writer, bool is_present, const char *name)
{
    ctc_csv_writer_append_literal(writer, is_present ? name : nullptr);
}

static void append_optional_mm(CtcCsvWriter *writer, bool is_present, float value_mm)
{
    ctc_csv_writer_append_number(writer, "%.2f", is_present ? value_mm : NAN);
}

static void append_label(CtcCsvWriter *writer, const CtcLabel *label, bool has_histology_column)
{
    ctc_csv_writer_append_text(writer, label->patient_id);
    ctc_csv_writer_append_text(writer, label->study_uid);
    ctc_csv_writer_append_text(writer, label->series_uid);
    append_optional_name(writer, label->position != CTC_POSITION_UNKNOWN, ctc_position_get_name(label->position));
    ctc_csv_writer_append_literal(writer, ctc_label_vocabulary_get_name(&CTC_LABEL_KIND_VOCABULARY, label->kind));
    ctc_csv_writer_append_text(writer, label->lesion_name);
    append_optional_mm(writer, label->has_point, label->point_mm.x);
    append_optional_mm(writer, label->has_point, label->point_mm.y);
    append_optional_mm(writer, label->has_point, label->point_mm.z);
    ctc_csv_writer_append_number(writer, "%.0f", label->has_slice ? (double)label->slice : NAN);
    append_optional_mm(writer, label->diameter_mm > 0, label->diameter_mm);
    append_optional_mm(writer, label->height_mm > 0, label->height_mm);
    append_optional_name(writer, label->segment != CTC_SEGMENT_UNKNOWN, ctc_segment_get_name(label->segment));
    append_optional_name(writer, label->has_morphology, ctc_morphology_get_name(label->morphology));
    ctc_csv_writer_append_text(writer, label->note);
    if (has_histology_column)
        append_optional_name(writer, label->histology != CTC_HISTOLOGY_UNKNOWN,
                             ctc_name_table_get_name(&CTC_HISTOLOGY_NAMES, label->histology));
    ctc_csv_writer_end_row(writer);
}

char *ctc_labels_format_csv(const GArray *labels)
{
    g_autoptr(CtcCsvWriter) writer = ctc_csv_writer_new(CTC_CSV_DIALECT_DATA);
    bool has_histology_column = false;
    for (guint i = 0; i < labels->len; i++)
        has_histology_column |= g_array_index(labels, CtcLabel, i).histology != CTC_HISTOLOGY_UNKNOWN;
    int last_column = has_histology_column ? CTC_LABEL_COLUMN_HISTOLOGY : CTC_LABEL_COLUMN_NOTE;
    for (int column = 0; column <= last_column; column++)
        ctc_csv_writer_append_literal(writer, ctc_label_vocabulary_get_name(&CTC_LABEL_COLUMN_VOCABULARY, column));
    ctc_csv_writer_end_row(writer);
    for (guint i = 0; i < labels->len; i++)
        append_label(writer, &g_array_index(labels, CtcLabel, i), has_histology_column);
    return g_strdup(ctc_csv_writer_get_text(writer));
}
