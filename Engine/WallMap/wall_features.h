/* The features that the wall map gives to a region, and to a proposal. */
#pragma once

#include "Engine/Candidates/proposal.h"
#include "Engine/WallMap/wall_region.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    /* Of the region, or of the one that a proposal lies in; 0 if it lies in none. */
    CTC_REGION_CONFIDENCE, /* the mean log odds of a lesion over the better half of the nodes */
    CTC_REGION_PEAK_LOG_ODDS,
    CTC_REGION_EDGE_SHARPNESS, /* the mean fall of the log odds across the boundary */
    CTC_REGION_LOG_AREA,
    CTC_REGION_LOG_DIAMETER,
    CTC_REGION_LOG_FULLNESS,       /* the area over that of a disk of the diameter */
    CTC_REGION_LOG_CORE_RATIO,     /* the diameter of the confident core over the diameter */
    CTC_REGION_LOG_APPARENT_RATIO, /* the network's estimate of the diameter over the diameter */
    CTC_REGION_LOG_HEIGHT,
    CTC_REGION_LOG_NODE_HEIGHT, /* of the highest node */
    CTC_REGION_TALLNESS,
    CTC_REGION_DECOY_LOG_ODDS,
    CTC_REGION_STALK_LOG_ODDS,
    CTC_REGION_FEATURE_COUNT,
    /* Of a proposal's cap and of the ring of wall around it; 0 for a region. */
    CTC_CAP_LOG_ODDS = CTC_REGION_FEATURE_COUNT,
    CTC_CAP_LOW_LOG_ODDS,
    CTC_CAP_RING_LOG_ODDS,
    CTC_CAP_RING_HIGH_LOG_ODDS,
    CTC_CAP_DECOY_LOG_ODDS,
    CTC_CAP_STALK_LOG_ODDS,
    CTC_CAP_RING_STALK_LOG_ODDS,
    CTC_CAP_REGION_OFFSET, /* this and the rest compare the map's estimates with the proposal's, in its diameters */
    CTC_CAP_LOG_REGION_RATIO,
    CTC_CAP_LOG_APPARENT_RATIO,
    CTC_CAP_HEIGHT_EXCESS,
    CTC_CAP_NODE_HEIGHT_EXCESS,
    CTC_WALL_FEATURE_COUNT,
} CtcWallFeature;

/** Returns the static name of @feature, as in candidates.csv. */
const char *ctc_wall_feature_get_name(CtcWallFeature feature);

/** Writes the CTC_REGION_FEATURE_COUNT @features of @region in @map. */
void ctc_wall_region_compute_features(const CtcWallRegion *region, const CtcWallMap *map, float *features);

/**
 * Writes the cap's elements of the CTC_WALL_FEATURE_COUNT @features of @proposal in @map, whose @regions and
 * @region_ids come from ctc_wall_map_find_regions(). Returns the id of the region that @proposal lies in, or 0.
 */
int ctc_proposal_compute_cap_features(const CtcProposal *proposal, const CtcWallMap *map, const GPtrArray *regions,
                                      const int *region_ids, float *features);

G_END_DECLS
