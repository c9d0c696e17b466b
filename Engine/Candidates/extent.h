/* Measures a lesion from the geometry of its fitted surface. */
#pragma once

#include "Engine/Candidates/lesion_surface.h"
#include "Engine/Image/field.h"

G_BEGIN_DECLS

/* A measured length with its two ends. */
typedef struct {
    float mm;
    CtcVec3 from_mm, to_mm;
} CtcCaliper;

typedef struct {
    CtcVec3 center_mm; /* the centroid */
    float volume_mm3;
    CtcCaliper diameter;
    float flank_diameter_mm; /* the diameter without the parts below the steepest flank */
    float height_mm;         /* from the apex to the wall, interpolated under the lesion */
    /* The arrays have one element for each pair of opposite profiles. */
    float span_mm[CTC_DIRECTION_PAIR_COUNT];         /* the maximum width */
    float flank_span_mm[CTC_DIRECTION_PAIR_COUNT];   /* the maximum width above the steepest flank */
    float chord_height_mm[CTC_DIRECTION_PAIR_COUNT]; /* apex height above the chord between the necks */
    float wall_height_mm[CTC_DIRECTION_PAIR_COUNT];  /* apex height above the interpolated wall */
} CtcExtent;

/** Returns the centroid, the volume and the uncalibrated sizes of the lesion under @surface. */
CtcExtent ctc_lesion_surface_compute_extent(const CtcLesionSurface *surface);

/**
 * Returns the distance from @point_mm to the boundary of the lesion under @surface: positive inside, negative outside.
 * @extent must be the extent of @surface.
 */
float ctc_lesion_surface_compute_depth_mm(const CtcLesionSurface *surface, const CtcExtent *extent, CtcVec3 point_mm);

/**
 * Returns a new field, on a crop of the grid of @clean, with the fraction of each voxel that lies in the lesion under
 * @surface. @extent must be the extent of @surface.
 */
[[nodiscard]] CtcField *ctc_lesion_surface_create_mask(const CtcLesionSurface *surface, const CtcExtent *extent,
                                                       const CtcVolume *clean);

G_END_DECLS
