#include "Engine/Candidates/ct_features.h"

#include "Engine/Candidates/curvature.h"
#include "Engine/Candidates/curvature_flow.h"
#include "Engine/Image/ray.h"
#include "Engine/Image/statistics.h"

constexpr int MAX_CLEARANCE_MM = 30;

static void append_size_features(CtcFeatureList *features, const CtcExtent *extent)
{
    float diameter = extent->diameter.mm, span[CTC_DIRECTION_PAIR_COUNT];
    for (int i = 0; i < CTC_DIRECTION_PAIR_COUNT; i++)
        span[i] = extent->span_mm[i] / diameter;
    ctc_append_feature(features, "Diameter", diameter);
    ctc_append_feature(features, "Height", extent->height_mm);
    ctc_append_feature(features, "Tallness", extent->height_mm / diameter);
    ctc_append_feature(features, "Fullness", cbrtf(extent->volume_mm3) / diameter);
    ctc_append_quantile_features(features, "Span", span, CTC_DIRECTION_PAIR_COUNT);
    ctc_append_quantile_features(features, "ChordHeight", extent->chord_height_mm, CTC_DIRECTION_PAIR_COUNT);
    ctc_append_quantile_features(features, "WallHeight", extent->wall_height_mm, CTC_DIRECTION_PAIR_COUNT);
    for (int i = 0; i < CTC_DIRECTION_PAIR_COUNT; i++)
        span[i] = extent->flank_span_mm[i] / diameter;
    ctc_append_quantile_features(features, "FlankSpan", span, CTC_DIRECTION_PAIR_COUNT);
    ctc_append_feature(features, "FlankDiameter", extent->flank_diameter_mm / diameter);
    ctc_append_feature(features, "ChordTallness",
                       ctc_compute_quantile(extent->chord_height_mm, CTC_DIRECTION_PAIR_COUNT, 0) / diameter);
    ctc_append_feature(features, "WallTallness",
                       ctc_compute_quantile(extent->wall_height_mm, CTC_DIRECTION_PAIR_COUNT, 0) / diameter);
}

/* Returns the radial distance at which @profile is @depth_mm below the apex, or that at @neck_step if it is shallower.
 */
static float find_radius_at_depth_mm(const CtcProfile *profile, float neck_step, float depth_mm)
{
    for (int i = 1; i < profile->count && i < neck_step + 1; i++)
        if (-profile->axial_mm[i] >= depth_mm)
            return ctc_interpolate_linear(profile->radial_mm[i], profile->radial_mm[i - 1],
                                          (depth_mm + profile->axial_mm[i]) /
                                              (profile->axial_mm[i] - profile->axial_mm[i - 1]));
    return ctc_profile_interpolate_value(profile, profile->radial_mm, neck_step);
}

/* Appends widths well above the base, which are insensitive to a fillet and to errors in the neck. */
static void append_contour_features(CtcFeatureList *features, const CtcProposal *proposal)
{
    static const char *const NAMES[] = {"UpperSpan", "LowerSpan"};
    static constexpr float DEPTH_FRACTIONS[] = {0.4f, 0.8f};
    const CtcLesionSurface *surface = &proposal->surface;
    for (size_t k = 0; k < G_N_ELEMENTS(NAMES); k++) {
        float span[CTC_DIRECTION_PAIR_COUNT] = {}, depth_mm = DEPTH_FRACTIONS[k] * proposal->extent.height_mm;
        for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
            span[d % CTC_DIRECTION_PAIR_COUNT] +=
                find_radius_at_depth_mm(&surface->profiles[d], surface->necks[d].step, depth_mm) /
                proposal->extent.diameter.mm;
        ctc_append_quantile_features(features, NAMES[k], span, CTC_DIRECTION_PAIR_COUNT);
    }
}

/* A polyp descends to a neck in every direction. A fold has a neck on two sides and none along its crest. */
static void append_neck_features(CtcFeatureList *features, const CtcLesionSurface *surface)
{
    float convex[CTC_DIRECTION_COUNT], concave[CTC_DIRECTION_COUNT], score[CTC_DIRECTION_COUNT],
        dents[CTC_DIRECTION_COUNT];
    float pair_scores[CTC_DIRECTION_PAIR_COUNT], closed_count = 0, truncated_count = 0;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        const CtcNeck *neck = &surface->necks[d];
        convex[d] = neck->convex_angle;
        concave[d] = neck->concave_angle;
        score[d] = neck->score;
        dents[d] = neck->dent_angle;
        pair_scores[d % CTC_DIRECTION_PAIR_COUNT] = neck->score + surface->necks[ctc_get_opposite_direction(d)].score;
        bool ends_at_neck = neck->step > surface->profiles[d].count - 3;
        closed_count += ends_at_neck && surface->profiles[d].closed;
        truncated_count += ends_at_neck && surface->profiles[d].truncated;
    }
    ctc_append_quantile_features(features, "Convex", convex, CTC_DIRECTION_COUNT);
    ctc_append_quantile_features(features, "Concave", concave, CTC_DIRECTION_COUNT);
    ctc_append_quantile_features(features, "Neck", score, CTC_DIRECTION_COUNT);
    ctc_append_feature(features, "NeckMean", surface->score);
    ctc_append_feature(features, "NeckAcross", ctc_compute_quantile(pair_scores, CTC_DIRECTION_PAIR_COUNT, 0));
    ctc_append_feature(features, "Dents", ctc_compute_moments(dents, CTC_DIRECTION_COUNT).mean);
    ctc_append_feature(features, "Closed", closed_count / CTC_DIRECTION_COUNT);
    ctc_append_feature(features, "Cut", truncated_count / CTC_DIRECTION_COUNT);
    ctc_append_feature(features, "Unsettled", surface->residual_shift_mm / surface->step_mm);
}

/* The neck contour is circular and planar on a polyp, and irregular where the fit found no neck. */
static void append_neck_contour_features(CtcFeatureList *features, const CtcProposal *proposal)
{
    const CtcLesionSurface *surface = &proposal->surface;
    float radial[CTC_DIRECTION_COUNT], axial[CTC_DIRECTION_COUNT], arc_length[CTC_DIRECTION_COUNT], roughness = 0,
                                                                                                    asymmetry = 0;
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        const CtcProfile *profile = &surface->profiles[d];
        radial[d] = ctc_profile_interpolate_value(profile, profile->radial_mm, surface->necks[d].step) /
                    proposal->extent.diameter.mm;
        axial[d] = ctc_profile_interpolate_value(profile, profile->axial_mm, surface->necks[d].step) /
                   proposal->extent.diameter.mm;
        arc_length[d] = surface->necks[d].step * surface->step_mm / proposal->extent.diameter.mm;
    }
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        roughness += fabsf(arc_length[d] - (arc_length[(d + 1) % CTC_DIRECTION_COUNT] +
                                            arc_length[(d + CTC_DIRECTION_COUNT - 1) % CTC_DIRECTION_COUNT]) /
                                               2);
        asymmetry += fabsf(arc_length[d] - arc_length[ctc_get_opposite_direction(d)]);
    }
    ctc_append_feature(features, "RingRadius", ctc_compute_moments(radial, CTC_DIRECTION_COUNT).mean);
    ctc_append_feature(features, "RingOvality", ctc_compute_moments(radial, CTC_DIRECTION_COUNT).deviation);
    ctc_append_feature(features, "RingWarp", ctc_compute_moments(axial, CTC_DIRECTION_COUNT).deviation);
    ctc_append_feature(features, "RingJagged", roughness / CTC_DIRECTION_COUNT);
    ctc_append_feature(features, "RingLopsided", asymmetry / CTC_DIRECTION_COUNT);
}

/* Appends the slope at two points between apex and neck, and at one on the wall beyond the neck. */
static void append_slope_features(CtcFeatureList *features, const CtcLesionSurface *surface)
{
    static const char *const NAMES[] = {"InnerSlope", "FlankSlope", "OuterSlope"};
    static constexpr float ARC_FRACTIONS[] = {0.35f, 0.7f, 1.4f};
    float slopes[CTC_DIRECTION_COUNT];
    for (size_t k = 0; k < G_N_ELEMENTS(ARC_FRACTIONS); k++) {
        for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
            slopes[d] = ctc_profile_interpolate_value(&surface->profiles[d], surface->profiles[d].slope,
                                                      ARC_FRACTIONS[k] * surface->necks[d].step);
        ctc_append_quantile_features(features, NAMES[k], slopes, CTC_DIRECTION_COUNT);
    }
}

static void append_curvature_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcPyramid *pyramid)
{
    const CtcLesionSurface *surface = &proposal->surface;
    const CtcVolume *volume = pyramid->levels[surface->step_mm > 1.2f].volume;
    float larger[2 * CTC_DIRECTION_COUNT], smaller[2 * CTC_DIRECTION_COUNT], shape_index[2 * CTC_DIRECTION_COUNT],
        cap_gradient[2 * CTC_DIRECTION_COUNT];
    float ridge[CTC_DIRECTION_COUNT], surround_gradient[CTC_DIRECTION_COUNT],
        radius_mm = proposal->extent.diameter.mm / 2;
    for (int i = 0; i < 2 * CTC_DIRECTION_COUNT; i++) {
        CtcVec3 point =
            ctc_lesion_surface_get_point(surface, i / 2, surface->necks[i / 2].step * (i % 2 ? 0.6f : 0.3f));
        CtcPrincipalCurvatures curvatures = ctc_sample_principal_curvatures(volume, point);
        larger[i] = curvatures.larger * radius_mm;
        smaller[i] = curvatures.smaller * radius_mm;
        shape_index[i] =
            0.5f + atan2f(curvatures.larger + curvatures.smaller, curvatures.larger - curvatures.smaller) / (float)G_PI;
        cap_gradient[i] = ctc_sample_principal_curvatures(pyramid->levels[0].volume, point).gradient_magnitude;
    }
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        ridge[d] = ctc_sample_principal_curvatures(volume,
                                                   ctc_lesion_surface_get_point(surface, d, surface->necks[d].step + 3))
                       .larger;
        surround_gradient[d] =
            ctc_sample_principal_curvatures(pyramid->levels[0].volume,
                                            ctc_lesion_surface_get_point(surface, d, surface->necks[d].step + 4))
                .gradient_magnitude;
    }
    ctc_append_quantile_features(features, "LargerCurvature", larger, 2 * CTC_DIRECTION_COUNT);
    ctc_append_quantile_features(features, "SmallerCurvature", smaller, 2 * CTC_DIRECTION_COUNT);
    ctc_append_quantile_features(features, "ShapeIndex", shape_index, 2 * CTC_DIRECTION_COUNT);
    ctc_append_quantile_features(features, "RidgeBeyond", ridge, CTC_DIRECTION_COUNT);
    ctc_append_feature(features, "EdgeSlope", ctc_compute_quantile(cap_gradient, 2 * CTC_DIRECTION_COUNT, 0.5f));
    ctc_append_feature(features, "EdgeSlopeLow", ctc_compute_quantile(cap_gradient, 2 * CTC_DIRECTION_COUNT, 0.1f));
    ctc_append_feature(features, "EdgeSlopeBeyond", ctc_compute_quantile(surround_gradient, CTC_DIRECTION_COUNT, 0.5f));
}

static void append_protrusion_features(CtcFeatureList *features, const CtcLesionSurface *surface,
                                       const CtcPyramid *pyramid)
{
    static const char *const CAP_NAMES[CTC_PYRAMID_LEVEL_COUNT] = {"ProtrusionFine", "ProtrusionMiddle",
                                                                   "ProtrusionCoarse"};
    static const char *const RIM_NAMES[CTC_PYRAMID_LEVEL_COUNT] = {"RimProtrusionFine", "RimProtrusionMiddle",
                                                                   "RimProtrusionCoarse"};
    for (int level = 0; level < CTC_PYRAMID_LEVEL_COUNT; level++) {
        float sums[2] = {};
        for (int i = 0; i < CTC_DIRECTION_COUNT; i++) {
            float step = surface->necks[i].step * (i % 2 ? 1.2f : 0.3f);
            sums[i % 2] += ctc_compute_protrusion_mm(pyramid->levels[level].erosion,
                                                     ctc_lesion_surface_get_point(surface, i, step),
                                                     ctc_lesion_surface_get_normal(surface, i, step));
        }
        ctc_append_feature(features, CAP_NAMES[level], 2 * sums[0] / CTC_DIRECTION_COUNT);
        ctc_append_feature(features, RIM_NAMES[level], 2 * sums[1] / CTC_DIRECTION_COUNT);
    }
}

/* Appends the mean distance to the opposite wall: protrusions in poorly distended colon are seldom polyps. */
static void append_clearance_feature(CtcFeatureList *features, const CtcLesionSurface *surface,
                                     const CtcPyramid *pyramid)
{
    CtcVec3 starts_mm[CTC_DIRECTION_PAIR_COUNT], inward[CTC_DIRECTION_PAIR_COUNT];
    for (int i = 0; i < CTC_DIRECTION_PAIR_COUNT; i++) {
        float step = surface->necks[2 * i].step * 0.3f;
        inward[i] = ctc_vec3_scale(ctc_lesion_surface_get_normal(surface, 2 * i, step), -1);
        starts_mm[i] = ctc_vec3_subtract(ctc_lesion_surface_get_point(surface, 2 * i, step), inward[i]);
    }
    float wall_mm[CTC_DIRECTION_PAIR_COUNT];
    ctc_interpolator_find_walls(ctc_pyramid_get_interpolator(pyramid, 0), starts_mm, inward, CTC_DIRECTION_PAIR_COUNT,
                                MAX_CLEARANCE_MM, wall_mm);
    ctc_append_feature(features, "Room", -ctc_compute_moments(wall_mm, CTC_DIRECTION_PAIR_COUNT).mean);
}

void ctc_append_shape_features(CtcFeatureList *features, const CtcProposal *proposal, const CtcPyramid *pyramid)
{
    append_size_features(features, &proposal->extent);
    append_contour_features(features, proposal);
    append_neck_features(features, &proposal->surface);
    append_neck_contour_features(features, proposal);
    append_slope_features(features, &proposal->surface);
    g_assert(features->count == CTC_PROFILE_FEATURES_END);
    append_curvature_features(features, proposal, pyramid);
    append_protrusion_features(features, &proposal->surface, pyramid);
    append_clearance_feature(features, &proposal->surface, pyramid);
    ctc_append_feature(features, "BumpSeeds",
                       proposal->seed_counts[CTC_SEED_FILTER_CURVATURE] +
                           proposal->seed_counts[CTC_SEED_FILTER_PROTRUSION]);
    ctc_append_feature(features, "PlaqueSeeds", proposal->seed_counts[CTC_SEED_FILTER_WALL_MAP]);
    ctc_append_feature(features, "AlongScanAxis", fabsf(proposal->surface.frame.normal.z));
}
