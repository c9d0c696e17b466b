#include "Engine/Analysis/study.h"

#include "Engine/Analysis/matching.h"
#include "Engine/Analysis/rescoring.h"
#include "Engine/Anatomy/quality.h"
#include "Engine/Model/series_selection.h"

static void check_study_quality(CtcStudyResult *result, const GPtrArray *anatomies)
{
    g_autofree const CtcAnatomy **analyzed = g_new(const CtcAnatomy *, anatomies->len);
    int analyzed_count = 0;
    for (guint i = 0; i < anatomies->len; i++)
        if (anatomies->pdata[i] != nullptr && !ctc_is_series_superseded(result, ctc_study_result_get_series(result, i)))
            analyzed[analyzed_count++] = anatomies->pdata[i];
    ctc_quality_check_study(analyzed, analyzed_count, result->warnings);
}

CtcStudyResult *ctc_analyze_study(const CtcStudy *study, const CtcAnalysisContext *context, GError **error)
{
    g_autoptr(CtcStudyResult) result =
        ctc_study_result_new(study->uid.text, ctc_model_get_name(context->model), context->threshold);
    g_autoptr(GPtrArray) anatomies = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_anatomy_free);
    g_autoptr(GPtrArray) pending_files = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_pending_files_free);
    for (guint i = 0; i < study->stacks->len; i++) {
        CtcAnatomy *anatomy = nullptr;
        CtcPendingFiles *files = nullptr;
        CtcSeriesResult *series = ctc_analyze_series(study, (int)i, context, &anatomy, &files, error);
        if (series == nullptr)
            return nullptr;
        g_ptr_array_add(result->series, series);
        g_ptr_array_add(anatomies, anatomy);
        g_ptr_array_add(pending_files, files);
    }
    check_study_quality(result, anatomies);
    ctc_match_series(result, anatomies, ctc_model_get_threshold(context->model));
    for (int i = 0; i < (int)result->series->len; i++) {
        g_autofree int *detection_indices = ctc_sort_series_candidates(result, i);
        CtcResearchInput input = {.anatomy = anatomies->pdata[i],
                                  .model = context->model,
                                  .result = ctc_study_result_get_series(result, i),
                                  .detection_indices = detection_indices};
        if (pending_files->pdata[i] != nullptr &&
            !ctc_pending_files_finish(pending_files->pdata[i], input, context->options->exports, error))
            return nullptr;
    }
    return g_steal_pointer(&result);
}
