#include "Engine/Evaluation/froc.h"

#include "Engine/Image/statistics.h"

CtcBootstrap *ctc_bootstrap_new(int unit_count, int split_index)
{
    CtcBootstrap *bootstrap = g_new(CtcBootstrap, 1);
    *bootstrap = (CtcBootstrap){unit_count, g_new0(guint16, (size_t)(CTC_RESAMPLE_COUNT + 1) * MAX(unit_count, 1))};
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    for (size_t resample = 0; resample <= CTC_RESAMPLE_COUNT; resample++)
        for (int i = 0; i < unit_count; i++) {
            int unit = resample == 0 ? i
                                     : g_rand_int_range(rand, i < split_index ? 0 : split_index,
                                                        i < split_index ? split_index : unit_count);
            bootstrap->draw_counts[resample * unit_count + unit]++;
        }
    return bootstrap;
}

void ctc_bootstrap_free(CtcBootstrap *bootstrap)
{
    g_free(bootstrap->draw_counts);
    g_free(bootstrap);
}

static float count_items_above(const GArray *items, float score, const guint16 *draw_counts)
{
    size_t count = 0;
    for (guint i = 0; i < items->len; i++) {
        CtcScoredItem item = g_array_index(items, CtcScoredItem, i);
        count += item.score > score ? draw_counts[item.unit] : 0;
    }
    return (float)count;
}

static float count_items(const GArray *items, const guint16 *draw_counts)
{
    return count_items_above(items, -INFINITY, draw_counts);
}

/* Ignores the resamples whose value is not finite. Reorders @values. */
static CtcEstimate compute_percentile_interval(float values[CTC_RESAMPLE_COUNT + 1])
{
    if (!isfinite(values[0]))
        return (CtcEstimate){NAN, NAN, NAN};
    int count = 0;
    for (int resample = 1; resample <= CTC_RESAMPLE_COUNT; resample++)
        if (isfinite(values[resample]))
            values[++count] = values[resample];
    return (CtcEstimate){values[0], ctc_compute_quantile(values + 1, count, CTC_INTERVAL_TAIL_PROBABILITY),
                         ctc_compute_quantile(values + 1, count, 1 - CTC_INTERVAL_TAIL_PROBABILITY)};
}

CtcEstimate ctc_bootstrap_estimate_ratio(const CtcBootstrap *bootstrap, const GArray *numerator,
                                         const GArray *denominator)
{
    float values[CTC_RESAMPLE_COUNT + 1];
    for (size_t resample = 0; resample <= CTC_RESAMPLE_COUNT; resample++) {
        const guint16 *draw_counts = bootstrap->draw_counts + resample * bootstrap->unit_count;
        values[resample] = count_items(numerator, draw_counts) / count_items(denominator, draw_counts);
    }
    return compute_percentile_interval(values);
}

void ctc_froc_free(CtcFroc *froc)
{
    g_array_unref(froc->lesions);
    g_array_unref(froc->false_marks);
    g_array_unref(froc->series);
    g_free(froc);
}

static int compare_scores_descending(const void *a, const void *b)
{
    float first = ((const CtcScoredItem *)a)->score, second = ((const CtcScoredItem *)b)->score;
    return (first < second) - (first > second);
}

CtcFroc *ctc_froc_new(GArray *lesions, GArray *false_marks, GArray *series)
{
    g_array_sort(lesions, compare_scores_descending);
    g_array_sort(false_marks, compare_scores_descending);
    CtcFroc *froc = g_new(CtcFroc, 1);
    *froc = (CtcFroc){lesions, false_marks, series};
    return froc;
}

/* Returns the score of the first of @false_marks that exceeds @max_count, or a value just below 0 if none does. */
static float find_score_threshold(const GArray *false_marks, float max_count, const guint16 *draw_counts)
{
    float count = 0;
    for (guint i = 0; i < false_marks->len; i++) {
        CtcScoredItem mark = g_array_index(false_marks, CtcScoredItem, i);
        count += draw_counts[mark.unit];
        if (count > max_count)
            return mark.score;
    }
    return -G_MINFLOAT;
}

CtcEstimate ctc_froc_estimate_sensitivity(const CtcFroc *froc, const CtcBootstrap *bootstrap, float max_rate)
{
    float values[CTC_RESAMPLE_COUNT + 1];
    for (size_t resample = 0; resample <= CTC_RESAMPLE_COUNT; resample++) {
        const guint16 *draw_counts = bootstrap->draw_counts + resample * bootstrap->unit_count;
        float series_count = count_items(froc->series, draw_counts);
        float threshold = find_score_threshold(froc->false_marks, max_rate * series_count, draw_counts);
        values[resample] = series_count == 0 ? NAN
                                             : count_items_above(froc->lesions, threshold, draw_counts) /
                                                   count_items(froc->lesions, draw_counts);
    }
    return compute_percentile_interval(values);
}

float ctc_froc_compute_false_mark_rate(const CtcFroc *froc, float sensitivity)
{
    constexpr float rounding_tolerance = 0.01f;
    if (isnan(sensitivity) || froc->lesions->len == 0 || froc->series->len == 0)
        return NAN;
    int required_count = (int)ceilf(sensitivity * froc->lesions->len - rounding_tolerance);
    float threshold =
        required_count > 0 ? g_array_index(froc->lesions, CtcScoredItem, required_count - 1).score : INFINITY;
    guint count = 0;
    while (count < froc->false_marks->len && g_array_index(froc->false_marks, CtcScoredItem, count).score >= threshold)
        count++;
    return threshold < 0 ? NAN : (float)count / froc->series->len;
}
