/* An image pyramid of the cleansed colon with voxels of 1, 2 and 4 mm, so that one method detects small polyps and
 * masses. */
#pragma once

#include "Engine/Candidates/curvature_flow.h"
#include "Engine/Image/interpolator.h"

G_BEGIN_DECLS

constexpr int CTC_PYRAMID_LEVEL_COUNT = 3;

typedef struct {
    CtcVolume *volume; /* before smoothing; the finest level borrows the lumen's cleansed volume */
    CtcErosion *erosion;
    GArray *wall; /* CtcWallPoint */
} CtcPyramidLevel;

typedef struct {
    const CtcLumen *lumen; /* borrowed */
    CtcPyramidLevel levels[CTC_PYRAMID_LEVEL_COUNT];
} CtcPyramid;

/** Returns a new pyramid of @lumen, which must outlive it. Free it with ctc_pyramid_free(). */
[[nodiscard]] CtcPyramid *ctc_pyramid_new(const CtcLumen *lumen);

/** Frees @pyramid and its levels, but not its lumen. */
void ctc_pyramid_free(CtcPyramid *pyramid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcPyramid, ctc_pyramid_free)

/** Returns the interpolator of the smoothed volume at @level of @pyramid. */
static inline CtcInterpolator ctc_pyramid_get_interpolator(const CtcPyramid *pyramid, int level)
{
    return ctc_make_smoothing_interpolator(pyramid->levels[level].volume);
}

G_END_DECLS
