/* Short runs of voxels along x. A filter visits them in memory order, and computes a whole run with vector
 * instructions. */
#pragma once

#include "Engine/Image/mask.h"

G_BEGIN_DECLS

constexpr int CTC_MAX_RUN_LENGTH = 16;

/** `length` voxels, at most CTC_MAX_RUN_LENGTH, from (x, y, z) on. */
typedef struct {
    int16_t x, y, z, length;
} CtcRun;

/** Returns the linear index in @grid of the first voxel of @run. */
static inline size_t ctc_run_get_index(const CtcGrid *grid, CtcRun run)
{
    return ctc_grid_get_index(grid, run.x, run.y, run.z);
}

/** A window covers CTC_MAX_RUN_LENGTH voxels and this margin on all sides, and CTC_PADDING_VOXELS more along +x. */
constexpr int CTC_WINDOW_MARGIN = 3;
constexpr int CTC_WINDOW_SIDE = 2 * CTC_WINDOW_MARGIN + 1;
constexpr int CTC_WINDOW_LENGTH = CTC_MAX_RUN_LENGTH + 2 * CTC_WINDOW_MARGIN + CTC_PADDING_VOXELS;

/** The voxels around a run, which a filter reads without bounds checks. */
typedef struct {
    const int16_t *hu; /* at the first voxel of the run */
    ptrdiff_t face_offsets[CTC_FACE_COUNT];
} CtcWindow;

/** Holds a window that crosses the border of its volume. */
typedef struct {
    int16_t hu[CTC_WINDOW_SIDE][CTC_WINDOW_SIDE][CTC_WINDOW_LENGTH];
} CtcWindowBuffer;

/** Copies the window of @volume around @run to @buffer, with the edge voxels replicated. */
void ctc_run_copy_window(CtcRun run, const CtcVolume *volume, CtcWindowBuffer *buffer);

/** Returns the window of @volume around @run. It points into @volume, or into @buffer near the border. */
static inline CtcWindow ctc_run_get_window(CtcRun run, const CtcVolume *volume, CtcWindowBuffer *buffer)
{
    const CtcGrid *grid = &volume->grid;
    const int16_t *hu = volume->hu + ctc_run_get_index(grid, run);
    ptrdiff_t row = grid->nx, slice = row * grid->ny;
    if (!ctc_grid_contains_voxel(grid, run.x - CTC_WINDOW_MARGIN, run.y - CTC_WINDOW_MARGIN,
                                 run.z - CTC_WINDOW_MARGIN) ||
        !ctc_grid_contains_voxel(grid, run.x + CTC_MAX_RUN_LENGTH + CTC_WINDOW_MARGIN, run.y + CTC_WINDOW_MARGIN,
                                 run.z + CTC_WINDOW_MARGIN)) {
        ctc_run_copy_window(run, volume, buffer);
        hu = &buffer->hu[CTC_WINDOW_MARGIN][CTC_WINDOW_MARGIN][CTC_WINDOW_MARGIN];
        row = CTC_WINDOW_LENGTH;
        slice = row * CTC_WINDOW_SIDE;
    }
    return (CtcWindow){hu, {-1, 1, -row, row, -slice, slice}};
}

/** A set of voxels as runs in memory order. */
typedef struct {
    GArray *runs;        /* CtcRun */
    guint *slice_starts; /* the position in `runs` at which each slice starts, followed by the number of runs */
} CtcRunSet;

/**
 * Returns the runs of the voxels of @volume whose @labels have the bit @flag, dilated by @steps of 6-connected
 * neighbors within the slices that are not missing. Release them with ctc_run_set_clear().
 */
[[nodiscard]] CtcRunSet ctc_dilate_to_runs(const CtcVolume *volume, const uint8_t *labels, uint8_t flag, int steps);
void ctc_run_set_clear(CtcRunSet *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcRunSet, ctc_run_set_clear)

/** Returns the run at position @i of @set. */
static inline CtcRun ctc_run_set_get_run(const CtcRunSet *set, guint i)
{
    return g_array_index(set->runs, CtcRun, i);
}

G_END_DECLS
