/* A profile is the wall's isocontour in a half-plane through a lesion's axis, traced outward from the apex. Unlike a
 * row of a height map, it can follow an overhang. */
#pragma once

#include "Engine/Image/directions.h"
#include "Engine/Image/interpolator.h"

G_BEGIN_DECLS

constexpr int CTC_PROFILE_MAX_POINTS = 32;
/* Yao 2009, section 2.4: one profile every 18 degrees. */
constexpr int CTC_DIRECTION_COUNT = 20;
constexpr int CTC_DIRECTION_PAIR_COUNT = CTC_DIRECTION_COUNT / 2;

/** Returns the unit vector of profile @direction in the u-v plane of @frame. */
static inline CtcVec3 ctc_get_radial_direction(const CtcFrame *frame, int direction)
{
    float angle = direction * 2 * (float)G_PI / CTC_DIRECTION_COUNT;
    return ctc_frame_get_direction(frame, angle);
}

typedef struct {
    int count;      /* the number of points, at most CTC_PROFILE_MAX_POINTS */
    bool closed;    /* the trace returned to the axis, as under a pedunculated head */
    bool truncated; /* the trace reached slices that were not scanned */
    CtcVec3 radial;
    float radial_mm[CTC_PROFILE_MAX_POINTS], axial_mm[CTC_PROFILE_MAX_POINTS]; /* relative to the apex */
    float slope[CTC_PROFILE_MAX_POINTS]; /* smoothed, in radians: 0 is level, positive is descending */
} CtcProfile;

/** Traces one of @profiles per direction in @interpolator, in steps of @step_mm. The origin of @frame is the apex. */
void ctc_trace_profiles(CtcProfile profiles[CTC_DIRECTION_COUNT], CtcInterpolator interpolator, const CtcFrame *frame,
                        float step_mm);

/** Returns @values, an array of @profile, interpolated at the index @step, which is clamped to the traced points. */
static inline float ctc_profile_interpolate_value(const CtcProfile *profile, const float *values, float step)
{
    step = ctc_clamp(step, 0, profile->count - 1);
    int before = (int)step;
    return ctc_interpolate_linear(values[before], values[MIN(before + 1, profile->count - 1)], step - before);
}

typedef struct {
    float radial_mm, axial_mm;
} CtcProfilePoint;

/** Returns the point of @profile at the fractional index @step. */
static inline CtcProfilePoint ctc_profile_get_point(const CtcProfile *profile, float step)
{
    CtcProfilePoint point = {ctc_profile_interpolate_value(profile, profile->radial_mm, step),
                             ctc_profile_interpolate_value(profile, profile->axial_mm, step)};
    return point;
}

G_END_DECLS
