/* Random locations on the colon wall at which a lesion can be inserted. */
#pragma once

#include "Engine/Anatomy/anatomy.h"

G_BEGIN_DECLS

typedef struct {
    CtcFrame frame;         /* on the wall; the normal points into the lumen, and u has a random direction */
    bool on_fold, on_crest; /* the crest is the free edge of a thin fold */
    CtcSegment segment;
} CtcSite;

typedef struct {
    const CtcLumen *lumen;
    const CtcAnatomy *anatomy;
    GArray *gas_points, *fluid_points; /* CtcVec3: lumen voxels adjacent to the wall, uniformly subsampled */
} CtcSiteSampler;

[[nodiscard]] CtcSiteSampler *ctc_site_sampler_new(const CtcLumen *lumen, const CtcAnatomy *anatomy);
void ctc_site_sampler_free(CtcSiteSampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcSiteSampler, ctc_site_sampler_free)

/* Samples one @site. Returns false if it is not on the colon wall, but on small bowel, the rectal tube or the surface
 * of untagged fluid. */
[[nodiscard]] bool ctc_sample_site(const CtcSiteSampler *sampler, GRand *rand, bool in_fluid, CtcSite *site);

static inline bool ctc_is_point_in_lumen(const CtcLumen *lumen, CtcVec3 point_mm)
{
    return ctc_volume_sample(lumen->cleansed, point_mm) < CTC_WALL_HU;
}

/* Returns the distance from @start_mm to the wall along @direction, up to @max_distance_mm. The first millimeter is not
 * tested. */
float ctc_measure_free_path_mm(const CtcLumen *lumen, CtcVec3 start_mm, CtcVec3 direction, float max_distance_mm);

/* Returns the mean direction from @center_mm to the points at @radius_mm that are in the wall, or zero if none is.
 * @lumen_fraction, unless nullptr, receives the fraction of those points that is in the lumen. */
CtcVec3 ctc_compute_mean_wall_direction(const CtcLumen *lumen, CtcVec3 center_mm, float radius_mm,
                                        float *lumen_fraction);

G_END_DECLS
