#include "Engine/Detection/seed_screening.h"

#include "Engine/Image/statistics.h"

/* This applies to the highest node near a seed. The caps of marked proposals have a mean above -3. */
constexpr float MIN_LOG_ODDS = -5;
/* A seed's neighborhood extends this far, plus one voxel of its pyramid level. */
constexpr float RADIUS_MM = 3;
/* At least this many seeds are always retained, so that a normal colon still has unmarked findings to show. */
constexpr int MIN_RETAINED_COUNT = 100;

void ctc_screen_seeds(const GArray *seeds, const CtcWallMap *map, GArray *retained, GArray *dismissed)
{
    const CtcSeed *elements = (const CtcSeed *)seeds->data;
    g_autofree float *log_odds = g_new(float, seeds->len);
#pragma omp parallel for schedule(dynamic, 64)
    for (guint i = 0; i < seeds->len; i++)
        log_odds[i] = ctc_wall_map_find_max_log_odds(map, elements[i].point_mm,
                                                     RADIUS_MM + CTC_WORKING_SPACING_MM * (1 << elements[i].level));
    float threshold = ctc_min(MIN_LOG_ODDS, ctc_find_nth_largest(log_odds, (int)seeds->len, MIN_RETAINED_COUNT));
    for (guint i = 0; i < seeds->len; i++)
        g_array_append_vals(log_odds[i] >= threshold ? retained : dismissed, &elements[i], 1);
}
