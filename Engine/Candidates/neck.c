#include "Engine/Candidates/neck.h"

#include "Engine/Image/kernel.h"
#include "Engine/Image/statistics.h"

constexpr int FIRST_STEP = 3;
constexpr int STEP_COUNT = CTC_PROFILE_MAX_POINTS - 2;
/* A neck's bend is measured over this many steps on each side. */
constexpr int BEND_WINDOW_RADIUS = 2;
/* The bend, in radians, that gives a score of 0.5. */
constexpr float HALF_SCORE_BEND = 0.35f;
/* A polyp's head keeps at least this fraction of its mean convex bend per step, while the flank of a fold under it is
 * straight. */
constexpr float MIN_BEND_FRACTION = 0.15f;
constexpr float HALF_COST_DENT = 0.15f;
constexpr float DENT_COST = 4.0f;
constexpr float SHIFT_COST = 1.0f;
constexpr int MAX_SHIFT = 6;
constexpr float PAST_END_COST = 0.05f;
/* A neck's index is limited to this multiple of its neighbors' median, so that it does not run down a stalk or along a
 * fold. */
constexpr float MAX_NEIGHBOR_RATIO = 1.15f;
constexpr float SIZE_COST = 0.15f;
constexpr float INFEASIBLE_GAIN = -1e6f;

static float saturate_bend(float bend)
{
    return bend / (fabsf(bend) + HALF_SCORE_BEND);
}

/* Scores each point of @profile as a neck, into @necks. */
static void score_profile_points(CtcNeck necks[STEP_COUNT], const CtcProfile *profile, float max_wall_bend)
{
    const float *slope = profile->slope;
    float min_slope = slope[0], convex = 0, dents = 0;
    int steepest = 0;
    for (int i = 0; i < STEP_COUNT; i++) {
        int last = MAX(profile->count - 1, 0), index = MIN(i, last), from = MAX(index - BEND_WINDOW_RADIUS, 0);
        min_slope = ctc_min(min_slope, slope[index]);
        steepest = slope[index] - min_slope > convex ? index : steepest;
        convex = ctc_max(convex, slope[index] - min_slope);
        if (from > 0 && i <= last)
            dents += ctc_max(
                slope[from - 1] - slope[from] - max_wall_bend + MIN_BEND_FRACTION * ctc_max(slope[from], 0) / from, 0);
        float concave = slope[from] - slope[MIN(index + BEND_WINDOW_RADIUS, last)];
        if (profile->closed && index == last)
            concave = convex;
        /* The score also requires a convex turn: a concave turn alone is the foot of the next fold. */
        float score = saturate_bend(concave > 0 ? 2 * concave * convex / (concave + convex + 0.1f) : 0.3f * concave);
        necks[i] = (CtcNeck){index, steepest, convex, concave, dents, score};
    }
}

/* Viterbi search over two laps of the directions. The middle lap is independent of the start state, so it gives a
 * closed contour. */
CTC_VECTORIZED static void find_best_contour(int contour[CTC_DIRECTION_COUNT],
                                             float gain[CTC_DIRECTION_COUNT][STEP_COUNT])
{
    constexpr int LENGTH = 2 * CTC_DIRECTION_COUNT;
    float total[LENGTH + 1][STEP_COUNT + 2 * MAX_SHIFT], cost[STEP_COUNT];
    for (int i = 0; i < STEP_COUNT; i++)
        cost[i] = SHIFT_COST / ((i + 2) * (i + 2));
    for (int n = 0; n <= LENGTH; n++)
        for (int i = 0; i < STEP_COUNT + 2 * MAX_SHIFT; i++)
            total[n][i] = n == 0 ? 0 : INFEASIBLE_GAIN;
    for (int n = 0; n < LENGTH; n++) {
        const float *before = total[n] + MAX_SHIFT;
        float *after = total[n + 1] + MAX_SHIFT;
        for (int shift = -MAX_SHIFT; shift <= MAX_SHIFT; shift++)
            for (int i = 0; i < STEP_COUNT; i++)
                after[i] =
                    ctc_max(after[i], before[i + shift] - cost[i] * shift * shift + gain[n % CTC_DIRECTION_COUNT][i]);
    }
    int index = FIRST_STEP;
    for (int n = LENGTH; n > CTC_DIRECTION_PAIR_COUNT; n--) {
        const float *row = total[n] + MAX_SHIFT;
        int next = index, radius = n == LENGTH ? STEP_COUNT : MAX_SHIFT;
        float best = 2 * INFEASIBLE_GAIN;
        for (int i = MAX(next - radius, FIRST_STEP); i < MIN(next + radius + 1, STEP_COUNT); i++) {
            float value = row[i] - (n == LENGTH ? 0 : cost[next] * (i - next) * (i - next));
            index = value > best ? i : index;
            best = ctc_max(best, value);
        }
        contour[(n - 1) % CTC_DIRECTION_COUNT] = index;
    }
}

/* Returns the neck at @index, moved to the peak of the parabola through its own and its neighbors' concave angles. */
static CtcNeck refine_neck(const CtcNeck scored[STEP_COUNT], int index)
{
    CtcNeck neck = scored[index];
    float before = scored[index - 1].concave_angle, after = scored[MIN(index + 1, STEP_COUNT - 1)].concave_angle;
    float second_difference = 2 * neck.concave_angle - before - after;
    if (second_difference > 0)
        neck.step += ctc_clamp(0.5f * (after - before) / second_difference, -0.5f, 0.5f);
    return neck;
}

/* Returns the median of @contour over the five directions centered on @direction. */
static float compute_median_step(const int contour[CTC_DIRECTION_COUNT], int direction)
{
    float steps[5];
    for (int i = 0; i < 5; i++)
        steps[i] = contour[(direction + CTC_DIRECTION_COUNT - 2 + i) % CTC_DIRECTION_COUNT];
    return ctc_compute_quantile(steps, 5, 0.5f);
}

void ctc_find_necks(CtcNeck necks[CTC_DIRECTION_COUNT], const CtcProfile profiles[CTC_DIRECTION_COUNT],
                    float max_wall_bend, float expected_step)
{
    CtcNeck scored[CTC_DIRECTION_COUNT][STEP_COUNT];
    float gain[CTC_DIRECTION_COUNT][STEP_COUNT], prior[STEP_COUNT];
    for (int i = 0; i < STEP_COUNT; i++) {
        float relative_error = 2 * (i - expected_step) / (i + expected_step);
        prior[i] = i < FIRST_STEP ? INFEASIBLE_GAIN : -SIZE_COST * relative_error * relative_error;
    }
    for (int d = 0; d < CTC_DIRECTION_COUNT; d++) {
        score_profile_points(scored[d], &profiles[d], max_wall_bend);
        for (int i = 0; i < STEP_COUNT; i++)
            gain[d][i] = -(i >= MAX(profiles[d].count, FIRST_STEP + 1)) * PAST_END_COST + scored[d][i].score -
                         DENT_COST * scored[d][i].dent_angle / (scored[d][i].dent_angle + HALF_COST_DENT) + prior[i];
    }
    int contour[CTC_DIRECTION_COUNT];
    find_best_contour(contour, gain);

    for (int d = 0; d < CTC_DIRECTION_COUNT; d++)
        necks[d] = refine_neck(scored[d], MIN(contour[d], (int)(MAX_NEIGHBOR_RATIO * compute_median_step(contour, d))));
}
