/* Yao 2009's 90 features of a height map. */
#pragma once

#include "Engine/Candidates/feature_list.h"
#include "Engine/HeightMap/map_view.h"

G_BEGIN_DECLS

constexpr int CTC_TOPOGRAPHIC_FEATURE_COUNT = 12;
constexpr int CTC_WAVELET_FEATURE_COUNT = 78;
constexpr int CTC_MAP_FEATURE_COUNT = CTC_TOPOGRAPHIC_FEATURE_COUNT + CTC_WAVELET_FEATURE_COUNT;

/** Returns the highest point near the center of @map, in the map's frame. @diameter_mm sets the search radius. */
CtcVec3 ctc_height_map_find_tip(const CtcHeightMap *map, float diameter_mm);

/** Appends the topographic features (section 2.2) of @view around @tip, which is in the map's frame, to @features. */
void ctc_append_topographic_features(CtcFeatureList *features, const CtcMapView *view, CtcVec3 tip);

/**
 * Appends six statistics of each of the 13 bands of a four-level Haar transform of @map (section 2.4) to @features.
 */
void ctc_append_wavelet_features(CtcFeatureList *features, const CtcHeightMap *map);

G_END_DECLS
