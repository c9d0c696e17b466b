/* Writes a series in the format that the viewer streams. Docs/viewer-files.md describes it. */
#pragma once

#include "Engine/Dicom/stack.h"

G_BEGIN_DECLS

/* This is 760 slices of 512 x 512, or 400 MB in the browser, which holds two positions at a time. */
constexpr int CTC_VIEWER_MAX_VOXELS = 200000000;

/** Returns @grid if it has at most @max_voxels, and otherwise @grid with its finest axes coarsened until it does. */
CtcGrid ctc_compute_viewer_grid(const CtcGrid *grid, size_t max_voxels);

/** The slices of a volume file. They are in order of their distance from `first_z_mm`. */
typedef struct {
    float first_z_mm; /* NAN selects the central slice */
    int max_count;    /* of slices of the grid, including the missing ones; 0 selects all */
} CtcSliceSelection;

/**
 * Writes the readable slices of @stack in @selection to @path, which appears only when it is complete. Returns false
 * with
 * @error set on failure.
 */
[[nodiscard]] bool ctc_write_volume_file(const CtcStack *stack, CtcSliceSelection selection, const char *path,
                                         GError **error);

G_END_DECLS
