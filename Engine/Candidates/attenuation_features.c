#include "Engine/Candidates/ct_features.h"

#include "Engine/Image/statistics.h"

/* In every direction, the cap is sampled at RING_FRACTIONS of the arc length from apex to neck. */
constexpr int CAP_RING_COUNT = 3;
constexpr int CAP_POINT_COUNT = CAP_RING_COUNT * CTC_DIRECTION_COUNT;
constexpr float RING_FRACTIONS[CAP_RING_COUNT] = {0.2f, 0.45f, 0.65f};
/* The approximate depth below the surface to which the scanner's blur affects the attenuation. */
constexpr float BLUR_DEPTH_MM = 2.0f;
constexpr int FAT_HU = -150;
constexpr int MAX_HU = 300;

typedef struct {
    int count;
    CtcVec3 point_mm[CAP_POINT_COUNT], outward[CAP_POINT_COUNT];
} PointSet;

static void add_ring(PointSet *points, const CtcLesionSurface *surface, float fraction, float offset_mm)
{
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++, points->count++) {
        float step = surface->necks[d].step * fraction + offset_mm / surface->step_mm;
        points->point_mm[points->count] = ctc_lesion_surface_get_point(surface, d, step);
        points->outward[points->count] = ctc_lesion_surface_get_normal(surface, d, step);
    }
}

static PointSet sample_cap(const CtcLesionSurface *surface)
{
    PointSet cap = {};
    for (int ring = 0; ring < CAP_RING_COUNT; ring++)
        add_ring(&cap, surface, RING_FRACTIONS[ring], 0);
    return cap;
}

static void sample_at_depth(float *hu, const PointSet *points, const CtcVolume *volume, float depth_mm)
{
    for (int i = 0; i < points->count; i++)
        hu[i] = ctc_volume_sample(volume, ctc_vec3_add_scaled(points->point_mm[i], points->outward[i], -depth_mm));
}

static CtcMoments compute_moments_at_depth(const PointSet *points, const CtcVolume *volume, float depth_mm,
                                           float min_hu)
{
    float hu[CAP_POINT_COUNT];
    sample_at_depth(hu, points, volume, depth_mm);
    for (int i = 0; i < points->count; i++)
        hu[i] = ctc_clamp(hu[i], min_hu, MAX_HU);
    return ctc_compute_moments(hu, points->count);
}

/* Samples @volume in the core: between the depth BLUR_DEPTH_MM and the centroid. */
static void sample_core(float hu[CAP_POINT_COUNT], const CtcProposal *proposal, const PointSet *cap,
                        const CtcVolume *volume)
{
    for (int i = 0; i < CAP_POINT_COUNT; i++) {
        CtcVec3 below = ctc_vec3_add_scaled(cap->point_mm[i], cap->outward[i], -BLUR_DEPTH_MM);
        CtcVec3 inward = ctc_vec3_subtract(proposal->extent.center_mm, below);
        bool is_deeper = ctc_vec3_dot(inward, cap->outward[i]) < 0;
        hu[i] = ctc_volume_sample(volume, ctc_vec3_add_scaled(below, inward, is_deeper ? 0.25f * (i % 4) : 0));
    }
}

float ctc_proposal_compute_mean_hu(const CtcProposal *proposal, const CtcLumen *lumen)
{
    PointSet cap = sample_cap(&proposal->surface);
    float hu[CAP_POINT_COUNT];
    sample_core(hu, proposal, &cap, lumen->ct);
    return ctc_compute_moments(hu, CAP_POINT_COUNT).mean;
}

/* A lesion has soft tissue to a greater depth than the surrounding wall, while a fold has fat or gas at that depth. */
static void append_depth_features(CtcFeatureList *features, const PointSet *cap, const PointSet *surround,
                                  const CtcVolume *clean)
{
    static const struct {
        float depth_mm;
        const char *mean, *deviation, *excess;
    } DEPTHS[] = {
        {1.5f, "Hu1Mm", "Hu1MmDeviation", "Hu1MmExcess"},
        {2.5f, "Hu2Mm", "Hu2MmDeviation", "Hu2MmExcess"},
        {4, "Hu4Mm", "Hu4MmDeviation", "Hu4MmExcess"},
        {7, "Hu7Mm", "Hu7MmDeviation", "Hu7MmExcess"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(DEPTHS); i++) {
        CtcMoments inside = compute_moments_at_depth(cap, clean, DEPTHS[i].depth_mm, 2 * FAT_HU);
        ctc_append_feature(features, DEPTHS[i].mean, inside.mean);
        ctc_append_feature(features, DEPTHS[i].deviation, inside.deviation);
        ctc_append_feature(features, DEPTHS[i].excess,
                           inside.mean - compute_moments_at_depth(surround, clean, DEPTHS[i].depth_mm, FAT_HU).mean);
    }
}

static float compute_submerged_fraction(const PointSet *points, const CtcLumen *lumen)
{
    float count = 0;
    for (int i = 0; i < points->count; i++)
        count +=
            lumen->labels[ctc_grid_find_nearest_index(
                &lumen->ct->grid, ctc_vec3_add_scaled(points->point_mm[i], points->outward[i], 2))] == CTC_LUMEN_FLUID;
    return count / points->count;
}

static void append_fluid_features(CtcFeatureList *features, const CtcLesionSurface *surface, const PointSet *cap,
                                  const PointSet *surround, const CtcLumen *lumen)
{
    float cap_submerged = compute_submerged_fraction(cap, lumen),
          surround_submerged = compute_submerged_fraction(surround, lumen);
    ctc_append_feature(features, "UnderFluid", cap_submerged);
    ctc_append_feature(features, "AtFluidLevel", surround_submerged * (1 - surround_submerged));
    ctc_append_feature(features, "FacesUp", -ctc_vec3_dot(surface->frame.normal, lumen->gravity));
    float scanned_hu[CAP_POINT_COUNT];
    sample_at_depth(scanned_hu, cap, lumen->ct, 0.7f);
    ctc_append_feature(features, "Coat", ctc_compute_quantile(scanned_hu, cap->count, 0.8f));
    sample_at_depth(scanned_hu, cap, lumen->ct, -2);
    ctc_append_feature(features, "Above", ctc_compute_quantile(scanned_hu, cap->count, 0.5f));
    ctc_append_feature(features, "CoatInside", compute_moments_at_depth(cap, lumen->cleansed, 1.2f, CTC_GAS_HU).mean);
    ctc_append_feature(features, "CoatAround", compute_moments_at_depth(surround, lumen->ct, 1.2f, CTC_GAS_HU).mean);
    ctc_append_feature(features, "Haze", compute_moments_at_depth(cap, lumen->cleansed, -2, CTC_GAS_HU).mean);
}

void ctc_append_attenuation_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcLumen *lumen)
{
    PointSet cap = sample_cap(&proposal->surface), surround = {};
    add_ring(&surround, &proposal->surface, 1, 3);
    add_ring(&surround, &proposal->surface, 1, 5);
    float hu[CAP_POINT_COUNT];
    sample_core(hu, proposal, &cap, lumen->ct);
    ctc_append_quantile_features(features, "CoreHu", hu, CAP_POINT_COUNT);
    ctc_append_feature(features, "CoreHuDeviation", ctc_compute_moments(hu, CAP_POINT_COUNT).deviation);
    sample_core(hu, proposal, &cap, lumen->cleansed);
    ctc_append_quantile_features(features, "CleanCoreHu", hu, CAP_POINT_COUNT);
    append_depth_features(features, &cap, &surround, lumen->cleansed);
    append_fluid_features(features, &proposal->surface, &cap, &surround, lumen);
}
