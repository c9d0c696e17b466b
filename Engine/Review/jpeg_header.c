#include "Engine/Review/jpeg_header.h"

#include <stdint.h>

constexpr int START_OF_IMAGE = 0xFFD8;
constexpr int END_OF_IMAGE = 0xFFD9;
constexpr int BASELINE_FRAME = 0xFFC0;
constexpr int PROGRESSIVE_FRAME = 0xFFC2;
/* The marker, the length, the precision, the height, the width and the number of components. */
constexpr size_t FRAME_HEADER_BYTES = 10;

static int read_uint16(const uint8_t *bytes)
{
    return bytes[0] << 8 | bytes[1];
}

bool ctc_read_jpeg_size(GBytes *jpeg, int *width, int *height)
{
    size_t size = 0;
    const uint8_t *bytes = g_bytes_get_data(jpeg, &size);
    if (size < FRAME_HEADER_BYTES || read_uint16(bytes) != START_OF_IMAGE ||
        read_uint16(bytes + size - 2) != END_OF_IMAGE)
        return false;
    for (size_t offset = 2; offset + FRAME_HEADER_BYTES <= size && bytes[offset] == 0xFF;
         offset += 2 + read_uint16(bytes + offset + 2)) {
        const uint8_t *segment = bytes + offset;
        if (read_uint16(segment) < BASELINE_FRAME || read_uint16(segment) > PROGRESSIVE_FRAME)
            continue;
        *height = read_uint16(segment + 5);
        *width = read_uint16(segment + 7);
        return segment[4] == 8 && (segment[9] == 1 || segment[9] == 3) && *width > 0 && *height > 0;
    }
    return false;
}
