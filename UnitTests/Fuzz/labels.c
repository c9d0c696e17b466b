/* Parsing any input returns either labels or an error, and parsed labels can be formatted and parsed again. */
#include <stdint.h>
#include <string.h>

#include "Engine/Labels/labels.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GError) error = nullptr;
    g_autoptr(GArray) file_labels = ctc_labels_new();
    bool is_valid = ctc_labels_append_file(file_labels, "labels.csv", (const char *)data, size, &error);
    g_assert(is_valid == (error == nullptr));
    g_clear_error(&error);
    g_autoptr(GArray) labels = ctc_labels_parse_csv((const char *)data, size, &error);
    g_assert((labels == nullptr) == (error != nullptr));
    if (labels == nullptr)
        return 0;
    g_autofree char *text = ctc_labels_format_csv(labels);
    g_autoptr(GArray) reparsed = ctc_labels_parse_csv(text, strlen(text), &error);
    g_assert_no_error(error);
    g_assert(reparsed->len == labels->len);
    return 0;
}
