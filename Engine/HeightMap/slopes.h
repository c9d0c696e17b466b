/* Yao 2009, sections 2.2 and 2.4: the drop of the height field from its tip to the neck in each direction. */
#pragma once

#include "Engine/HeightMap/map_view.h"

G_BEGIN_DECLS

typedef struct {
    CtcVec3 tip;
    float drop_mm[CTC_DIRECTION_COUNT]; /* eq. 5 */
    CtcVec3 necks[CTC_DIRECTION_COUNT];
    float radius_mm[CTC_DIRECTION_COUNT]; /* from the tip to the neck */
} CtcSlopes;

/**
 * Returns the slopes of @view around the tip at (@tip_u_mm, @tip_v_mm). Casts only the rays of the profiles:
 * @sample_count for each, which must not exceed CTC_MAP_SIDE_PIXELS / 2.
 */
CtcSlopes ctc_compute_slopes(const CtcMapView *view, float tip_u_mm, float tip_v_mm, int sample_count);

/**
 * Returns the mean minus the standard deviation of the drops of @slopes (eq. 6). It is high where the wall descends
 * steeply and equally in all directions.
 */
float ctc_compute_concentric_index(const CtcSlopes *slopes);

typedef struct {
    float mean_mm, min_mm, max_mm;
} CtcWidths;

/** Returns the trimmed mean (eq. 11), minimum and maximum of @span_mm, the widths along opposite directions. */
CtcWidths ctc_compute_widths(const float span_mm[CTC_DIRECTION_PAIR_COUNT]);

/** Returns the lesion's height: the trimmed mean of the drops of @slopes. */
float ctc_slopes_compute_height_mm(const CtcSlopes *slopes);

G_END_DECLS
