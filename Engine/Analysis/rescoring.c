#include "Engine/Analysis/rescoring.h"

#include <string.h>

#include "Engine/Anatomy/anatomy.h"
#include "Engine/Registration/match_evidence.h"

static CtcMatchedCandidate describe_candidate(CtcCandidateRef ref, const GPtrArray *anatomies)
{
    return (CtcMatchedCandidate){
        (float)ref.candidate->score,
        ctc_anatomy_get_outward_direction(anatomies->pdata[ref.series_index], ref.candidate->center_mm),
        ctc_position_get_gravity(ref.series->position), ref.candidate->morphology == CTC_MORPHOLOGY_PEDUNCULATED};
}

/* Stool stays where it is in another reconstruction, and in a repeated scan in the same position. */
static bool have_different_positions(CtcCandidateRef first, CtcCandidateRef second, const GPtrArray *anatomies)
{
    return first.series->position != second.series->position && first.series->position != CTC_POSITION_UNKNOWN &&
           second.series->position != CTC_POSITION_UNKNOWN &&
           !ctc_anatomy_has_same_position(anatomies->pdata[first.series_index], anatomies->pdata[second.series_index]);
}

/* Returns the first element of `ranked` that shows the lesion of `ref` in another position, or nullptr. */
static const CtcCandidateRef *find_best_match(const GArray *ranked, CtcCandidateRef ref, const GPtrArray *anatomies)
{
    for (guint i = 0; i < ranked->len; i++) {
        const CtcCandidateRef *other = &g_array_index(ranked, CtcCandidateRef, i);
        if (other->candidate->lesion_number == ref.candidate->lesion_number &&
            have_different_positions(ref, *other, anatomies))
            return other;
    }
    return nullptr;
}

void ctc_rescore_matched_candidates(CtcStudyResult *result, const GPtrArray *anatomies, float model_threshold)
{
    g_autoptr(GArray) ranked = ctc_study_result_rank_candidates(result);
    g_autofree float *scores = g_new0(float, ranked->len);
    float mark_threshold = (float)result->threshold;
    for (guint i = 0; i < ranked->len; i++) {
        CtcCandidateRef ref = g_array_index(ranked, CtcCandidateRef, i);
        const CtcCandidateRef *match = find_best_match(ranked, ref, anatomies);
        scores[i] = match == nullptr ? (float)ref.candidate->score
                                     : ctc_compute_matched_score(describe_candidate(ref, anatomies),
                                                                 describe_candidate(*match, anatomies), model_threshold,
                                                                 mark_threshold);
    }
    for (guint i = 0; i < ranked->len; i++) {
        CtcCandidate *candidate = g_array_index(ranked, CtcCandidateRef, i).candidate;
        candidate->score = scores[i];
        candidate->marked = scores[i] >= mark_threshold;
    }
}

static int compare_by_descending_score(const void *first, const void *second, void *candidates)
{
    double a = ((const CtcCandidate *)candidates)[*(const int *)first].score,
           b = ((const CtcCandidate *)candidates)[*(const int *)second].score;
    return a != b ? (a < b) - (a > b) : *(const int *)first - *(const int *)second;
}

int *ctc_sort_series_candidates(CtcStudyResult *result, int series_index)
{
    const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
    int count = (int)series->candidates->len;
    g_autofree CtcCandidate *previous = g_memdup2(series->candidates->data, count * sizeof *previous);
    GArray *order = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < count; i++)
        g_array_append_val(order, i);
    g_array_sort_with_data(order, compare_by_descending_score, previous);
    int *previous_indices = (int *)(void *)g_array_free(order, false);
    g_autoptr(GHashTable) new_ids = g_hash_table_new(g_str_hash, g_str_equal);
    for (int i = 0; i < count; i++) {
        CtcCandidate *candidate = ctc_series_result_get_candidate(series, i);
        *candidate = previous[previous_indices[i]];
        memcpy(candidate->id, previous[i].id, sizeof candidate->id);
        g_hash_table_insert(new_ids, previous[previous_indices[i]].id, candidate->id);
    }
    g_autoptr(GArray) refs = ctc_study_result_rank_candidates(result);
    for (guint i = 0; i < refs->len; i++) {
        CtcCandidate *candidate = g_array_index(refs, CtcCandidateRef, i).candidate;
        const char *new_id = g_hash_table_lookup(new_ids, candidate->match_id);
        if (new_id != nullptr)
            g_strlcpy(candidate->match_id, new_id, sizeof candidate->match_id);
    }
    return previous_indices;
}
