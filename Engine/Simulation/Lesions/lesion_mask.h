/* A shape clipped by the real colon wall, sampled on a fine grid before any blur. */
#pragma once

#include "Engine/Simulation/Lesions/image_quality.h"
#include "Engine/Simulation/Lesions/shape.h"

G_BEGIN_DECLS

/* All members use the same grid of isotropic voxels. */
typedef struct {
    CtcField *wall_mm;             /* signed distance to the original wall; negative outside the lumen */
    CtcField *head_mm, *lesion_mm; /* signed distances to the head and to the whole lesion; negative inside */
    uint8_t *connected; /* lumen voxels in or near the lesion that are connected to its seed point, and so not behind a
                           wall or fold */
} CtcLesionMask;

/* Samples @shape and a margin of @margin_mm around it. Returns nullptr if the lesion is disconnected or exceeds its
 * bounds. */
[[nodiscard]] CtcLesionMask *ctc_lesion_mask_new(const CtcShape *shape, const CtcLumen *lumen, float margin_mm);
void ctc_lesion_mask_free(CtcLesionMask *mask);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcLesionMask, ctc_lesion_mask_free)

/* Returns the fraction of a voxel that is inside a surface at the signed distance @distance_mm from the voxel's center.
 */
static inline float ctc_lesion_mask_compute_coverage(const CtcLesionMask *mask, float distance_mm)
{
    return ctc_clamp(0.5f - distance_mm / mask->wall_mm->grid.spacing_mm.x, 0, 1);
}

/* Sets the center, diameter, height, volume and immersion of @implant. */
void ctc_lesion_mask_measure_implant(const CtcLesionMask *mask, const CtcLumen *lumen, CtcImplant *implant);

/* Samples the bubbles of @material inside the head of @mask. Returns false if the head has no room for two. */
[[nodiscard]] bool ctc_lesion_mask_sample_bubbles(const CtcLesionMask *mask, GRand *rand, CtcMaterial *material);

/* Blends the lesion into @scan, with the point spread @blur_mm and the scan's local noise. */
void ctc_lesion_mask_blend_into_scan(const CtcLesionMask *mask, const CtcMaterial *material, CtcVec3 blur_mm,
                                     GRand *rand, CtcVolume *scan);

/* Returns the subvoxel signed distance to the wall on @grid, which must be isotropic. The caller frees it. */
[[nodiscard]] CtcField *ctc_compute_wall_distance_map(const CtcLumen *lumen, const CtcGrid *grid);

G_END_DECLS
