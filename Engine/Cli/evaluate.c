#include "Engine/Analysis/model_option.h"
#include "Engine/Base/files.h"
#include "Engine/Cli/cohort_options.h"
#include "Engine/Evaluation/evaluation_output.h"

/* Prints @evaluation and, unless @directory is nullptr, writes evaluation.json and the plots into it. */
static bool write_evaluation(const CtcEvaluation *evaluation, bool as_json, const char *directory, GError **error)
{
    g_autoptr(json_t) encoded = ctc_evaluation_to_json(evaluation);
    g_autofree char *text = ctc_evaluation_format_text(evaluation);
    if (as_json)
        ctc_print_json(encoded, stdout);
    else
        fputs(text, stdout);
    if (directory == nullptr)
        return true;
    g_autofree char *path = g_build_filename(directory, "evaluation.json", nullptr);
    return ctc_json_write_file(encoded, path, error) && ctc_evaluation_write_plots(evaluation, directory, error);
}

bool ctc_run_evaluate_command(int argc, char **argv, GError **error)
{
    g_autofree char *directory = nullptr, *model_path = nullptr;
    gboolean as_json = false, cross_validate = false;
    double threshold = NAN;
    g_auto(CtcCohortArguments) arguments = {};
    g_auto(CtcAugmentationArguments) test = ctc_get_default_test_arguments();
    g_auto(CtcAugmentationArguments) training = ctc_get_default_training_arguments();
    const GOptionEntry command_entries[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &directory, "Write evaluation.json and the plots here", "DIR"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON instead of tables", nullptr},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, "Evaluate this model instead of the built-in one", "FILE"},
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, "Mark from this score (default: the model's)", "X"},
        {"cross-validate", 0, 0, G_OPTION_ARG_NONE, &cross_validate,
         "Score each patient with a model fitted to others, as the --train- options say", nullptr},
    };
    g_autoptr(GArray) entries = ctc_option_entries_new(command_entries, G_N_ELEMENTS(command_entries));
    ctc_add_cohort_entries(entries, &arguments);
    ctc_add_augmentation_entries(entries, "", &test);
    ctc_add_augmentation_entries(entries, "train-", &training);
    if (!ctc_parse_options(&argc, &argv, "[PATH...]",
                           "Measures what a model finds in labelled studies, implants and phantoms.",
                           (const GOptionEntry *)entries->data, error) ||
        !ctc_augmentation_arguments_build_config(&test, error) ||
        !ctc_augmentation_arguments_build_config(&training, error) ||
        (!isnan(threshold) && !ctc_check_range("--threshold", threshold, 0, 1, error)))
        return false;
    if (cross_validate && model_path != nullptr)
        return ctc_set_usage_error(error, "give either --model or --cross-validate");
    if (directory != nullptr)
        ctc_set_default_cache_directory(&arguments, directory);

    g_autoptr(CtcCohort) cohort = ctc_open_cohort(&arguments, argv + 1, &test.config, error);
    if (cohort == nullptr || (directory != nullptr && !ctc_make_directory(directory, error)))
        return false;
    g_autoptr(CtcModel) loaded_model = ctc_load_model_option(model_path, error);
    if (loaded_model == nullptr)
        return false;
    if (arguments.shard != nullptr)
        return ctc_cache_evaluation_shard(cohort, &test.config, loaded_model, error) &&
               (!cross_validate || ctc_cache_evaluation_shard(cohort, &training.config, loaded_model, error));
    g_autoptr(CtcEvaluation) evaluation =
        cross_validate ? ctc_run_cross_validation(cohort, &training.config, &test.config, threshold, error)
                       : ctc_evaluate_model(cohort, &test.config, loaded_model, threshold, error);
    return evaluation != nullptr && write_evaluation(evaluation, as_json, directory, error);
}
