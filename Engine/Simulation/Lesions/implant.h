/* Inserts synthetic lesions into a real scan, with that scan's blur and noise. */
#pragma once

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Model/morphology.h"

G_BEGIN_DECLS

/* The size classes of C-RADS. */
constexpr float CTC_LARGE_IMPLANT_MIN_MM = 10.0f;
constexpr float CTC_MASS_IMPLANT_MIN_MM = 30.0f;

typedef enum : uint8_t {
    CTC_IMPLANT_SESSILE,
    CTC_IMPLANT_STALKED,
    CTC_IMPLANT_FLAT,
    CTC_IMPLANT_DRAPED,       /* a low plaque that follows the wall over folds */
    CTC_IMPLANT_LONG_STALKED, /* a large head that lies against the wall, away from the base of its stalk */
    CTC_IMPLANT_CARPET,
    CTC_IMPLANT_POLYPOID_MASS,
    CTC_IMPLANT_SEMIANNULAR_MASS,
    CTC_IMPLANT_ANNULAR_MASS,
    CTC_IMPLANT_OBSTRUCTING_MASS, /* closes the lumen, with abrupt ends */
    /* The remaining kinds are decoys: a mark on one is a false positive. */
    CTC_IMPLANT_SHAM, /* the wall is replaced with almost no change of shape, sometimes with a coat of contrast */
    CTC_IMPLANT_STOOL,
    CTC_IMPLANT_LIPOMA,
    CTC_IMPLANT_GASSY_STOOL, /* untagged, and unlike a polyp only by a few small bubbles */
    CTC_IMPLANT_TAGGED_STOOL,
    CTC_IMPLANT_ADJACENT_ORGAN, /* soft tissue replaces the fat behind an unchanged wall */
    CTC_IMPLANT_THICK_FOLD,     /* a crescent or ring, as in a poorly distended segment */
    CTC_IMPLANT_IMPRESSION,     /* a broad bulge of normal wall with fat behind it */
    CTC_IMPLANT_KIND_COUNT,
} CtcImplantKind;

typedef enum : uint8_t {
    CTC_IMMERSION_IN_GAS,
    CTC_IMMERSION_AT_FLUID_LEVEL,
    CTC_IMMERSION_UNDER_FLUID,
} CtcImmersion;

/** The geometry of one implant, measured on the part that protrudes from the original wall. */
typedef struct {
    CtcImplantKind kind;
    CtcVec3 center_mm; /* centroid of the head */
    float diameter_mm; /* largest, without stalk, fillet or coat */
    float height_mm;   /* the head's greatest distance from the original wall */
    float volume_mm3;
    CtcSphere extent; /* bounding sphere, including the stalk and the fillet */
    bool on_fold, coated;
    CtcImmersion immersion;
    CtcSegment segment;
} CtcImplant;

typedef struct {
    guint32 seed;
    int lesion_count, decoy_count;
    float kind_weights[CTC_IMPLANT_KIND_COUNT]; /* relative frequency of each kind, among the lesions or among the
                                                   decoys */
    float min_diameter_mm;                      /* of polyps */
    float large_fraction;                       /* fraction of polyps of 10 mm and more */
    float fold_fraction, fluid_fraction;
    const CtcSphere *excluded_regions; /* regions that must not change, such as the scan's real lesions */
    size_t excluded_region_count;
    GPtrArray *inserted_masks; /* optional; receives a new CtcInsertedMask for each implant */
} CtcImplantOptions;

/** Returns options with @seed for 60 lesions, distributed as in a screening population, and no decoys. */
CtcImplantOptions ctc_implant_get_default_options(guint32 seed);

/**
 * Inserts the implants that @options requests into @scan, in place.
 * @lumen and @anatomy describe the unmodified scan. If @anatomy is nullptr or has no centerline, the whole wall of
 * @lumen is used.
 * Returns an array of CtcImplant, shorter than requested if the colon has too few free sites. The caller unrefs it.
 */
[[nodiscard]] GArray *ctc_insert_implants(CtcVolume *scan, const CtcLumen *lumen, const CtcAnatomy *anatomy,
                                          const CtcImplantOptions *options);

/** Returns the static name of @kind, as in truth.json and --kinds. */
const char *ctc_implant_kind_get_name(CtcImplantKind kind);

/** Returns the static name of @immersion, as in truth.json. */
const char *ctc_immersion_get_name(CtcImmersion immersion);

/** Returns true if @kind is a lesion, and false if it is a decoy. */
static inline bool ctc_implant_kind_is_lesion(CtcImplantKind kind)
{
    return kind < CTC_IMPLANT_SHAM;
}

/** Returns true if @kind is a decoy that imitates a variant of the normal wall. */
static inline bool ctc_implant_kind_is_normal_wall(CtcImplantKind kind)
{
    return kind == CTC_IMPLANT_SHAM || kind >= CTC_IMPLANT_ADJACENT_ORGAN;
}

/** Returns the morphology of @kind, which must be a lesion. */
CtcMorphology ctc_implant_kind_get_morphology(CtcImplantKind kind);

G_END_DECLS
