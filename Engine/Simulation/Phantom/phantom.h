/* A synthetic CT colonography with exact ground truth, used by the demo and the tests. */
#pragma once

#include "Engine/Lumen/lumen.h"
#include "Engine/Model/morphology.h"
#include "Engine/Model/position.h"
#include "Engine/Model/segment.h"

G_BEGIN_DECLS

typedef struct {
    CtcSegment segment;
    CtcMorphology morphology;
    float diameter_mm;      /* of the base, or of a stalked polyp's head */
    float height_mm;        /* of the tip above the wall; 0 selects the default for the morphology */
    float segment_fraction; /* from 0 at the segment's anal end to 1 */
    float angle_deg;        /* around the lumen; 0 is the posterior wall, where fluid lies in the supine position */
} CtcPhantomLesion;

/** Zero-initialized options give the standard phantom. Equal options give the same patient in every position. */
typedef struct {
    guint32 seed; /* varies the colon's path, its folds and the noise */
    bool small;   /* only a short colon in a small body, with coarse voxels: fast to generate and to analyze */
    float pixel_mm, step_mm, thickness_mm, noise_hu; /* 0 selects the layout's default */

    bool has_custom_lesions; /* if true, lesions and lesion_count replace the standard polyps */
    const CtcPhantomLesion *lesions;
    int lesion_count;
    float growth_mm; /* added to every diameter, and in proportion to every height */

    bool untagged;                       /* the fluid is water, and there is more of it */
    bool tagged_small_bowel;             /* a meter of it opens into the cecum and touches it; full size only */
    bool collapsed[CTC_SEGMENT_UNKNOWN]; /* by segment: closed in the middle, in every position */
} CtcPhantomOptions;

/** A lesion in one patient position. It has the same number in every position. */
typedef struct {
    int number;
    CtcPhantomLesion lesion; /* with growth_mm and the default height applied */
    CtcVec3 center_mm;       /* the centroid of its head */
    float distance_from_anus_mm;
    bool submerged; /* its center lies under fluid */
} CtcPhantomPolyp;

typedef struct {
    CtcVec3 point_mm;
    float radius_mm; /* 0 where the colon is collapsed */
    float distance_from_anus_mm;
    CtcSegment segment;
} CtcPhantomCenterlinePoint;

typedef struct {
    CtcVolume *ct;
    uint8_t *lumen;      /* a CtcLumenLabel for each voxel of @ct; untagged fluid counts as fluid too */
    GArray *polyps;      /* CtcPhantomPolyp; those in a collapsed segment are omitted */
    GArray *centerline;  /* CtcPhantomCenterlinePoint, from the anus; an index denotes the same anatomical location in
                            every position */
    GArray *small_bowel; /* CtcSphere, along the axis of the tagged small bowel from the valve; empty without it */
    float length_mm, thickness_mm;
    CtcVec3 gravity;
} CtcPhantom;

/**
 * Generates the phantom that @options describes, in @position. In the supine position, part of the full-size
 * phantom's sigmoid is collapsed. The caller frees the result with ctc_phantom_free().
 */
[[nodiscard]] CtcPhantom *ctc_phantom_new(const CtcPhantomOptions *options, CtcPosition position);

/** Frees @phantom, which may be nullptr. */
void ctc_phantom_free(CtcPhantom *phantom);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CtcPhantom, ctc_phantom_free)

G_END_DECLS
