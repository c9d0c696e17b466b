/* Fits the logistic regression that scores wall regions. */
#include "Engine/Detection/training_sample.h"
#include "Engine/Learning/logistic_regression.h"

static gint64 get_region_key(const CtcTrainingSample *sample)
{
    return (gint64)sample->labeled->series_id << 32 | sample->labeled->sample->region_id;
}

/* Returns a new array with the highest score of the @proposals in each of @regions. */
static float *find_proposal_scores(const GArray *regions, const GArray *proposals)
{
    float *scores = g_new0(float, regions->len);
    g_autofree gint64 *keys = g_new(gint64, regions->len);
    g_autoptr(GHashTable) scores_by_key = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < regions->len; i++) {
        keys[i] = get_region_key(&g_array_index(regions, CtcTrainingSample, i));
        g_hash_table_insert(scores_by_key, &keys[i], &scores[i]);
    }
    for (guint i = 0; i < proposals->len; i++) {
        const CtcTrainingSample *proposal = &g_array_index(proposals, CtcTrainingSample, i);
        float *score = g_hash_table_lookup(scores_by_key, &(gint64){get_region_key(proposal)});
        if (score != nullptr)
            *score = ctc_max(*score, proposal->score);
    }
    return scores;
}

void ctc_fit_region_weights(CtcModel *model, GArray *regions, const GArray *proposals, float log_prior_ratio)
{
    CtcTrainingSample *samples = (CtcTrainingSample *)regions->data;
    g_autofree float *proposal_scores = find_proposal_scores(regions, proposals);
    g_autofree float *inputs = g_new(float, (size_t)regions->len *CTC_REGION_INPUT_COUNT);
    g_autofree bool *labels = g_new(bool, regions->len);
    int count = 0, positive_count = 0;
    for (guint i = 0; i < regions->len; i++)
        if (samples[i].target != 0) {
            ctc_compute_region_inputs(samples[i].labeled->sample, proposal_scores[i],
                                      inputs + (size_t)count * CTC_REGION_INPUT_COUNT);
            positive_count += labels[count++] = samples[i].target > 0;
        }
    if (MIN(positive_count, count - positive_count) >= CTC_MIN_SAMPLES_PER_CLASS) {
        ctc_logistic_fit_weights(model->parameters.region_weights, inputs, labels, count, CTC_REGION_INPUT_COUNT);
        model->parameters.region_weights[CTC_REGION_INPUT_COUNT] -= log_prior_ratio;
    }
    for (guint i = 0; i < regions->len; i++)
        samples[i].score = ctc_model_score_region(model, samples[i].labeled->sample, proposal_scores[i]);
}
