/* Lesions as regions on the wall. Unlike a star of profiles from one apex, a region can follow a plaque over folds and
 * a mass around the lumen. */
#pragma once

#include "Engine/Candidates/extent.h"
#include "Engine/WallMap/wall_map.h"

G_BEGIN_DECLS

/* A node belongs to a region if its log odds of a lesion exceed this. */
constexpr float CTC_REGION_MIN_LOG_ODDS = 0;

typedef struct {
    GArray *nodes;         /* guint */
    CtcWallEstimate means; /* over the nodes, weighted by area */
    CtcFrame frame;        /* the origin is a high node near the center, and the normal is the surface's there */
    CtcExtent extent;      /* without the volume; of the per-pair arrays, only span_mm is set */
    float max_node_height_mm;
} CtcWallRegion;

/**
 * Finds the regions of @map, which belongs to @pyramid. Returns a new array that owns its CtcWallRegion elements. Sets
 * each element of @region_ids, one per node, to 1 plus the index of the node's region, or to 0.
 */
[[nodiscard]] GPtrArray *ctc_wall_map_find_regions(const CtcWallMap *map, const CtcPyramid *pyramid, int *region_ids);

/** Sets the means, frame and extent of @region, which has at least one node of @map. */
void ctc_wall_region_measure(CtcWallRegion *region, const CtcWallMap *map);

/** Returns the longest chord of the part of @region, in @map, whose log odds of a lesion exceed @min_log_odds. */
CtcCaliper ctc_wall_region_measure_diameter(const CtcWallRegion *region, const CtcWallMap *map, float min_log_odds);

/** Returns the diameter that the network estimates for the lesion of @region from its appearance. */
static inline float ctc_wall_region_get_estimated_diameter_mm(const CtcWallRegion *region)
{
    return CTC_WALL_UNIT_DIAMETER_MM * expf(region->means.values[CTC_WALL_OUTPUT_DIAMETER]);
}

G_END_DECLS
