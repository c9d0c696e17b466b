/* A set of voxels, divided into slabs of slices for parallel processing. The division does not
 * depend on the number of threads, and so no result does. */
#pragma once

#include <stdint.h>

#include "Engine/Image/grid.h"

G_BEGIN_DECLS

constexpr int CTC_WALL_SLAB_SLICES = 16;

/* Slabs whose indices are equal modulo this have no neighboring slab in common, so they may run concurrently. */
constexpr int CTC_WALL_SLAB_PHASES = 3;

typedef struct {
    uint32_t index;
    int16_t hu;
} CtcWallVoxel;

typedef struct {
    int count;
    GArray **voxels; /* per slab, an array of CtcWallVoxel */
} CtcWallSlabs;

/** Returns a new, empty set on @grid. */
[[nodiscard]] CtcWallSlabs *ctc_wall_slabs_new(const CtcGrid *grid);
void ctc_wall_slabs_free(CtcWallSlabs *slabs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcWallSlabs, ctc_wall_slabs_free)

/** Processes the @count @voxels of the slab with the index @slab. It may access that slab and its two neighbors. */
typedef void CtcWallSlabFunction(int slab, const CtcWallVoxel *voxels, size_t count, void *user_data);

/** Calls @function with @user_data for each of @slabs, in parallel. */
void ctc_wall_slabs_process(const CtcWallSlabs *slabs, CtcWallSlabFunction *function, void *user_data);

G_END_DECLS
