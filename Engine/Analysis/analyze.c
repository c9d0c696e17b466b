#include "Engine/Analysis/analyze.h"

#include "Engine/Analysis/model_option.h"
#include "Engine/Analysis/study.h"
#include "Engine/Analysis/study_files.h"
#include "Engine/Base/files.h"

static bool check_no_unreadable_files(const GPtrArray *error_messages, GError **error)
{
    if (error_messages->len == 1)
        g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED, error_messages->pdata[0]);
    else if (error_messages->len > 1)
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "%s %u more could not be read.",
                    (char *)error_messages->pdata[0], error_messages->len - 1);
    return error_messages->len == 0;
}

static bool check_threshold(const double *threshold, GError **error)
{
    if (threshold == nullptr || (*threshold >= 0 && *threshold <= 1))
        return true;
    g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "the threshold is %g; expected a score between 0 and 1", *threshold);
    return false;
}

static bool process_study(const CtcStudy *study, const CtcAnalysisContext *context, GError **error)
{
    const CtcAnalysisOptions *options = context->options;
    if (options->output_directory != nullptr)
        ctc_remove_study_files(study, options->output_directory);
    g_autoptr(CtcStudyResult) result = ctc_analyze_study(study, context, error);
    if (result == nullptr)
        return false;
    if (options->output_directory != nullptr &&
        !ctc_write_study_files(result, study, options->exports, options->output_directory, error))
        return false;
    options->on_result(result, options->user_data);
    return true;
}

bool ctc_analyze_paths(const char *const *paths, const CtcAnalysisOptions *options, GError **error)
{
    if (!check_threshold(options->threshold, error))
        return false;
    g_autoptr(CtcModel) model = ctc_load_model_option(options->model_path, error);
    if (model == nullptr)
        return false;
    g_autoptr(CtcCatalog) catalog = ctc_catalog_scan(paths, error);
    if (catalog == nullptr)
        return false;
    if (options->output_directory != nullptr && !ctc_make_directory(options->output_directory, error))
        return false;
    const CtcAnalysisContext context = {
        .options = options,
        .model = model,
        .threshold = options->threshold != nullptr ? (float)*options->threshold : ctc_model_get_threshold(model),
    };
    for (guint i = 0; i < catalog->studies->len; i++) {
        if (i > 0)
            ctc_frame_cache_trim(catalog->frame_cache);
        if (!process_study(catalog->studies->pdata[i], &context, error))
            return false;
    }
    return check_no_unreadable_files(catalog->unreadable, error);
}
