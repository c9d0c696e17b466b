#include "Engine/Labels/label_table.h"

static bool is_any_header(const CtcCsvRow *row)
{
    return ctc_is_tcia_header(row) || ctc_is_label_header(row);
}

bool ctc_labels_append_file(GArray *labels, const char *path, const char *bytes, size_t length, GError **error)
{
    g_autoptr(CtcCsvTable) table =
        ctc_csv_parse_table(bytes, length, is_any_header,
                            "a column PatientID, StudyInstanceUID or SeriesInstanceUID, and Label, DiameterMm or "
                            "MaskFile; or with the header of one of TCIA's tables",
                            error);
    guint first_index = labels->len;
    if (table == nullptr || !(ctc_is_tcia_header(&g_array_index(table->rows, CtcCsvRow, 0))
                                  ? ctc_labels_append_tcia_table(labels, table, error)
                                  : ctc_labels_append_table(labels, table, true, error))) {
        g_prefix_error(error, "%s: ", path);
        return false;
    }
    g_autofree char *directory = g_path_get_dirname(path);
    for (guint i = first_index; i < labels->len; i++) {
        CtcLabel *label = &g_array_index(labels, CtcLabel, i);
        label->file_path = path;
        if (label->mask_path == nullptr || g_path_is_absolute(label->mask_path))
            continue;
        g_autofree char *relative_path = label->mask_path;
        label->mask_path = g_build_filename(directory, relative_path, nullptr);
    }
    return true;
}
