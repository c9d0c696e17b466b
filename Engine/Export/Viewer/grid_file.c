#include "Engine/Export/Viewer/grid_file.h"

#include <string.h>

#include "Engine/Base/error.h"

constexpr int FORMAT_VERSION = 1;

/* Values are written in their in-memory representation. */
static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN);
static_assert(sizeof(CtcGrid) == 36);

typedef struct {
    char magic[4];
    guint32 version;
    CtcGrid grid;
    guint32 count;
} Header;

static void append_elements(GByteArray *bytes, GArray *array)
{
    g_byte_array_append(bytes, (const guint8 *)array->data, array->len * g_array_get_element_size(array));
}

GByteArray *ctc_encode_grid_file_header(const char *magic, const CtcGrid *grid, GArray *table)
{
    const Header header = {{magic[0], magic[1], magic[2], magic[3]}, FORMAT_VERSION, *grid, table->len};
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&header, sizeof header);
    append_elements(bytes, table);
    return bytes;
}

bool ctc_write_grid_file(const char *path, const char *magic, const CtcGrid *grid, GArray *table, GArray *data,
                         GError **error)
{
    g_autoptr(GByteArray) bytes = ctc_encode_grid_file_header(magic, grid, table);
    append_elements(bytes, data);
    return g_file_set_contents(path, (const char *)bytes->data, bytes->len, error);
}

bool ctc_read_grid_file(const char *path, const char *magic, CtcGrid *grid, GArray *table, GArray *data, GError **error)
{
    g_autofree char *bytes = nullptr;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return false;
    Header header = {};
    memcpy(&header, bytes, MIN(size, sizeof header));
    size_t data_offset = sizeof header + (size_t)header.count * g_array_get_element_size(table);
    if (memcmp(header.magic, magic, sizeof header.magic) != 0 || header.version != FORMAT_VERSION ||
        size < data_offset || size > G_MAXUINT32 || (size - data_offset) % g_array_get_element_size(data) != 0) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s is not a complete %s file of version %d", path, magic,
                    FORMAT_VERSION);
        return false;
    }
    *grid = header.grid;
    g_array_append_vals(table, bytes + sizeof header, header.count);
    g_array_append_vals(data, bytes + data_offset, (size - data_offset) / g_array_get_element_size(data));
    return true;
}
