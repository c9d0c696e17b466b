/* Encodes a PNG with a palette. It compresses with libdeflate, which takes a quarter of the time of libpng's zlib. */
#pragma once

#include <glib.h>
#include <stdint.h>

G_BEGIN_DECLS

/**
 * Returns a new PNG of @width by @height pixels with the @color_count colors (0xRRGGBB) of @palette. @rows holds, for
 * each row, a zero byte and then the palette index of each pixel.
 */
[[nodiscard]] GByteArray *ctc_encode_indexed_png(const uint8_t *rows, int width, int height, const uint32_t *palette,
                                                 int color_count);

G_END_DECLS
