/* The randomly sampled shape and material of one implant. */
#pragma once

#include "Engine/Simulation/Lesions/implant.h"
#include "Engine/Simulation/Lesions/site.h"
#include "Engine/Simulation/random.h"

G_BEGIN_DECLS

typedef enum : uint8_t {
    CTC_SHAPE_ELLIPSOID, /* an ellipsoid that is partly embedded in the wall */
    CTC_SHAPE_PLAQUE,    /* an ellipsoid that follows the curvature of the wall */
    CTC_SHAPE_RING,      /* a cylinder that fills the lumen, with a channel through it */
} CtcShapeType;

constexpr int CTC_STALK_POINT_COUNT = 5;
constexpr int CTC_MAX_BUBBLE_COUNT = 6;

typedef struct {
    CtcShapeType type;
    CtcFrame frame;         /* a ring's normal is the colon's axis, and its u points away from the site */
    CtcVec3 radii_mm;       /* for a ring: the channel radius, the outer radius and half the length */
    float center_offset_mm; /* depth of a plaque's center below the wall, or offset of a ring's channel from the axis */
    float plateau_fraction; /* the fraction of a plaque's radius that has constant height */
    float shoulder_mm;      /* the radius over which a ring's ends round into its channel */
    CtcRandomField outline; /* modulates a plaque's radius, by outline_fraction per deviation */
    float outline_fraction;
    CtcRandomField lobes;
    float lobe_amplitude_mm;
    bool creased; /* the lobes meet in sharp creases */
    float fillet_mm;
    CtcVec3 stalk_mm[CTC_STALK_POINT_COUNT];
    float stalk_radius_mm; /* 0 without a stalk */
    float height_mm;       /* nominal height, on an unobstructed wall */
    CtcVec3 seed_mm;       /* a point of the head that is in the lumen */
    CtcSphere bounds;
} CtcShape;

typedef struct {
    float hu;
    CtcRandomField texture;
    float texture_hu;
    float gas_threshold;                     /* the material is gas where the texture exceeds this value */
    CtcSphere bubbles[CTC_MAX_BUBBLE_COUNT]; /* of gas */
    int bubble_count;
    CtcRandomField coat_field; /* modulates the thickness of the coat */
    float coat_mm, coat_hu;    /* contrast agent that adheres to the surface */
    float shell_mm;            /* if positive, there is fat below this depth */
    float invasion_depth_mm;   /* depth to which the lesion replaces the fat behind the wall */
    float enhancement;         /* pseudo-enhancement, as a fraction of the nearby tagging */
} CtcMaterial;

/* Samples a @shape of @kind and @diameter_mm at @site. Returns false if it does not fit into @lumen. */
[[nodiscard]] bool ctc_sample_shape(GRand *rand, CtcImplantKind kind, float diameter_mm, const CtcSite *site,
                                    const CtcLumen *lumen, CtcShape *shape);

/* Returns the approximate signed distance from @point_mm to the head, negative inside. @wall_mm is the point's height
 * above the wall. */
float ctc_shape_compute_head_distance_mm(const CtcShape *shape, CtcVec3 point_mm, float wall_mm);

/* Returns the signed distance to the union of head, stalk and fillet. @head_mm is the distance to the head. */
float ctc_shape_compute_lesion_distance_mm(const CtcShape *shape, CtcVec3 point_mm, float wall_mm, float head_mm);

/* Samples a material for @kind. Unless @tagged, only draped plaques, carpets and tagged stool can have contrast,
 * which adheres to them even where no tagged fluid remains. */
CtcMaterial ctc_sample_material(GRand *rand, CtcImplantKind kind, bool tagged);

/* Returns the attenuation at @point_mm, which lies @depth_mm below the surface. */
float ctc_material_get_hu(const CtcMaterial *material, CtcVec3 point_mm, float depth_mm);
float ctc_material_get_coat_mm(const CtcMaterial *material, CtcVec3 point_mm);

/* The maximum ratio of a coat's local thickness to its mean thickness. */
constexpr float CTC_MAX_COAT_RATIO = 1.5f;

G_END_DECLS
