/* The smoothed voxels near the colon's wall, in bricks. They are about an eighth of the volume. */
#pragma once

#include "Engine/Image/binomial.h"
#include "Engine/Image/brick_layout.h"
#include "Engine/Lumen/lumen.h"

G_BEGIN_DECLS

/* Each brick also holds a copy of the adjacent layer of voxels, so that a stencil never leaves it. */
constexpr int CTC_BAND_ROW_STRIDE = CTC_BRICK_SIDE + 2;
constexpr int CTC_BAND_SLICE_STRIDE = CTC_BAND_ROW_STRIDE * CTC_BAND_ROW_STRIDE;

typedef struct {
    int16_t values[CTC_BAND_ROW_STRIDE * CTC_BAND_SLICE_STRIDE];
} CtcBandBrick;

typedef struct {
    CtcBrickLayout *layout;
    CtcBandBrick *bricks;
} CtcWallBand;

/** Returns voxel (@x, @y, @z) of @brick. Each coordinate is from -1 to CTC_BRICK_SIDE. */
static inline int16_t *ctc_band_brick_get_voxel(CtcBandBrick *brick, int x, int y, int z)
{
    return &brick->values[(z + 1) * CTC_BAND_SLICE_STRIDE + (y + 1) * CTC_BAND_ROW_STRIDE + x + 1];
}

/* A coarse map of where a lumen's labels change. */
typedef struct CtcLumenCells CtcLumenCells;

/** Returns the new cells of @lumen. Free them with g_free(). */
[[nodiscard]] CtcLumenCells *ctc_lumen_cells_new(const CtcLumen *lumen);

/**
 * Returns a new band with ctc_volume_smooth_binomial() of @volume, near the wall in @cells. @volume has the origin of
 * their lumen, and a whole multiple of its spacing.
 */
[[nodiscard]] CtcWallBand *ctc_wall_band_new(const CtcVolume *volume, const CtcLumenCells *cells);
void ctc_wall_band_free(CtcWallBand *band);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWallBand, ctc_wall_band_free)

G_END_DECLS
