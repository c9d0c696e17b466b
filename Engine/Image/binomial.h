/* The binomial smoothing filter. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

/** Returns a new volume: @volume filtered with a 1-2-1 kernel along each axis (a sigma of 0.7 voxels). */
[[nodiscard]] CtcVolume *ctc_volume_smooth_binomial(const CtcVolume *volume);

/** Writes the voxels in @box of ctc_volume_smooth_binomial() on @volume to @out. @box may extend beyond @volume. */
void ctc_volume_smooth_box(const CtcVolume *volume, CtcBox box, int16_t *out);

/**
 * Returns a new volume of half the resolution: @volume filtered with a 1-4-6-4-1 kernel along each axis (a sigma of 1
 * voxel), at every second voxel.
 */
[[nodiscard]] CtcVolume *ctc_volume_halve_binomial(const CtcVolume *volume);

constexpr int CTC_SMALL_BLOCK_SIDE = 3;
constexpr int CTC_LARGE_BLOCK_SIDE = 10;

/** As ctc_volume_smooth_box() on @volume, but faster, for the cube of CTC_SMALL_BLOCK_SIDE voxels from @low into
 * @block. */
void ctc_volume_smooth_small_block(const CtcVolume *volume, const int low[3], int16_t *block);

/** As ctc_volume_smooth_small_block() on @volume, @low and @block, but for a cube of CTC_LARGE_BLOCK_SIDE voxels. */
void ctc_volume_smooth_large_block(const CtcVolume *volume, const int low[3], int16_t *block);

G_END_DECLS
