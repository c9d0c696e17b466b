/* The PixelChecksum of a series. It depends only on the voxels of the scan, not on UIDs or the transfer syntax. Stored
 * reviews refer to it, so the algorithm must not change. */
#pragma once

#include "Engine/Image/slice_source.h"

G_BEGIN_DECLS

typedef struct {
    CtcGrid grid;
    guint64 *slice_hashes; /* owned */
} CtcPixelChecksum;

/** Initializes @checksum for a scan on @grid, and returns the visitor that must receive each of its slices. */
CtcSliceVisitor ctc_pixel_checksum_init(CtcPixelChecksum *checksum, const CtcGrid *grid);

/** Frees what @checksum owns, and returns its value in hexadecimal, which the caller frees. */
[[nodiscard]] char *ctc_pixel_checksum_finish(CtcPixelChecksum *checksum);

G_END_DECLS
