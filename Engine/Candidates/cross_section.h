/* The solid under a lesion surface, as one polygon in the half-plane of each profile. */
#pragma once

#include "Engine/Candidates/lesion_surface.h"

G_BEGIN_DECLS

constexpr int CTC_CROSS_SECTION_POINT_COUNT = 12;

/**
 * Fills @section with the polygon of @surface, which is @height_mm high, in the half-plane of @direction: along the
 * profile to the neck, then along the interpolated wall back to the axis.
 */
void ctc_build_cross_section(CtcProfilePoint section[CTC_CROSS_SECTION_POINT_COUNT], const CtcLesionSurface *surface,
                             int direction, float height_mm);

G_END_DECLS
