/* Reads the size of a JPEG image without decoding it (ITU-T T.81, annex B). */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/**
 * Sets *@width and *@height to the size of @jpeg in pixels. Returns false unless it is a complete baseline, extended or
 * progressive image with one or three components of 8 bits, which is what a PDF can embed as it is.
 */
[[nodiscard]] bool ctc_read_jpeg_size(GBytes *jpeg, int *width, int *height);

G_END_DECLS
