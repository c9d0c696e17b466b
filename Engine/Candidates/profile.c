#include "Engine/Candidates/profile.h"

#include <string.h>

/* Each step tests these discrete headings in order, starting at the previous one, until two adjacent ones bracket the
 * wall. */
constexpr int HEADING_COUNT = 24;
constexpr float HEADING_RADIANS = 2 * (float)G_PI / HEADING_COUNT;
/* The table covers 1.25 turns, so that a cosine is the sine of the heading a quarter turn later. */
constexpr float SINES[] = {0,           0.2588190f,  0.5f, 0.7071068f,  0.8660254f,  0.9659258f,  1,     0.9659258f,
                           0.8660254f,  0.7071068f,  0.5f, 0.2588190f,  0,           -0.2588190f, -0.5f, -0.7071068f,
                           -0.8660254f, -0.9659258f, -1,   -0.9659258f, -0.8660254f, -0.7071068f, -0.5f, -0.2588190f,
                           0,           0.2588190f,  0.5f, 0.7071068f,  0.8660254f,  0.9659258f};

/* No neck lies beyond a concave turn of this many radians, so the trace ends STEPS_PAST_MAX_BEND steps after it. */
constexpr float MAX_CONCAVE_BEND = 0.9f;
constexpr int STEPS_PAST_MAX_BEND = 9;

typedef struct {
    CtcProfile *profile;
    CtcVec3 position, radial, axial; /* in voxels; radial and axial are one step long */
    float heading;                   /* fractional; NAN if the wall was not found */
    float step_slope[CTC_PROFILE_MAX_POINTS], max_slope;
    int max_points; /* the point count at which the trace ends */
} Tracer;

/* The state of one tracer's search for the wall: the last tested heading, and its attenuation minus CTC_WALL_HU. */
typedef struct {
    Tracer *tracer;
    int heading;
    float above_wall_hu;
} Probe;

/* A trace turns by at most half a turn per step, so the sum is positive. */
static unsigned wrap_heading(int heading)
{
    return (unsigned)(heading + CTC_PROFILE_MAX_POINTS * HEADING_COUNT) % HEADING_COUNT;
}

static float get_cosine(int heading)
{
    return SINES[wrap_heading(heading) + HEADING_COUNT / 4];
}

static float get_sine(int heading)
{
    return SINES[wrap_heading(heading)];
}

static CtcVec3 compute_next_position(const Tracer *tracer, float radial, float axial)
{
    return ctc_vec3_add_scaled(ctc_vec3_add_scaled(tracer->position, tracer->radial, radial), tracer->axial, axial);
}

/* Sets the heading of each of the @count @tracers to the one that stays on the wall. They are searched together so that
 * @interpolator is sampled in batches. */
static void find_headings(CtcInterpolator interpolator, Tracer *const *tracers, int count)
{
    Probe probes[CTC_DIRECTION_COUNT];
    CtcVec3 position[CTC_DIRECTION_COUNT] = {};
    float hu[CTC_DIRECTION_COUNT];
    for (int k = 0; k < count; k++) {
        probes[k] = (Probe){tracers[k], (int)lrintf(tracers[k]->heading), 0};
        position[k] = compute_next_position(tracers[k], get_cosine(probes[k].heading), get_sine(probes[k].heading));
    }
    ctc_interpolator_sample_points(interpolator, position, count, hu);
    for (int k = 0; k < count; k++)
        probes[k].above_wall_hu = hu[k] - CTC_WALL_HU;
    for (int attempt = 0; attempt < HEADING_COUNT / 2 && count > 0; attempt++) {
        for (int k = 0; k < count; k++) {
            int next = probes[k].heading + 2 * (probes[k].above_wall_hu < 0) - 1;
            position[k] = compute_next_position(probes[k].tracer, get_cosine(next), get_sine(next));
        }
        ctc_interpolator_sample_points(interpolator, position, count, hu);
        int active_count = 0;
        for (int k = 0; k < count; k++) {
            float before = probes[k].above_wall_hu, after = hu[k] - CTC_WALL_HU;
            int turn = 2 * (before < 0) - 1;
            probes[k].tracer->heading = probes[k].heading + turn * before / (before - after);
            probes[active_count] = (Probe){probes[k].tracer, probes[k].heading + turn, after};
            active_count += (after < 0) == (before < 0);
        }
        count = active_count;
    }
    for (int k = 0; k < count; k++)
        probes[k].tracer->heading = NAN;
}

static bool is_scanned(const CtcVolume *volume, CtcVec3 position)
{
    return position.z > -0.5f && position.z < volume->grid.nz - 0.5f && !volume->missing[(int)(position.z + 0.5f)];
}

/* Sets the slope at each point to the binomial mean of the four adjacent elements of @step_slope. */
static void smooth_slopes(CtcProfile *profile, const float *step_slope)
{
    int last = MAX(profile->count - 2, 0);
    for (int i = 0; i < profile->count; i++)
        profile->slope[i] = (step_slope[CLAMP(i - 2, 0, last)] + 3 * step_slope[CLAMP(i - 1, 0, last)] +
                             3 * step_slope[MIN(i, last)] + step_slope[MIN(i + 1, last)]) /
                            8;
}

/* Appends a point along the heading of @tracer. Returns false when the trace ends. */
static bool advance_tracer(Tracer *tracer, const CtcVolume *volume, float step_mm)
{
    CtcProfile *profile = tracer->profile;
    float heading = tracer->heading;
    if (isnan(heading))
        return false;
    int floor_heading = (int)(heading + 8 * HEADING_COUNT) - 8 * HEADING_COUNT;
    float radial =
        ctc_interpolate_linear(get_cosine(floor_heading), get_cosine(floor_heading + 1), heading - floor_heading);
    float axial = ctc_interpolate_linear(get_sine(floor_heading), get_sine(floor_heading + 1), heading - floor_heading);
    tracer->position = compute_next_position(tracer, radial, axial);
    profile->truncated = !is_scanned(volume, tracer->position);
    if (profile->truncated)
        return false;
    int i = profile->count++;
    profile->closed = profile->radial_mm[i - 1] + radial * step_mm < 0;
    profile->radial_mm[i] = ctc_max(profile->radial_mm[i - 1] + radial * step_mm, 0);
    profile->axial_mm[i] = profile->axial_mm[i - 1] - axial * step_mm;
    float slope = tracer->step_slope[i - 1] = heading * HEADING_RADIANS;
    tracer->max_slope = ctc_max(tracer->max_slope, slope);
    if (tracer->max_slope - slope > MAX_CONCAVE_BEND)
        tracer->max_points = MIN(tracer->max_points, i + STEPS_PAST_MAX_BEND);
    return profile->count < tracer->max_points && !profile->closed;
}

void ctc_trace_profiles(CtcProfile profiles[CTC_DIRECTION_COUNT], CtcInterpolator interpolator, const CtcFrame *frame,
                        float step_mm)
{
    const CtcVolume *volume = interpolator.volume;
    float step = step_mm / volume->grid.spacing_mm.x;
    Tracer tracers[CTC_DIRECTION_COUNT], *active[CTC_DIRECTION_COUNT];
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        profiles[d] = (CtcProfile){.count = 1, .radial = ctc_get_radial_direction(frame, d)};
        tracers[d] = (Tracer){&profiles[d], ctc_grid_locate_point(&volume->grid, frame->origin),
                              ctc_vec3_scale(profiles[d].radial, step), ctc_vec3_scale(frame->normal, -step),
                              .max_points = CTC_PROFILE_MAX_POINTS};
        active[d] = &tracers[d];
    }
    for (int count = CTC_DIRECTION_COUNT, active_count; count > 0; count = active_count) {
        find_headings(interpolator, active, count);
        active_count = 0;
        for (int k = 0; k < count; k++) {
            active[active_count] = active[k];
            active_count += advance_tracer(active[k], volume, step_mm);
        }
    }
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        smooth_slopes(&profiles[d], tracers[d].step_slope);
}
