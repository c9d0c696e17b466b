/* Labels each voxel of the downsampled mask with the geodesically nearest sphere of the colon path, so that two
 * adjacent loops keep their own walls. */
#pragma once

#include "Engine/Centerline/colon_path.h"

G_BEGIN_DECLS

/**
 * Converts the downsampled mask in `geodesic_labels` of @colon_path to the label map. Removes from @lumen those of
 * @components that are not in @chain and cannot be colon.
 */
void ctc_colon_path_compute_geodesic_labels(CtcColonPath *colon_path, const GPtrArray *components, const GArray *chain,
                                            CtcLumen *lumen);

typedef enum : int {
    CTC_GEODESIC_OFF_PATH = -1, /* in or near lumen that the path does not traverse */
    CTC_GEODESIC_NONE = -2,     /* far from any lumen */
} CtcGeodesicLabel;

/**
 * Returns the approximate index of the sphere of @colon_path geodesically nearest to @point_mm, or a
 * CtcGeodesicLabel.
 */
int ctc_colon_path_get_geodesic_label(const CtcColonPath *colon_path, CtcVec3 point_mm);

/** Returns whether @point_mm is in or near bowel that @colon_path has removed from the lumen. */
bool ctc_colon_path_is_excluded(const CtcColonPath *colon_path, CtcVec3 point_mm);

G_END_DECLS
