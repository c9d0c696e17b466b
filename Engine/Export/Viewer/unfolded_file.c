#include "Engine/Export/Viewer/unfolded_file.h"

#include <libdeflate.h>
#include <string.h>

#include "Engine/Rendering/image.h"

constexpr int FORMAT_VERSION = 2;
constexpr int COMPRESSION_LEVEL = 1;
constexpr int TILE_COLUMNS = 256;
constexpr float POINT_UNITS_PER_MM = 8;
constexpr float SCALE_UNITS = 32;

constexpr int OVERLAP_ROWS = 32;
constexpr int IMAGE_HEIGHT_HUE_COUNT = 10;
constexpr CtcColor SUBMERGED_COLOR = 0xffc296U;

typedef struct {
    char magic[4];
    guint32 version, column_count, row_count, sample_count;
    CtcVec3 origin_mm;
    char wall_key[16];
} Header;

typedef struct {
    guint32 kind;
    float distance_mm, circumference_mm;
} ColumnRecord;

typedef struct {
    CtcVec3 point_mm;
    int8_t normal[3];
    uint8_t scale;
    uint16_t column, row;
} SampleRecord;

static_assert(sizeof(Header) == 48 && sizeof(ColumnRecord) == 12 && sizeof(SampleRecord) == 20);

static void append_tables(GByteArray *bytes, const CtcUnfolding *unfolding)
{
    for (guint i = 0; i < unfolding->columns->len; i++) {
        const CtcUnfoldedColumn *column = &g_array_index(unfolding->columns, CtcUnfoldedColumn, i);
        const ColumnRecord record = {column->kind, column->distance_mm, column->circumference_mm};
        g_byte_array_append(bytes, (const guint8 *)&record, sizeof record);
    }
    for (guint i = 0; i < unfolding->samples->len; i++) {
        const CtcWallSample *sample = &g_array_index(unfolding->samples, CtcWallSample, i);
        CtcVec3 normal = ctc_vec3_scale(sample->normal, INT8_MAX);
        const SampleRecord record = {sample->point_mm,
                                     {(int8_t)normal.x, (int8_t)normal.y, (int8_t)normal.z},
                                     (uint8_t)ctc_min(sample->scale * SCALE_UNITS, UINT8_MAX),
                                     (uint16_t)sample->column,
                                     (uint16_t)sample->row};
        g_byte_array_append(bytes, (const guint8 *)&record, sizeof record);
    }
}

/* The streams of a tile, in the order of the file. */
typedef enum : uint8_t {
    STREAM_POINTS,
    STREAM_BRIGHTNESS,
    STREAM_ATTRIBUTES,
    STREAM_COUNT
} Stream;

constexpr size_t MAX_TILE_PIXELS = (size_t)TILE_COLUMNS * CTC_UNFOLDED_ROW_COUNT;
constexpr size_t MAX_TILE_POINTS = MAX_TILE_PIXELS / CTC_UNFOLDED_POINT_STEP / CTC_UNFOLDED_POINT_STEP;

/* The uncompressed streams of a tile. */
typedef struct {
    int first_column, column_count;
    int16_t points[3 * MAX_TILE_POINTS];
    uint8_t brightness[MAX_TILE_PIXELS], attributes[MAX_TILE_PIXELS];
} Tile;

/* Sets the points of @tile, and returns their size in bytes. */
static size_t encode_points(Tile *restrict tile, const CtcUnfolding *unfolding, CtcVec3 origin_mm)
{
    size_t count = (size_t)(tile->column_count + CTC_UNFOLDED_POINT_STEP - 1) / CTC_UNFOLDED_POINT_STEP *
                   CTC_UNFOLDED_POINT_ROW_COUNT;
    const CtcUnfoldedPixel *pixels = ctc_unfolding_get_pixel(unfolding, tile->first_column, 0);
    const CtcVec3 *points_mm = ctc_unfolding_get_point(unfolding, tile->first_column, 0);
    int16_t previous[3] = {};
    for (size_t i = 0; i < count; i++) {
        size_t column = i / CTC_UNFOLDED_POINT_ROW_COUNT, row = i % CTC_UNFOLDED_POINT_ROW_COUNT;
        bool is_wall = pixels[CTC_UNFOLDED_POINT_STEP * (column * CTC_UNFOLDED_ROW_COUNT + row)].brightness > 0;
        CtcVec3 offset_mm = is_wall ? ctc_vec3_subtract(points_mm[i], origin_mm) : (CtcVec3){};
        const float coordinates_mm[] = {offset_mm.x, offset_mm.y, offset_mm.z};
        for (size_t axis = 0; axis < 3; axis++) {
            int16_t value = is_wall ? (int16_t)lrintf(coordinates_mm[axis] * POINT_UNITS_PER_MM) : previous[axis];
            tile->points[axis * count + i] = (int16_t)(value - previous[axis]);
            previous[axis] = value;
        }
    }
    return 3 * count * sizeof(int16_t);
}

/* Sets the brightness and the attributes of @tile, and returns the size of each in bytes. */
static size_t encode_pixels(Tile *restrict tile, const CtcUnfolding *unfolding)
{
    size_t count = (size_t)tile->column_count * CTC_UNFOLDED_ROW_COUNT;
    const CtcUnfoldedPixel *pixels = ctc_unfolding_get_pixel(unfolding, tile->first_column, 0);
    for (size_t i = 0; i < count; i++)
        tile->attributes[i] = pixels[i].attributes;
    tile->brightness[0] = pixels[0].brightness;
    for (size_t i = 1; i < count; i++)
        tile->brightness[i] = pixels[i].brightness - pixels[i - 1].brightness;
    return count;
}

static GBytes *compress_gzip(const void *data, size_t size, int level)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (compressor == nullptr)
        g_error("Cannot allocate a compressor");
    size_t capacity = libdeflate_gzip_compress_bound(compressor, size);
    void *compressed = g_malloc(capacity);
    size = libdeflate_gzip_compress(compressor, data, size, compressed, capacity);
    libdeflate_free_compressor(compressor);
    return g_bytes_new_take(g_realloc(compressed, size), size);
}

/* Writes the new compressed streams of the tile at @tile_index to @streams. */
static void compress_tile(const CtcUnfolding *unfolding, CtcVec3 origin_mm, int tile_index,
                          GBytes *streams[STREAM_COUNT])
{
    g_autofree Tile *tile = g_new(Tile, 1);
    tile->first_column = tile_index * TILE_COLUMNS;
    tile->column_count = MIN(TILE_COLUMNS, (int)unfolding->columns->len - tile->first_column);
    streams[STREAM_POINTS] = compress_gzip(tile->points, encode_points(tile, unfolding, origin_mm), COMPRESSION_LEVEL);
    size_t pixel_count = encode_pixels(tile, unfolding);
    streams[STREAM_BRIGHTNESS] = compress_gzip(tile->brightness, pixel_count, COMPRESSION_LEVEL);
    streams[STREAM_ATTRIBUTES] = compress_gzip(tile->attributes, pixel_count, COMPRESSION_LEVEL);
}

static void append_uint32(GByteArray *bytes, guint32 value)
{
    g_byte_array_append(bytes, (const guint8 *)&value, sizeof value);
}

/* Appends the offsets of the streams of all tiles, and then the streams. */
static void append_tiles(GByteArray *bytes, const CtcUnfolding *unfolding, CtcVec3 origin_mm)
{
    int tile_count = ((int)unfolding->columns->len + TILE_COLUMNS - 1) / TILE_COLUMNS;
    size_t stream_count = (size_t)tile_count * STREAM_COUNT;
    g_autofree GBytes **streams = g_new0(GBytes *, stream_count);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < tile_count; i++)
        compress_tile(unfolding, origin_mm, i, &streams[(size_t)i * STREAM_COUNT]);
    guint32 offset = bytes->len + (stream_count + 1) * sizeof offset;
    append_uint32(bytes, offset);
    for (size_t i = 0; i < stream_count; i++) {
        offset += g_bytes_get_size(streams[i]);
        append_uint32(bytes, offset);
    }
    for (size_t i = 0; i < stream_count; i++) {
        g_autoptr(GBytes) stream = streams[i];
        g_byte_array_append(bytes, g_bytes_get_data(stream, nullptr), g_bytes_get_size(stream));
    }
}

bool ctc_write_unfolded_file(const CtcUnfolding *unfolding, CtcVec3 origin_mm, const char *wall_checksum,
                             const char *path, GError **error)
{
    Header header = {{'C', 'T', 'C', 'U'},   FORMAT_VERSION,          unfolding->columns->len,
                     CTC_UNFOLDED_ROW_COUNT, unfolding->samples->len, .origin_mm = origin_mm};
    memcpy(header.wall_key, wall_checksum, sizeof header.wall_key);
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)&header, sizeof header);
    append_tables(bytes, unfolding);
    append_tiles(bytes, unfolding, origin_mm);
    /* The streams are compressed already, so this only adds the CRC and the length. */
    g_autoptr(GBytes) file = compress_gzip(bytes->data, bytes->len, 0);
    return g_file_set_contents(path, g_bytes_get_data(file, nullptr), (gssize)g_bytes_get_size(file), error);
}

static CtcImage *create_image(int width, bool shows_heights)
{
    CtcColor hues[IMAGE_HEIGHT_HUE_COUNT + 1] = {CTC_UNTAGGED_FLUID_COLOR, CTC_MUCOSA_COLOR, SUBMERGED_COLOR};
    int hue_count = shows_heights ? IMAGE_HEIGHT_HUE_COUNT + 1 : 3;
    for (int level = 0; shows_heights && level < IMAGE_HEIGHT_HUE_COUNT; level++)
        hues[1 + level] = ctc_sample_height_colormap((float)level / (IMAGE_HEIGHT_HUE_COUNT - 1));
    return ctc_image_new(width, CTC_UNFOLDED_ROW_COUNT + 2 * OVERLAP_ROWS, hues, hue_count,
                         CTC_IMAGE_MAX_SHADED_COLORS / hue_count);
}

bool ctc_write_unfolded_image(const CtcUnfolding *unfolding, bool shows_heights, const char *path, GError **error)
{
    g_autoptr(CtcImage) image = create_image(MAX((int)unfolding->columns->len, 1), shows_heights);
    for (int column = 0; column < (int)unfolding->columns->len; column++)
        for (int y = 0; y < image->height; y++) {
            const CtcUnfoldedPixel *pixel = ctc_unfolding_get_pixel(
                unfolding, column, (y - OVERLAP_ROWS + CTC_UNFOLDED_ROW_COUNT) % CTC_UNFOLDED_ROW_COUNT);
            int flags = pixel->attributes >> CTC_UNFOLDED_FLAG_SHIFT;
            int level = pixel->attributes % CTC_UNFOLDED_HEIGHT_LEVEL_COUNT;
            int hue = flags & CTC_WALL_UNTAGGED_FLUID ? 0
                      : shows_heights ? 1 + level * IMAGE_HEIGHT_HUE_COUNT / CTC_UNFOLDED_HEIGHT_LEVEL_COUNT
                                      : 1 + ((flags & CTC_WALL_UNDER_FLUID) != 0);
            if (pixel->brightness > 0)
                image->pixels[(size_t)y * image->width + column] =
                    ctc_image_get_shade(image, hue, (float)pixel->brightness / UINT8_MAX);
        }
    return ctc_image_write_png(image, path, error);
}
