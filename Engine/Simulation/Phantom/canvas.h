/* Rasterizes the phantom's ideal image, which has partial-volume antialiasing but no blur or noise. */
#pragma once

#include "Engine/Centerline/path.h"
#include "Engine/Simulation/Phantom/colon_geometry.h"
#include "Engine/Simulation/Phantom/layout.h"

G_BEGIN_DECLS

constexpr int CTC_PHANTOM_FAT_HU = -100;

typedef struct {
    CtcVolume *image;
    uint8_t *lumen;      /* a CtcLumenLabel for each voxel */
    float edge_width_mm; /* edges are antialiased over this width, so that their position does not depend on the grid */
} CtcPhantomCanvas;

/* Returns the fraction of a voxel that is inside a shape, given the depth @depth_mm of its center below the surface. */
static inline float ctc_canvas_compute_coverage(const CtcPhantomCanvas *canvas, float depth_mm)
{
    return ctc_clamp(0.5f + depth_mm / canvas->edge_width_mm, 0, 1);
}

/* Rasterizes skin, fat, the abdominal wall and the organs of @layout. */
void ctc_canvas_rasterize_body(CtcPhantomCanvas *canvas, const CtcPhantomLayout *layout);

void ctc_canvas_rasterize_colon(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry,
                                const CtcPhantomOptions *options);

/* Returns the new axis of the tagged small bowel, from the valve of @geometry on; the caller releases it. */
[[nodiscard]] CtcPath *ctc_phantom_build_small_bowel_axis(const CtcColonGeometry *geometry);

/* Rasterizes the tagged small bowel. Call it before the colon is rasterized, whose wall then separates the two. */
void ctc_canvas_rasterize_small_bowel(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry);

/* Connects the small bowel to the cecum through the valve. Call it after the colon is rasterized. */
void ctc_canvas_rasterize_valve_opening(CtcPhantomCanvas *canvas, const CtcColonGeometry *geometry);

/* Rasterizes the rectal tube, from below the scan into the rectum. */
void ctc_canvas_rasterize_tube(CtcPhantomCanvas *canvas);

G_END_DECLS
