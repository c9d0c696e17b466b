/* The parallel slices of one scan, and the volume that they form. */
#pragma once

#include "Engine/Base/error.h"
#include "Engine/Dicom/omission.h"
#include "Engine/Dicom/slice_profile.h"
#include "Engine/Image/volume.h"

G_BEGIN_DECLS

/* Usually a whole series; two scans under one series UID give two stacks. */
typedef struct {
    CtcUid series_uid;
    int series_number;
    GError *error;      /* CTC_ERROR_FAILED if unreadable, CTC_ERROR_NOT_CTC if not axial CT; else nullptr */
    GArray *slices;     /* CtcSlice, from the feet to the head */
    CtcGrid grid;       /* the scan's native grid, unless `resampled`; empty if the slices form no volume */
    bool resampled;     /* true if the slices are tilted, oblique, unevenly spaced or differ in field of view */
    GArray *gaps;       /* CtcGap, from the feet to the head */
    GArray *omissions;  /* CtcOmission, for the images of the series that are in no stack */
    float thickness_mm; /* the maximum Slice Thickness; the mean step if the files have none */
    float median_step_mm;
    float max_step_mm; /* the maximum distance between adjacent slices, excluding gaps */
} CtcStack;

/** The z range between two consecutive slices that have missing slices between them. */
typedef struct {
    float from_mm, to_mm;
} CtcGap;

/** Pixel coordinates in a slice. The center of the first pixel is column 0, row 0. */
typedef struct {
    const CtcSlice *slice;
    float column, row;
} CtcImagePoint;

/**
 * Returns a new stack that takes ownership of @slices, which may be empty. They must be parallel, and
 * sorted by distinct `location_mm`.
 */
[[nodiscard]] CtcStack *ctc_stack_new(GArray *slices);
void ctc_stack_free(CtcStack *stack);

/**
 * Returns a new stack of the slices of @stack whose element of @causes is CTC_OMISSION_NONE, with the others added to
 * its omissions. Returns nullptr if no slice is omitted.
 */
[[nodiscard]] CtcStack *ctc_stack_omit_slices(const CtcStack *stack, const CtcOmissionCause *causes);

/**
 * Returns slice @index of @stack. If the slices differ in sampling, it has that of the slice with the largest field
 * of view, so that all results share one matrix, pixel spacing and orientation.
 */
CtcSlice ctc_stack_get_uniform_slice(const CtcStack *stack, int index);

/** Returns slice @index, which @stack owns. */
static inline const CtcSlice *ctc_stack_get_slice(const CtcStack *stack, int index)
{
    return (const CtcSlice *)(void *)stack->slices->data + index;
}

/** Returns the lower index of the two adjacent slices of @stack that enclose, or are nearest to, @location_mm. */
int ctc_stack_find_slice_below(const CtcStack *stack, float location_mm);

/** Returns whether slices are missing between slices @index and @index + 1 of @stack. */
bool ctc_stack_has_gap_after(const CtcStack *stack, int index);

/**
 * Returns a new volume of @stack, with padding set to CTC_MIN_HU. Returns nullptr with @error if @stack has an
 * `error` or a slice is unreadable. The caller then has every voxel, so this trims the cache of decoded frames.
 */
[[nodiscard]] CtcVolume *ctc_stack_read(const CtcStack *stack, GError **error);

/** As ctc_stack_read() without trimming. Sets one element of @profiles, unless it is nullptr, for each slice. */
[[nodiscard]] CtcVolume *ctc_stack_read_with_profiles(const CtcStack *stack, CtcSliceProfile *profiles, GError **error);

/**
 * As ctc_stack_read(), but reads and returns only the slices within @radius_mm of @point_mm along z. Defective slices,
 * which the analysis omits, are marked as missing.
 */
[[nodiscard]] CtcVolume *ctc_stack_read_near(const CtcStack *stack, CtcVec3 point_mm, float radius_mm, GError **error);

/** As ctc_stack_read(), but only the slice nearest to each of @count @points_mm is guaranteed to be filled. */
[[nodiscard]] CtcVolume *ctc_stack_read_at(const CtcStack *stack, const CtcVec3 *points_mm, int count, GError **error);

/** As ctc_stack_read(), but marks a damaged slice as missing instead of failing. For display only. */
[[nodiscard]] CtcVolume *ctc_stack_read_available(const CtcStack *stack, GError **error);

/** Returns the pixel coordinates of @point_mm in the nearest slice of @stack. */
CtcImagePoint ctc_stack_locate_point(const CtcStack *stack, CtcVec3 point_mm);

G_END_DECLS
