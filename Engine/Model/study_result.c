#include "Engine/Model/study_result.h"

static void clear_correspondence(void *element)
{
    g_array_unref(((CtcCorrespondence *)element)->distances);
}

CtcStudyResult *ctc_study_result_new(const char *study_uid, const char *model_name, double threshold)
{
    CtcStudyResult *result = g_new(CtcStudyResult, 1);
    *result = (CtcStudyResult){
        .study_uid = g_strdup(study_uid),
        .engine_version = g_strdup(CTC_VERSION),
        .model_name = g_strdup(model_name),
        .threshold = threshold,
        .warnings = ctc_warnings_new(),
        .series = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_series_result_free),
        .correspondences = g_array_new(false, false, sizeof(CtcCorrespondence)),
    };
    g_array_set_clear_func(result->correspondences, clear_correspondence);
    return result;
}

void ctc_study_result_free(CtcStudyResult *result)
{
    if (result == nullptr)
        return;
    g_free(result->study_uid);
    g_free(result->engine_version);
    g_free(result->model_name);
    g_array_unref(result->warnings);
    g_ptr_array_unref(result->series);
    g_array_unref(result->correspondences);
    g_free(result);
}

CtcSeriesResult *ctc_study_result_find_series(const CtcStudyResult *result, const char *series_uid)
{
    for (guint i = 0; i < result->series->len; i++)
        if (g_strcmp0(ctc_study_result_get_series(result, i)->series_uid, series_uid) == 0)
            return ctc_study_result_get_series(result, i);
    return nullptr;
}

int ctc_study_result_count_series(const CtcStudyResult *result, CtcStatus status)
{
    int count = 0;
    for (guint i = 0; i < result->series->len; i++)
        count += ctc_study_result_get_series(result, i)->status == status;
    return count;
}

static int compare_scores_descending(const void *first, const void *second)
{
    double a = ctc_round_to_decimals(((const CtcCandidateRef *)first)->candidate->score, CTC_SCORE_DECIMALS);
    double b = ctc_round_to_decimals(((const CtcCandidateRef *)second)->candidate->score, CTC_SCORE_DECIMALS);
    return (a < b) - (a > b);
}

GArray *ctc_study_result_rank_candidates(const CtcStudyResult *result)
{
    GArray *ranked = g_array_new(false, false, sizeof(CtcCandidateRef));
    for (guint series_index = 0; series_index < result->series->len; series_index++) {
        const CtcSeriesResult *series = ctc_study_result_get_series(result, series_index);
        for (guint i = 0; i < series->candidates->len; i++) {
            CtcCandidateRef ref = {series, (int)series_index, ctc_series_result_get_candidate(series, i)};
            g_array_append_val(ranked, ref);
        }
    }
    g_array_sort(ranked, compare_scores_descending);
    return ranked;
}

GPtrArray *ctc_study_result_list_marked_lesions(const CtcStudyResult *result)
{
    GPtrArray *lesions = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) lesions_by_number = g_hash_table_new(g_int_hash, g_int_equal);
    g_autoptr(GArray) ranked = ctc_study_result_rank_candidates(result);
    for (guint i = 0; i < ranked->len; i++) {
        CtcCandidateRef ref = g_array_index(ranked, CtcCandidateRef, i);
        GArray *lesion = g_hash_table_lookup(lesions_by_number, &ref.candidate->lesion_number);
        if (lesion == nullptr && ref.candidate->marked) {
            lesion = g_array_new(false, false, sizeof(CtcCandidateRef));
            g_ptr_array_add(lesions, lesion);
            g_hash_table_insert(lesions_by_number, &ref.candidate->lesion_number, lesion);
        }
        if (lesion != nullptr)
            g_array_append_val(lesion, ref);
    }
    return lesions;
}
