#include "Engine/Analysis/matching.h"

#include "Engine/Analysis/rescoring.h"
#include "Engine/Registration/match.h"

constexpr int CORRESPONDENCE_STEP_MM = 20;

static CtcMatchInput *collect_match_inputs(const CtcSeriesResult *series)
{
    CtcMatchInput *inputs = g_new(CtcMatchInput, series->candidates->len);
    for (guint i = 0; i < series->candidates->len; i++) {
        const CtcCandidate *candidate = ctc_series_result_get_candidate(series, i);
        inputs[i] = (CtcMatchInput){candidate->center_mm, (float)candidate->diameter_mm, (float)candidate->mean_hu,
                                    (float)candidate->score};
    }
    return inputs;
}

/* Returns a GArray of CtcDistancePair that samples `mapping` from 0 to `length_mm`, including both ends. */
static GArray *sample_mapping(const CtcMapping *mapping, float length_mm)
{
    GArray *distances = g_array_new(false, false, sizeof(CtcDistancePair));
    for (int step = 0; (step - 1) * CORRESPONDENCE_STEP_MM < length_mm; step++) {
        float distance_mm = ctc_min(step * CORRESPONDENCE_STEP_MM, length_mm);
        CtcDistancePair pair = {distance_mm, ctc_mapping_map_distance(mapping, distance_mm)};
        g_array_append_val(distances, pair);
    }
    return distances;
}

static bool contains_lesion(const CtcSeriesResult *series, int lesion_number)
{
    for (guint i = 0; i < series->candidates->len; i++)
        if (ctc_series_result_get_candidate(series, i)->lesion_number == lesion_number)
            return true;
    return false;
}

static void set_match_if_unset(CtcCandidate *candidate, const CtcCandidate *match)
{
    if (candidate->match_id[0] == '\0')
        g_strlcpy(candidate->match_id, match->id, sizeof candidate->match_id);
}

/* Propagates the lesion numbers of `earlier` to the matching candidates of `later`. */
static void match_candidates(const CtcSeriesResult *earlier, const CtcSeriesResult *later, const CtcMapping *mapping,
                             bool positions_differ)
{
    g_autofree CtcMatchInput *earlier_inputs = collect_match_inputs(earlier);
    g_autofree CtcMatchInput *later_inputs = collect_match_inputs(later);
    g_autofree int *match_indices = g_new(int, earlier->candidates->len);
    ctc_mapping_match_lesions(mapping, earlier_inputs, (int)earlier->candidates->len, later_inputs,
                              (int)later->candidates->len, match_indices);
    for (guint i = 0; i < earlier->candidates->len; i++) {
        if (match_indices[i] < 0)
            continue;
        CtcCandidate *candidate = ctc_series_result_get_candidate(earlier, i);
        CtcCandidate *match = ctc_series_result_get_candidate(later, match_indices[i]);
        if (match->lesion_number == 0 && !contains_lesion(later, candidate->lesion_number))
            match->lesion_number = candidate->lesion_number;
        if (positions_differ && match->lesion_number == candidate->lesion_number) {
            set_match_if_unset(candidate, match);
            set_match_if_unset(match, candidate);
        }
    }
}

static void match_series_pair(CtcStudyResult *result, const GPtrArray *anatomies, int earlier_index, int later_index)
{
    const CtcAnatomy *earlier = anatomies->pdata[earlier_index], *later = anatomies->pdata[later_index];
    if (earlier == nullptr || later == nullptr)
        return;
    g_autoptr(CtcMapping) mapping = ctc_mapping_new(earlier, later);
    if (mapping == nullptr)
        return;
    CtcCorrespondence correspondence = {earlier_index, later_index, sample_mapping(mapping, earlier->length_mm)};
    g_array_append_val(result->correspondences, correspondence);
    match_candidates(ctc_study_result_get_series(result, earlier_index),
                     ctc_study_result_get_series(result, later_index), mapping,
                     !ctc_anatomy_has_same_position(earlier, later));
}

/* Replaces the provisional lesion numbers, 1 to `lesion_count`, so that they ascend as the best score descends. */
static void renumber_lesions_by_score(const CtcStudyResult *result, int lesion_count)
{
    g_autofree int *final_numbers = g_new0(int, lesion_count + 1);
    g_autoptr(GArray) ranked = ctc_study_result_rank_candidates(result);
    int last_number = 0;
    for (guint i = 0; i < ranked->len; i++) {
        CtcCandidate *candidate = g_array_index(ranked, CtcCandidateRef, i).candidate;
        if (final_numbers[candidate->lesion_number] == 0)
            final_numbers[candidate->lesion_number] = ++last_number;
        candidate->lesion_number = final_numbers[candidate->lesion_number];
    }
}

void ctc_match_series(CtcStudyResult *result, const GPtrArray *anatomies, float model_threshold)
{
    int lesion_count = 0;
    for (int later_index = 0; later_index < (int)result->series->len; later_index++) {
        for (int earlier_index = 0; earlier_index < later_index; earlier_index++)
            match_series_pair(result, anatomies, earlier_index, later_index);
        const CtcSeriesResult *series = ctc_study_result_get_series(result, later_index);
        for (guint i = 0; i < series->candidates->len; i++) {
            CtcCandidate *candidate = ctc_series_result_get_candidate(series, i);
            if (candidate->lesion_number == 0)
                candidate->lesion_number = ++lesion_count;
        }
    }
    ctc_rescore_matched_candidates(result, anatomies, model_threshold);
    renumber_lesions_by_score(result, lesion_count);
}
