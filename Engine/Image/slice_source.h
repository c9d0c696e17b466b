/* A volume that is read one axial slice at a time, so that a scan need not be in memory as a whole. */
#pragma once

#include "Engine/Image/volume.h"

G_BEGIN_DECLS

/** Pointers are borrowed. */
typedef struct {
    CtcGrid grid;
    const bool *missing; /* as in CtcVolume */
    /* Returns the voxels of slice `z`, either in `buffer`, which holds one slice, or in memory that `context` owns.
     * Several threads may call it at once. */
    const int16_t *(*read_slice)(const void *context, int z, int16_t *buffer);
    const void *context;
} CtcSliceSource;

constexpr int CTC_SLICE_BATCH_SIZE = 4;

/** Receives the slices of a source while they are in the CPU's cache for another purpose. */
typedef struct {
    /* `slices` are `count` consecutive slices from `first_z` on, at most CTC_SLICE_BATCH_SIZE, and are valid only
     * during the call. Several threads may call it at once. */
    void (*visit_slices)(void *context, int first_z, int count, const int16_t *const *slices);
    void *context;
} CtcSliceVisitor;

/** Returns a source of the slices of @volume, which must outlive it. */
CtcSliceSource ctc_volume_get_slice_source(const CtcVolume *volume);

/**
 * As ctc_volume_resample() for @source. @visitor, unless it is nullptr, receives each slice within the extent of @grid
 * exactly once, and may receive a few beyond it.
 */
[[nodiscard]] CtcVolume *ctc_slice_source_resample(const CtcSliceSource *source, const CtcGrid *grid,
                                                   const CtcSliceVisitor *visitor);

G_END_DECLS
