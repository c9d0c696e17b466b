#include "Engine/Analysis/pixel_checksum.h"

#include <string.h>

constexpr guint64 FNV_OFFSET_BASIS = 0xCBF29CE484222325U;
constexpr guint64 FNV_PRIME = 0x100000001B3U;
constexpr size_t VOXELS_PER_WORD = sizeof(guint64) / sizeof(int16_t);

/* FNV-1a on 64-bit words. The shift propagates changes in the high bits to the low bits. */
static guint64 update_hash(guint64 hash, const int16_t *hu, size_t voxel_count)
{
    guint64 word = 0;
    memcpy(&word, hu, voxel_count * sizeof *hu);
    return ((hash ^ word) * FNV_PRIME) ^ (hash >> 32);
}

/* Each hash update depends on the previous one, so the slices of a batch are interleaved to fill the CPU's pipeline. */
static void hash_slices(void *context, int first_z, int count, const int16_t *const *slices)
{
    const CtcPixelChecksum *checksum = context;
    size_t voxel_count = (size_t)checksum->grid.nx * checksum->grid.ny;
    size_t remainder = voxel_count % VOXELS_PER_WORD, aligned_count = voxel_count - remainder;
    const int16_t *hu[CTC_SLICE_BATCH_SIZE];
    guint64 hashes[CTC_SLICE_BATCH_SIZE];
    for (int k = 0; k < CTC_SLICE_BATCH_SIZE; k++) {
        hu[k] = slices[MIN(k, count - 1)];
        hashes[k] = FNV_OFFSET_BASIS;
    }
    for (size_t i = 0; i < aligned_count; i += VOXELS_PER_WORD)
        for (int k = 0; k < CTC_SLICE_BATCH_SIZE; k++)
            hashes[k] = update_hash(hashes[k], hu[k] + i, VOXELS_PER_WORD);
    for (int k = 0; k < count; k++)
        checksum->slice_hashes[first_z + k] =
            remainder > 0 ? update_hash(hashes[k], hu[k] + aligned_count, remainder) : hashes[k];
}

CtcSliceVisitor ctc_pixel_checksum_init(CtcPixelChecksum *checksum, const CtcGrid *grid)
{
    *checksum = (CtcPixelChecksum){*grid, g_new0(guint64, grid->nz)};
    return (CtcSliceVisitor){hash_slices, checksum};
}

char *ctc_pixel_checksum_finish(CtcPixelChecksum *checksum)
{
    g_autofree guint64 *hashes = g_steal_pointer(&checksum->slice_hashes);
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, (guchar *)hashes, checksum->grid.nz * sizeof *hashes);
}
