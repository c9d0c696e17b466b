#include "Engine/Labels/labels.h"

CtcLabel ctc_label_create_empty(CtcLabelKind kind)
{
    return (CtcLabel){.kind = kind, .position = CTC_POSITION_UNKNOWN, .segment = CTC_SEGMENT_UNKNOWN};
}

CtcLabel ctc_label_copy(const CtcLabel *label)
{
    CtcLabel copy = *label;
    char **strings[] = {&copy.patient_id, &copy.study_uid, &copy.series_uid, &copy.lesion_name,
                        &copy.note,       &copy.mask_path, &copy.issue};
    for (size_t i = 0; i < G_N_ELEMENTS(strings); i++)
        *strings[i] = g_strdup(*strings[i]);
    if (copy.listed_slices != nullptr)
        g_array_ref(copy.listed_slices);
    return copy;
}

void ctc_label_clear(CtcLabel *label)
{
    g_free(label->patient_id);
    g_free(label->study_uid);
    g_free(label->series_uid);
    g_free(label->lesion_name);
    g_free(label->note);
    g_free(label->mask_path);
    g_free(label->issue);
    g_clear_pointer(&label->listed_slices, g_array_unref);
}

void ctc_label_add_issue(CtcLabel *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *previous = label->issue;
    label->issue = previous == nullptr ? g_steal_pointer(&message) : g_strjoin("; ", previous, message, nullptr);
}

GArray *ctc_labels_new(void)
{
    GArray *labels = g_array_new(false, false, sizeof(CtcLabel));
    g_array_set_clear_func(labels, (GDestroyNotify)ctc_label_clear);
    return labels;
}
