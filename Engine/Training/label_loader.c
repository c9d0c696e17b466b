#include "Engine/Training/label_loader.h"

#include <string.h>

#include "Engine/Base/error.h"
#include "Engine/Dicom/nifti_file.h"
#include "Engine/Training/mask_labels.h"

static bool has_dicom_prefix(const char *bytes, size_t length)
{
    constexpr size_t preamble_length = 128;
    return length > preamble_length + 4 && memcmp(bytes + preamble_length, "DICM", 4) == 0;
}

static bool append_segmentation(GArray *labels, const char *path, GError **error)
{
    g_auto(CtcLabel) label = ctc_label_create_empty(CTC_LABEL_LESION);
    label.file_path = path;
    label.mask_path = g_strdup(path);
    if (!ctc_labels_append_mask(labels, &label, error))
        return false;
    if (g_array_index(labels, CtcLabel, labels->len - 1).series_uid != nullptr)
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED,
                "%s has no Referenced Series Sequence (0008,1115): name it in the column MaskFile of a label CSV",
                path);
    return false;
}

static void append_row(GArray *labels, const CtcLabel *row)
{
    g_autoptr(GError) mask_error = nullptr;
    if (row->mask_path != nullptr && ctc_labels_append_mask(labels, row, &mask_error))
        return;
    CtcLabel label = ctc_label_copy(row);
    if (mask_error != nullptr) {
        ctc_label_add_issue(&label, "%.*s",
                            (int)strlen(mask_error->message) - g_str_has_suffix(mask_error->message, "."),
                            mask_error->message);
        label.excludes_study = true;
    }
    g_array_append_val(labels, label);
}

static bool append_file(GArray *labels, const char *path, GError **error)
{
    if (ctc_is_nifti_path(path)) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE,
                    "%s does not identify its series: name it in the column MaskFile of a label CSV", path);
        return false;
    }
    g_autofree char *bytes = nullptr;
    size_t length = 0;
    if (!g_file_get_contents(path, &bytes, &length, error))
        return false;
    if (has_dicom_prefix(bytes, length))
        return append_segmentation(labels, path, error);
    g_autoptr(GArray) rows = ctc_labels_new();
    if (!ctc_labels_append_file(rows, path, bytes, length, error))
        return false;
    for (guint i = 0; i < rows->len; i++)
        append_row(labels, &g_array_index(rows, CtcLabel, i));
    return true;
}

GArray *ctc_load_labels(const char *const *paths, GError **error)
{
    g_autoptr(GArray) labels = ctc_labels_new();
    for (const char *const *path = paths; *path != nullptr; path++)
        if (!append_file(labels, *path, error))
            return nullptr;
    return g_steal_pointer(&labels);
}
