/* The command-line options that implant, train and evaluate share. */
#pragma once

#include "Engine/Cli/command.h"
#include "Engine/Training/cohort.h"

/* The parsed command-line values for one CtcAugmentationConfig. */
typedef struct {
    CtcAugmentationConfig config; /* holds the defaults; complete after ctc_augmentation_arguments_build_config */
    gint64 seed;
    gboolean transformed;
    double min_diameter_mm, large_fraction, fold_fraction, fluid_fraction;
    char *kinds;
} CtcAugmentationArguments;

CtcAugmentationArguments ctc_get_default_training_arguments(void);
CtcAugmentationArguments ctc_get_default_test_arguments(void);
void ctc_augmentation_arguments_clear(CtcAugmentationArguments *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcAugmentationArguments, ctc_augmentation_arguments_clear)

/* Returns a zero-terminated array of GOptionEntry that starts with the @count @initial_entries. The caller unrefs it.
 */
[[nodiscard]] GArray *ctc_option_entries_new(const GOptionEntry *initial_entries, guint count);

/* These append to @entries the options that are parsed into @options. Each option name starts with @prefix. */
void ctc_add_synthesis_entries(GArray *entries, const char *prefix, CtcAugmentationArguments *options);
void ctc_add_augmentation_entries(GArray *entries, const char *prefix, CtcAugmentationArguments *options);

/* Validates the parsed values and copies them into the config of @options. Sets a usage @error if one is invalid. */
[[nodiscard]] bool ctc_augmentation_arguments_build_config(CtcAugmentationArguments *options, GError **error);

typedef struct {
    char **label_paths;
    char *cache_directory, *shard;
    gboolean trust_cache;
    int thread_count;
} CtcCohortArguments;

void ctc_cohort_arguments_clear(CtcCohortArguments *arguments);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CtcCohortArguments, ctc_cohort_arguments_clear)

void ctc_add_cohort_entries(GArray *entries, CtcCohortArguments *arguments);

/* Sets the cache directory of @arguments to @output with ".cache" appended, unless --cache was given. */
void ctc_set_default_cache_directory(CtcCohortArguments *arguments, const char *output);

/* Opens the cohort of the nullptr-terminated @paths, which may be empty if @config has phantoms. The cohort borrows
 * @paths and the strings of @arguments. */
[[nodiscard]] CtcCohort *ctc_open_cohort(const CtcCohortArguments *arguments, char **paths,
                                         const CtcAugmentationConfig *config, GError **error);

/* Prints the progress or warning @message to standard error. */
void ctc_print_progress_message(const char *message);
