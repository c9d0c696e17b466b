#include "Engine/Cli/cohort_options.h"
#include "Engine/Training/training.h"
#include "Engine/Training/wall_training.h"

bool ctc_run_train_command(int argc, char **argv, GError **error)
{
    g_autofree char *path = nullptr, *name = nullptr;
    int wall_round_count = 0;
    gboolean wall_only = false;
    g_auto(CtcCohortArguments) arguments = {};
    g_auto(CtcAugmentationArguments) options = ctc_get_default_training_arguments();
    const GOptionEntry command_entries[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &path, "Write the model to this file", "FILE"},
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "The model's name in results (default: the file's)", "NAME"},
        {"wall-rounds", 0, 0, G_OPTION_ARG_INT, &wall_round_count,
         "Fit the wall network to this many copies of each series (default: 0, use the built-in one)", "N"},
        {"wall-only", 0, 0, G_OPTION_ARG_NONE, &wall_only,
         "Only fit the wall network and cache it, for later runs with --shard", nullptr},
    };
    g_autoptr(GArray) entries = ctc_option_entries_new(command_entries, G_N_ELEMENTS(command_entries));
    ctc_add_cohort_entries(entries, &arguments);
    ctc_add_augmentation_entries(entries, "", &options);
    if (!ctc_parse_options(&argc, &argv, "[PATH...]", "Fits a model to labelled studies, implants and phantoms.",
                           (const GOptionEntry *)entries->data, error) ||
        !ctc_augmentation_arguments_build_config(&options, error) ||
        !ctc_check_range("--wall-rounds", wall_round_count, 0, CTC_MAX_WALL_CASE_COUNT, error))
        return false;
    if (path == nullptr)
        return ctc_set_usage_error(error, "give --output, the file for the model");
    if (wall_only && wall_round_count == 0)
        return ctc_set_usage_error(error, "--wall-only needs --wall-rounds");
    if (name == nullptr)
        name = g_path_get_basename(path);
    if (!g_utf8_validate(name, -1, nullptr))
        return ctc_set_usage_error(error, "the model's name must be UTF-8");
    ctc_set_default_cache_directory(&arguments, path);

    g_autoptr(CtcCohort) cohort = ctc_open_cohort(&arguments, argv + 1, &options.config, error);
    if (cohort != nullptr && wall_only) {
        g_autofree CtcGraphNetwork *network = g_new0(CtcGraphNetwork, 1);
        return ctc_cohort_fit_wall_network(cohort, &options.config, wall_round_count, network, error);
    }
    if (cohort == nullptr || !ctc_train_model(cohort, &options.config, wall_round_count, name, path, error))
        return false;
    if (arguments.shard == nullptr)
        printf("Wrote %s\n", path);
    return true;
}
