/* Dynamic time warping of two centerlines, on each point's position in the body, tangent and segment. */
#include "Engine/Registration/mapping.h"

#include <gsl/gsl_statistics_float.h>

#include "Engine/Lumen/body.h"

/* Only every second centerline point is aligned. */
constexpr int STRIDE = 2;
constexpr float STEP_MM = STRIDE * CTC_CENTERLINE_STEP_MM;
/* The fixed segments move about this far between positions. Larger shifts, of the mobile segments, are
 * uninformative. */
constexpr int TYPICAL_SHIFT_MM = 60;
constexpr float SEGMENT_MISMATCH_COST = 0.2f;
/* The cost of a step along only one centerline. The bowel's length changes little, so only a distinct bend outweighs
 * it. */
constexpr float STRETCH_COST = 0.5f;
/* The cost of a point beyond the end of a centerline that is known to be incomplete. */
constexpr float OVERHANG_COST = 0.4f;
constexpr int SMOOTHING_STEPS = 8;

static int get_step_count(const CtcAnatomy *anatomy)
{
    return (anatomy->point_count - 1) / STRIDE + 1;
}

/* Returns the centerline point of `step`, rotated to the patient's true axes. */
static CtcCenterlinePoint get_step_point(const CtcAnatomy *anatomy, int step)
{
    CtcCenterlinePoint rotated = anatomy->points[STRIDE * step];
    rotated.point_mm = ctc_rotate_quarter_turns(rotated.point_mm, anatomy->quarter_turns);
    rotated.direction = ctc_rotate_quarter_turns(rotated.direction, anatomy->quarter_turns);
    return rotated;
}

static float compute_pair_cost(CtcCenterlinePoint a, CtcCenterlinePoint b, CtcVec3 shift_mm, float shift_weight)
{
    float displacement = ctc_vec3_get_distance(ctc_vec3_add(a.point_mm, shift_mm), b.point_mm) / TYPICAL_SHIFT_MM;
    return shift_weight * ctc_min(displacement, 1) + (1 - ctc_vec3_dot(a.direction, b.direction)) / 2 +
           SEGMENT_MISMATCH_COST * (a.segment != b.segment);
}

static bool reaches_cecum(const CtcAnatomy *anatomy)
{
    return anatomy->segments[CTC_SEGMENT_CECUM].length_mm > 0 && !anatomy->segments[CTC_SEGMENT_CECUM].cut_off;
}

/* Returns the cost of a step along one centerline while the other, `stationary`, remains at `step`. */
static float compute_single_step_cost(const CtcAnatomy *stationary, int step, float pair_cost)
{
    bool overhang =
        (step == 0 && !stationary->from_anus) || (step == get_step_count(stationary) - 1 && !reaches_cecum(stationary));
    return overhang ? OVERHANG_COST : pair_cost / 2 + STRETCH_COST;
}

enum : uint8_t {
    BOTH,
    FIRST_ONLY,
    SECOND_ONLY
};

/* Returns the traceback matrix: for each pair of steps, the last move of the cheapest alignment that ends there. */
static uint8_t *find_moves(const CtcMapping *mapping, CtcVec3 shift_mm, float shift_weight)
{
    int rows = mapping->count, columns = get_step_count(mapping->second);
    uint8_t *moves = g_new0(uint8_t, (size_t)rows *columns);
    g_autofree float *totals = g_new0(float, columns);
    for (int i = 0; i < rows; i++) {
        float diagonal = i == 0 ? 0 : INFINITY;
        for (int j = 0; j < columns; j++) {
            float pair = compute_pair_cost(get_step_point(mapping->first, i), get_step_point(mapping->second, j),
                                           shift_mm, shift_weight);
            float above = i > 0 ? totals[j] : INFINITY, left = j > 0 ? totals[j - 1] : INFINITY;
            float costs[] = {diagonal + pair, above + compute_single_step_cost(mapping->second, j, pair),
                             left + compute_single_step_cost(mapping->first, i, pair)};
            uint8_t move = moves[i * columns + j] = gsl_stats_float_min_index(costs, 1, G_N_ELEMENTS(costs));
            totals[j] = costs[move];
            diagonal = above;
        }
    }
    return moves;
}

static void align_centerlines(CtcMapping *mapping, CtcVec3 shift_mm, float shift_weight)
{
    g_autofree uint8_t *moves = find_moves(mapping, shift_mm, shift_weight);
    int columns = get_step_count(mapping->second);
    for (int i = mapping->count - 1, j = columns - 1; i >= 0; i--) {
        int last = j;
        while (moves[i * columns + j] == SECOND_ONLY)
            j--;
        /* The ends of the first centerline are not mapped into an overhang of the second. */
        mapping->second_mm[i] = STEP_MM * (i == 0 ? last : i == mapping->count - 1 ? j : (j + last) / 2.0f);
        j -= moves[i * columns + j] == BOTH;
    }
}

/* Estimates the translation between the frames of reference, from the steps that advance along the second
 * centerline. */
static CtcVec3 compute_mean_shift(const CtcMapping *mapping)
{
    CtcVec3 sum = {};
    int pair_count = 0;
    for (int i = 1; i < mapping->count; i++) {
        if (mapping->second_mm[i] == mapping->second_mm[i - 1])
            continue;
        CtcCenterlinePoint corresponding = get_step_point(mapping->second, (int)(mapping->second_mm[i] / STEP_MM));
        sum = ctc_vec3_add(sum, ctc_vec3_subtract(corresponding.point_mm, get_step_point(mapping->first, i).point_mm));
        pair_count++;
    }
    return ctc_vec3_scale(sum, 1.0f / MAX(pair_count, 1));
}

/* Applies a moving average, because the warping stretches in discrete jumps and the bowel stretches uniformly. */
static void smooth_mapping(CtcMapping *mapping)
{
    g_autofree float *raw = g_memdup2(mapping->second_mm, mapping->count * sizeof(float));
    for (int i = 0; i < mapping->count; i++) {
        int radius = MIN(SMOOTHING_STEPS, MIN(i, mapping->count - 1 - i));
        mapping->second_mm[i] = gsl_stats_float_mean(raw + i - radius, 1, 2 * radius + 1);
    }
}

CtcMapping *ctc_mapping_new(const CtcAnatomy *first, const CtcAnatomy *second)
{
    if (first->point_count == 0 || second->point_count == 0)
        return nullptr;
    CtcMapping *mapping = g_new(CtcMapping, 1);
    *mapping = (CtcMapping){first, second, get_step_count(first), g_new0(float, get_step_count(first))};
    align_centerlines(mapping, ctc_make_vec3(0, 0, 0), 0);
    align_centerlines(mapping, compute_mean_shift(mapping), 1);
    smooth_mapping(mapping);
    return mapping;
}

void ctc_mapping_free(CtcMapping *mapping)
{
    if (mapping == nullptr)
        return;
    g_free(mapping->second_mm);
    g_free(mapping);
}

float ctc_mapping_map_distance(const CtcMapping *mapping, float first_mm)
{
    float position = ctc_clamp(first_mm / STEP_MM, 0, mapping->count - 1);
    int step = (int)position;
    return ctc_interpolate_linear(mapping->second_mm[step], mapping->second_mm[MIN(step + 1, mapping->count - 1)],
                                  position - step);
}
