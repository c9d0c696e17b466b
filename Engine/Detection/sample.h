/* The features of a proposal or wall region: the input of training and prediction. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/HeightMap/map_features.h"
#include "Engine/Sections/sections.h"
#include "Engine/WallMap/wall_features.h"

G_BEGIN_DECLS

/* Incremented when a feature's meaning changes, which invalidates cached samples and model files. */
constexpr int CTC_FEATURES_VERSION = 1;
constexpr int CTC_CT_FEATURE_COUNT = 126;
constexpr int CTC_LOCATION_FEATURE_COUNT = 2; /* the last CT features */

/* Contains no pointers, so it can be cached as bytes. One lesion often gives several samples, at different scales. */
typedef struct {
    CtcVec3 center_mm;
    float diameter_mm, height_mm; /* before the model's calibration */
    CtcLocation location;
    bool is_region;    /* if true, only the region's wall_features are set; otherwise all features are */
    bool is_dismissed; /* a proposal whose seeds all lie where the wall map rules out a lesion */
    int region_id;     /* positive and equal for a region and the proposals that lie in it; 0 for other proposals */
    float wall_features[CTC_WALL_FEATURE_COUNT];
    float ct_features[CTC_CT_FEATURE_COUNT];
    float map_features[CTC_MAP_FEATURE_COUNT];
    CtcSections sections;
} CtcSample;

G_END_DECLS
