/* The anatomy and scan parameters of the full-size and the small phantom. */
#pragma once

#include "Engine/Simulation/Phantom/phantom.h"

G_BEGIN_DECLS

/* A control point of the colon's B-spline. A segment starts at its first control point. */
typedef struct {
    CtcVec3 point_mm;
    float radius_mm;
    CtcSegment segment;
} CtcLayoutControlPoint;

/* A capsule of radius_mm around the line from start_mm to end_mm, in a space that is scaled by scale about start_mm. */
typedef struct {
    CtcVec3 start_mm, end_mm;
    float radius_mm, hu;
    CtcVec3 scale; /* zero for none */
} CtcLayoutOrgan;

typedef struct {
    const CtcLayoutControlPoint *control_points;
    const CtcLayoutOrgan *organs; /* rasterized in order, before the colon */
    const CtcPhantomLesion *lesions;
    int control_point_count, organ_count, lesion_count;
    float half_width_mm, half_depth_mm, field_of_view_mm, bottom_mm, top_mm;
    float pixel_mm, step_mm, thickness_mm, noise_hu;
    float mobility; /* scales how far the colon moves between seeds and positions */
    float collapse_length_mm;
} CtcPhantomLayout;

const CtcPhantomLayout *ctc_phantom_get_layout(const CtcPhantomOptions *options);

G_END_DECLS
