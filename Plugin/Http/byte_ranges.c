#include "Plugin/Http/byte_ranges.h"

static bool parse_range(const char *text, guint64 min_offset, guint64 *first, guint64 *last)
{
    g_auto(GStrv) offsets = g_strsplit(text, "-", 2);
    return g_strv_length(offsets) == 2 &&
           g_ascii_string_to_unsigned(offsets[0], 10, min_offset, G_MAXUINT64, first, nullptr) &&
           g_ascii_string_to_unsigned(offsets[1], 10, 0, G_MAXINT64, last, nullptr) && *first <= *last;
}

GBytes *ctc_select_byte_ranges(GBytes *file, const char *ranges, GError **error)
{
    size_t size = 0;
    const guint8 *data = g_bytes_get_data(file, &size);
    g_autoptr(GByteArray) selection = g_byte_array_new();
    g_auto(GStrv) texts = g_strsplit(ranges, ",", -1);
    guint64 min_offset = 0;
    for (int i = 0; texts[i] != nullptr; i++) {
        guint64 first = 0, last = 0;
        if (!parse_range(texts[i], min_offset, &first, &last)) {
            ctc_set_http_error(error, CTC_HTTP_BAD_REQUEST,
                               "Range %d of \"ranges\" must be FIRST-LAST with %" G_GUINT64_FORMAT " <= FIRST <= LAST",
                               i + 1, min_offset);
            return nullptr;
        }
        min_offset = last + 1;
        if (first < size)
            g_byte_array_append(selection, data + first, (guint)(MIN(last + 1, size) - first));
    }
    return g_byte_array_free_to_bytes(g_steal_pointer(&selection));
}
