#include "Engine/Cli/cohort_options.h"
#include "Engine/Training/implant_series.h"

bool ctc_run_implant_command(int argc, char **argv, GError **error)
{
    g_autofree char *directory = nullptr, *series_uid = nullptr;
    g_auto(GStrv) label_paths = nullptr;
    g_auto(CtcAugmentationArguments) options = ctc_get_default_test_arguments();
    const GOptionEntry command_entries[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &directory,
         "Write the images and their ground truth to this new directory", "DIR"},
        {"series", 0, 0, G_OPTION_ARG_STRING, &series_uid, "The series to use, if there are several", "UID"},
        {"labels", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &label_paths,
         "The label CSV of the scan's real lesions, which implants avoid", "FILE"},
    };
    g_autoptr(GArray) entries = ctc_option_entries_new(command_entries, G_N_ELEMENTS(command_entries));
    ctc_add_synthesis_entries(entries, "", &options);
    if (!ctc_parse_options(&argc, &argv, "PATH...", "Writes a copy of a CT colonography series with synthetic lesions.",
                           (const GOptionEntry *)entries->data, error) ||
        !ctc_augmentation_arguments_build_config(&options, error))
        return false;
    if (argc < 2 || directory == nullptr)
        return ctc_set_usage_error(error, "give the directory of a series, and --output");

    const CtcSynthesisOptions *synthesis = &options.config.synthesis;
    g_autoptr(CtcCohort) cohort = ctc_cohort_open(&(CtcCohortOptions){.paths = (const char *const *)argv + 1,
                                                                      .label_paths = (const char *const *)label_paths,
                                                                      .log_message = ctc_print_progress_message},
                                                  error);
    CtcImplantCounts counts;
    if (cohort == nullptr || !ctc_write_implanted_series(cohort, series_uid, synthesis, directory, &counts, error))
        return false;
    printf("Found room for %d of %d lesions and %d of %d decoys; the images and their truth are in %s\n",
           counts.lesion_count, synthesis->implants.lesion_count, counts.decoy_count, synthesis->implants.decoy_count,
           directory);
    return true;
}
