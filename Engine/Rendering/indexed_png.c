#include "Engine/Rendering/indexed_png.h"

#include <libdeflate.h>

constexpr int COMPRESSION_LEVEL = 1;
constexpr int BIT_DEPTH = 8;
constexpr int INDEXED_COLOR_TYPE = 3;

static void append_uint32(GByteArray *png, uint32_t value)
{
    g_byte_array_append(png, (const guint8 *)&(uint32_t){GUINT32_TO_BE(value)}, sizeof value);
}

static void append_chunk(GByteArray *png, const char type[4], const void *data, size_t size)
{
    append_uint32(png, size);
    guint start = png->len;
    g_byte_array_append(png, (const guint8 *)type, 4);
    g_byte_array_append(png, data, size);
    append_uint32(png, libdeflate_crc32(0, png->data + start, png->len - start));
}

static void append_compressed_rows(GByteArray *png, const uint8_t *rows, size_t size)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    if (compressor == nullptr)
        g_error("failed to allocate a PNG compressor");
    size_t capacity = libdeflate_zlib_compress_bound(compressor, size);
    g_autofree uint8_t *compressed = g_malloc(capacity);
    append_chunk(png, "IDAT", compressed, libdeflate_zlib_compress(compressor, rows, size, compressed, capacity));
    libdeflate_free_compressor(compressor);
}

GByteArray *ctc_encode_indexed_png(const uint8_t *rows, int width, int height, const uint32_t *palette, int color_count)
{
    static const char SIGNATURE[] = "\x89PNG\r\n\x1a\n";
    GByteArray *png = g_byte_array_append(g_byte_array_new(), (const guint8 *)SIGNATURE, sizeof SIGNATURE - 1);
    const struct [[gnu::packed]] {
        uint32_t width, height;
        uint8_t bit_depth, color_type, compression_method, filter_method, interlace_method;
    } header = {GUINT32_TO_BE(width), GUINT32_TO_BE(height), BIT_DEPTH, INDEXED_COLOR_TYPE, 0, 0, 0};
    append_chunk(png, "IHDR", &header, sizeof header);
    uint8_t channels[3 << BIT_DEPTH] = {};
    for (int i = 0; i < 3 * color_count; i++)
        channels[i] = palette[i / 3] >> (16 - 8 * (i % 3));
    append_chunk(png, "PLTE", channels, (size_t)3 * color_count);
    append_compressed_rows(png, rows, (size_t)(width + 1) * height);
    append_chunk(png, "IEND", nullptr, 0);
    return png;
}
