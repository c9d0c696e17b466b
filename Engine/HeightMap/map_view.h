/* Yao 2009, sections 2.1 to 2.4: orthographic ray casting of the wall's height from one direction. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/HeightMap/height_map.h"

G_BEGIN_DECLS

typedef struct {
    const CtcVolume *clean;
    CtcFrame frame; /* the origin is on the wall, above the proposal's center */
    float side_mm;
    /* Flattening, eq. 3. A tube curves only perpendicular to its axis; a tube_radius_mm of 0 disables flattening. */
    CtcVec3 transverse_direction;
    float tube_radius_mm;
} CtcMapView;

/**
 * Initializes @view, which borrows @clean, for the lesion of @diameter_mm at @center_mm, seen from the unit vector
 * @direction. @location gives the colon's axis and radius for flattening. Returns false if the lesion is not visible:
 * there is no wall within @diameter_mm along @direction.
 */
[[nodiscard]] bool ctc_map_view_init(CtcMapView *view, const CtcVolume *clean, const CtcLocation *location,
                                     CtcVec3 center_mm, float diameter_mm, CtcVec3 direction);

typedef struct {
    float u_mm, v_mm;
    /* Input: the start depth. Output: the wall's depth. A start at the proposal's depth, or at a neighboring ray's,
     * excludes overhanging walls from the map. */
    float depth_mm;
    float height_mm; /* output: the flattened height */
} CtcMapRay;

/** Casts @count @rays of @view (eq. 2), and updates them in place. @count must not exceed CTC_MAP_SIDE_PIXELS. */
void ctc_map_view_cast_rays(const CtcMapView *view, CtcMapRay *rays, int count);

/** Renders @view into the frame, side and heights of @map. Does not set its tip and necks. */
void ctc_map_view_render_map(const CtcMapView *view, CtcHeightMap *map);

/** Returns the patient position @point_mm in the flattened frame of @view. */
CtcVec3 ctc_map_view_project_point(const CtcMapView *view, CtcVec3 point_mm);

G_END_DECLS
