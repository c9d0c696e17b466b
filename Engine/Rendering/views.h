/* Renders the images of a colon and of a finding. The caller frees each returned image with ctc_image_free(). */
#pragma once

#include "Engine/Detection/finding.h"
#include "Engine/Rendering/image.h"
#include "Engine/Rendering/wall.h"

G_BEGIN_DECLS

/* The width and height of each image of a finding. */
constexpr int CTC_VIEW_SIDE_PIXELS = 320;

/* The frontal projection: a point is (x - left_mm) * pixels_per_mm pixels from the image's left edge, and (top_mm - z)
 * * pixels_per_mm pixels from its top edge. */
typedef struct {
    float left_mm, top_mm, pixels_per_mm;
    int width, height; /* of the image */
} CtcProjection;

typedef struct {
    CtcVec3 position_mm, target_mm, up;
    float tan_half_angle; /* the tangent of half the field of view */
} CtcCamera;

/**
 * Returns the brightness of @hu in the window for measuring polyps (width 1500 HU, level -200 HU), which maps to the
 * range from 0 to 1. The result is not clamped.
 */
static inline float ctc_apply_polyp_window(float hu)
{
    return 0.5f + (hu + 200) / 1500;
}

/** Returns the color of @segment in the overview. */
CtcColor ctc_segment_get_color(CtcSegment segment);

/** Renders the surface of @lumen from the front, with the segments and centerline of @anatomy, and what was not
 * searched. Sets @projection. */
[[nodiscard]] CtcImage *ctc_render_overview(const CtcLumen *lumen, const CtcAnatomy *anatomy,
                                            CtcProjection *projection);

/**
 * Renders the axial slice of @scan nearest to @finding, in radiological orientation, centered on the finding and with
 * its contour.
 */
[[nodiscard]] CtcImage *ctc_render_axial_slice(const CtcFinding *finding, const CtcVolume *scan);

/** Returns a camera in the lumen of @clean with an unoccluded and, where possible, oblique view of @finding. */
CtcCamera ctc_find_endoluminal_camera(const CtcFinding *finding, const CtcVolume *clean);

/** Renders @wall from @camera, with @finding tinted. */
[[nodiscard]] CtcImage *ctc_render_endoluminal_view(const CtcFinding *finding, const CtcWall *wall,
                                                    const CtcCamera *camera);

/** Renders @map as seen from the lumen, with u to the right and v up. */
[[nodiscard]] CtcImage *ctc_render_height_map(const CtcHeightMap *map);

G_END_DECLS
