/* Chooses a model's threshold from the out-of-fold scores of its false positives. */
#include "Engine/Detection/detection.h"
#include "Engine/Detection/training_sample.h"
#include "Engine/Image/statistics.h"

/* Below the goal of 2, because unseen patients give more false marks than the training patients do. */
constexpr float FALSE_MARKS_PER_SERIES = 0.8f;
/* The wall network has no folds. It finds up to 8 times fewer false regions in the wall that it was fitted to than in
 * held-out wall of the same patient. */
constexpr float IN_SAMPLE_FALSE_MARKS_PER_SERIES = 2.0f / 8;
constexpr float MIN_THRESHOLD = 0.002f;

/* Returns whether @labeled counts as a false positive for the threshold. Synthetic ones count only if
 * @has_real_negatives is false. */
static bool is_counted_negative(const CtcLabeledSample *labeled, bool has_real_negatives)
{
    return labeled->lesion_index < 0 && (!labeled->synthetic || !has_real_negatives);
}

static bool has_real_negative_samples(const GArray *samples)
{
    for (guint i = 0; i < samples->len; i++)
        if (is_counted_negative(g_array_index(samples, CtcTrainingSample, i).labeled, true))
            return true;
    return false;
}

/* Adds the false positives of @samples that have a score to @series, a table from series_id to an array of
 * CtcDetection. */
static void add_false_detections(GHashTable *series, const GArray *samples, bool has_real_negatives)
{
    for (guint i = 0; i < samples->len; i++) {
        const CtcTrainingSample *scored = &g_array_index(samples, CtcTrainingSample, i);
        if (!is_counted_negative(scored->labeled, has_real_negatives))
            continue;
        void *key = GINT_TO_POINTER(scored->labeled->series_id);
        if (!g_hash_table_contains(series, key))
            g_hash_table_insert(series, key, g_array_new(false, false, sizeof(CtcDetection)));
        const CtcSample *sample = scored->labeled->sample;
        CtcDetection detection = {.score = scored->score,
                                  .center_mm = sample->center_mm,
                                  .diameter_mm = sample->diameter_mm,
                                  .is_region = sample->is_region,
                                  .region_id = sample->region_id};
        if (scored->score > 0)
            g_array_append_val(g_hash_table_lookup(series, key), detection);
    }
}

float ctc_fit_threshold(const GArray *proposals, const GArray *regions, bool is_network_in_sample)
{
    g_autoptr(GHashTable) series = g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
    bool has_real_negatives = has_real_negative_samples(proposals);
    add_false_detections(series, proposals, has_real_negatives);
    add_false_detections(series, regions, has_real_negatives);
    g_autoptr(GArray) scores = g_array_new(false, false, sizeof(float));
    GHashTableIter iter;
    g_hash_table_iter_init(&iter, series);
    for (void *detections; g_hash_table_iter_next(&iter, nullptr, &detections);) {
        ctc_merge_detections(detections, 0);
        for (guint i = 0; i < ((GArray *)detections)->len; i++)
            g_array_append_val(scores, g_array_index((GArray *)detections, CtcDetection, i).score);
    }
    float rate = is_network_in_sample ? IN_SAMPLE_FALSE_MARKS_PER_SERIES : FALSE_MARKS_PER_SERIES;
    float fraction = ctc_max(1 - rate * g_hash_table_size(series) / MAX(scores->len, 1), 0);
    return ctc_max(ctc_compute_quantile((float *)scores->data, (int)scores->len, fraction), MIN_THRESHOLD);
}
