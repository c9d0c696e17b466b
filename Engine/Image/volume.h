/* A CT volume in Hounsfield units. */
#pragma once

#include <stdint.h>

#include "Engine/Image/trilinear.h"

G_BEGIN_DECLS

constexpr int CTC_MIN_HU = -1024;
constexpr int CTC_MAX_HU = 3071;
constexpr int CTC_GAS_HU = -1000;
constexpr int CTC_TISSUE_HU = 40;

/** The wall threshold. It is halfway between gas and tissue, the only isovalue that blur does not displace. */
constexpr int CTC_WALL_HU = -480;

/** This many voxels may be read from any index, including the last, so loops need no end-of-row test. */
constexpr int CTC_PADDING_VOXELS = 8;

typedef struct {
    CtcGrid grid;
    int16_t *hu;
    /* One flag per slice. A missing slice is a copy of the nearest scanned slice, so that filters see a replicated
     * edge, as at the ends of the stack. None of its voxels counts as lumen, wall or polyp. */
    bool *missing;
} CtcVolume;

/** Returns a new volume on @grid, with all voxels at 0 HU and no missing slice. */
[[nodiscard]] CtcVolume *ctc_volume_new(const CtcGrid *grid);
void ctc_volume_free(CtcVolume *volume);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcVolume, ctc_volume_free)

/** Returns a new volume with the voxels of @volume in @box, which must lie within @volume. */
[[nodiscard]] CtcVolume *ctc_volume_crop(const CtcVolume *volume, CtcBox box);

/** Returns a new copy of @volume. */
[[nodiscard]] CtcVolume *ctc_volume_copy(const CtcVolume *volume);

/**
 * Returns a new volume: @volume linearly interpolated on @grid. When downsampling, the filter widens to an average.
 */
[[nodiscard]] CtcVolume *ctc_volume_resample(const CtcVolume *volume, const CtcGrid *grid);

/** Rounds @hu to the nearest integer from CTC_MIN_HU to CTC_MAX_HU. */
static inline int16_t ctc_round_hu(float hu)
{
    return (int16_t)((int)(ctc_clamp(hu, CTC_MIN_HU, CTC_MAX_HU) + (0.5f - CTC_MIN_HU)) + CTC_MIN_HU);
}

/** Returns the trilinear interpolation of @volume at @point_mm, in HU. Edge voxels are replicated. */
static inline float ctc_volume_sample(const CtcVolume *volume, CtcVec3 point_mm)
{
    CtcCell cell = ctc_grid_get_cell(&volume->grid, ctc_grid_locate_point(&volume->grid, point_mm));
    return CTC_INTERPOLATE_CELL(volume->hu, cell);
}

/**
 * As ctc_volume_sample() for @count @points in continuous voxel coordinates, but several times faster. Writes the
 * values to @hu.
 */
void ctc_volume_sample_points(const CtcVolume *volume, const CtcVec3 *points, int count, float *hu);

/**
 * Copies the nearest present slice of @volume, or the lower of two, into each missing slice. Returns false if no slice
 * is present.
 */
bool ctc_volume_fill_missing_slices(CtcVolume *volume);

G_END_DECLS
