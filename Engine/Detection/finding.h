/* A detected lesion with its score, measurements and location. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Candidates/extent.h"
#include "Engine/HeightMap/height_map.h"
#include "Engine/Model/morphology.h"

G_BEGIN_DECLS

typedef struct {
    float score; /* 0 to 1 */
    CtcVec3 center_mm;
    CtcMorphology morphology;
    CtcCaliper diameter, height, width;
    float min_width_mm, max_width_mm, volume_mm3, mean_hu;
    CtcLocation location;
    CtcField *mask; /* the lesion's fraction of each nearby voxel; the boundary is at 0.5 */
    CtcHeightMap *map;
} CtcFinding;

/** Frees @finding, its mask and its height map. */
void ctc_finding_free(CtcFinding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcFinding, ctc_finding_free)

/** Returns the mask of @finding interpolated at @point_mm, or 0 outside the mask's grid. */
float ctc_finding_sample_mask(const CtcFinding *finding, CtcVec3 point_mm);

G_END_DECLS
