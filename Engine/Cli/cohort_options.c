#include "Engine/Cli/cohort_options.h"

#include "Engine/Analysis/thread_count.h"
#include "Engine/Base/resource_limits.h"

constexpr int MAX_IMPLANT_COUNT = 500;
constexpr int MAX_ROUND_COUNT = 10000;
constexpr int MIN_DIAMETER_LOWER_LIMIT_MM = 4;
constexpr int MIN_DIAMETER_UPPER_LIMIT_MM = 25;

static CtcAugmentationArguments get_default_arguments(guint32 seed)
{
    CtcImplantOptions implants = ctc_implant_get_default_options(seed);
    return (CtcAugmentationArguments){.config.synthesis.implants = implants,
                                      .seed = seed,
                                      .min_diameter_mm = implants.min_diameter_mm,
                                      .large_fraction = implants.large_fraction,
                                      .fold_fraction = implants.fold_fraction,
                                      .fluid_fraction = implants.fluid_fraction};
}

CtcAugmentationArguments ctc_get_default_training_arguments(void)
{
    CtcAugmentationArguments options = get_default_arguments(1);
    /* Difficult lesions are oversampled, and every decoy is included. */
    static constexpr float KIND_WEIGHTS[CTC_IMPLANT_KIND_COUNT] = {
        [CTC_IMPLANT_SESSILE] = 42,      [CTC_IMPLANT_STALKED] = 8,          [CTC_IMPLANT_FLAT] = 13,
        [CTC_IMPLANT_DRAPED] = 23,       [CTC_IMPLANT_LONG_STALKED] = 4,     [CTC_IMPLANT_CARPET] = 4,
        [CTC_IMPLANT_POLYPOID_MASS] = 2, [CTC_IMPLANT_SEMIANNULAR_MASS] = 2, [CTC_IMPLANT_ANNULAR_MASS] = 2,
        [CTC_IMPLANT_SHAM] = 8,          [CTC_IMPLANT_STOOL] = 12,           [CTC_IMPLANT_LIPOMA] = 6,
        [CTC_IMPLANT_GASSY_STOOL] = 26,  [CTC_IMPLANT_TAGGED_STOOL] = 12,    [CTC_IMPLANT_ADJACENT_ORGAN] = 16,
        [CTC_IMPLANT_THICK_FOLD] = 15,   [CTC_IMPLANT_IMPRESSION] = 5};
    memcpy(options.config.synthesis.implants.kind_weights, KIND_WEIGHTS, sizeof KIND_WEIGHTS);
    options.config.synthesis.implants.decoy_count = 15;
    options.transformed = true;
    return options;
}

CtcAugmentationArguments ctc_get_default_test_arguments(void)
{
    return get_default_arguments(2);
}

void ctc_augmentation_arguments_clear(CtcAugmentationArguments *options)
{
    g_free(options->kinds);
}

GArray *ctc_option_entries_new(const GOptionEntry *initial_entries, guint count)
{
    return g_array_append_vals(g_array_new(true, true, sizeof(GOptionEntry)), initial_entries, count);
}

static void add_entry(GArray *entries, const char *prefix, const char *name, GOptionArg type, void *value,
                      const char *placeholder, const char *description)
{
    g_autofree char *full_name = g_strconcat(prefix, name, nullptr);
    g_autofree char *full_description =
        type == G_OPTION_ARG_INT ? g_strdup_printf("%s (default: %d)", description, *(int *)value)
        : type == G_OPTION_ARG_INT64
            ? g_strdup_printf("%s (default: %" G_GINT64_FORMAT ")", description, *(gint64 *)value)
        : type == G_OPTION_ARG_DOUBLE ? g_strdup_printf("%s (default: %.2g)", description, *(double *)value)
                                      : g_strdup(description);
    /* A flag inverts its default value. */
    bool reversed = type == G_OPTION_ARG_NONE && *(gboolean *)value;
    GOptionEntry entry = {
        g_intern_string(full_name),        0,          reversed ? G_OPTION_FLAG_REVERSE : 0, type, value,
        g_intern_string(full_description), placeholder};
    g_array_append_val(entries, entry);
}

void ctc_add_synthesis_entries(GArray *entries, const char *prefix, CtcAugmentationArguments *options)
{
    CtcImplantOptions *implants = &options->config.synthesis.implants;
    add_entry(entries, prefix, "seed", G_OPTION_ARG_INT64, &options->seed, "N",
              "The same seed gives the same implants");
    add_entry(entries, prefix, "lesions", G_OPTION_ARG_INT, &implants->lesion_count, "N",
              "Lesions to implant in a series");
    add_entry(entries, prefix, "decoys", G_OPTION_ARG_INT, &implants->decoy_count, "N",
              "Shams, stool, lipomas and other non-lesions to implant");
    add_entry(entries, prefix, "kinds", G_OPTION_ARG_STRING, &options->kinds, "LIST",
              "Kinds and their weights, as in sessile:3,flat (default: as in screening; for training, all kinds)");
    add_entry(entries, prefix, "min-diameter", G_OPTION_ARG_DOUBLE, &options->min_diameter_mm, "MM",
              "The smallest polyp");
    add_entry(entries, prefix, "large-share", G_OPTION_ARG_DOUBLE, &options->large_fraction, "X",
              "Polyps of 10 mm and more");
    add_entry(entries, prefix, "fold-share", G_OPTION_ARG_DOUBLE, &options->fold_fraction, "X", "Polyps on folds");
    add_entry(entries, prefix, "fluid-share", G_OPTION_ARG_DOUBLE, &options->fluid_fraction, "X",
              "Polyps in tagged fluid");
    add_entry(entries, prefix, options->transformed ? "no-vary" : "vary", G_OPTION_ARG_NONE, &options->transformed,
              nullptr,
              options->transformed ? "Keep the scan's proportions, noise, kernel, tagging and voxels"
                                   : "Also vary the scan's proportions, noise, kernel, tagging and voxels");
}

void ctc_add_augmentation_entries(GArray *entries, const char *prefix, CtcAugmentationArguments *options)
{
    add_entry(entries, prefix, "rounds", G_OPTION_ARG_INT, &options->config.round_count, "N",
              "Copies of each series with implants");
    add_entry(entries, prefix, "phantoms", G_OPTION_ARG_INT, &options->config.phantom_count, "N",
              "Phantoms with implants to add");
    ctc_add_synthesis_entries(entries, prefix, options);
}

static bool parse_kind(const char *text, float *weights, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(text, ":", 2);
    char *end = "";
    double weight = parts[0] != nullptr && parts[1] != nullptr ? g_ascii_strtod(parts[1], &end) : 1;
    g_autoptr(GString) error_message = g_string_new("--kinds takes KIND or KIND:WEIGHT, of");
    for (CtcImplantKind kind = 0; kind < CTC_IMPLANT_KIND_COUNT; kind++) {
        g_string_append_printf(error_message, " %s", ctc_implant_kind_get_name(kind));
        if (parts[0] != nullptr && g_ascii_strcasecmp(parts[0], ctc_implant_kind_get_name(kind)) == 0 && *end == '\0' &&
            weight > 0 && weight <= G_MAXINT) {
            weights[kind] = (float)weight;
            return true;
        }
    }
    return ctc_set_usage_error(error, error_message->str);
}

/* If @list contains only lesion kinds, the decoy @weights are unchanged, and vice versa. */
static bool parse_kinds(const char *list, float *weights, GError **error)
{
    float parsed_weights[CTC_IMPLANT_KIND_COUNT] = {};
    g_auto(GStrv) tokens = g_strsplit(list, ",", -1);
    for (char **token = tokens; *token != nullptr; token++)
        if (!parse_kind(*token, parsed_weights, error))
            return false;
    bool is_class_listed[2] = {};
    for (CtcImplantKind kind = 0; kind < CTC_IMPLANT_KIND_COUNT; kind++)
        is_class_listed[ctc_implant_kind_is_lesion(kind)] |= parsed_weights[kind] > 0;
    for (CtcImplantKind kind = 0; kind < CTC_IMPLANT_KIND_COUNT; kind++)
        if (is_class_listed[ctc_implant_kind_is_lesion(kind)])
            weights[kind] = parsed_weights[kind];
    return true;
}

bool ctc_augmentation_arguments_build_config(CtcAugmentationArguments *options, GError **error)
{
    CtcImplantOptions *implants = &options->config.synthesis.implants;
    if (!ctc_check_range("--seed", (double)options->seed, 0, G_MAXUINT32, error) ||
        !ctc_check_range("--lesions", implants->lesion_count, 0, MAX_IMPLANT_COUNT, error) ||
        !ctc_check_range("--decoys", implants->decoy_count, 0, MAX_IMPLANT_COUNT, error) ||
        !ctc_check_range("--rounds", options->config.round_count, 0, MAX_ROUND_COUNT, error) ||
        !ctc_check_range("--phantoms", options->config.phantom_count, 0, MAX_ROUND_COUNT, error) ||
        !ctc_check_range("--min-diameter", options->min_diameter_mm, MIN_DIAMETER_LOWER_LIMIT_MM,
                         MIN_DIAMETER_UPPER_LIMIT_MM, error) ||
        !ctc_check_range("--large-share", options->large_fraction, 0, 1, error) ||
        !ctc_check_range("--fold-share", options->fold_fraction, 0, 1, error) ||
        !ctc_check_range("--fluid-share", options->fluid_fraction, 0, 1, error))
        return false;
    options->config.synthesis.transformed = options->transformed;
    implants->seed = (guint32)options->seed;
    implants->min_diameter_mm = options->min_diameter_mm;
    implants->large_fraction = options->large_fraction;
    implants->fold_fraction = options->fold_fraction;
    implants->fluid_fraction = options->fluid_fraction;
    return options->kinds == nullptr || parse_kinds(options->kinds, implants->kind_weights, error);
}

void ctc_cohort_arguments_clear(CtcCohortArguments *arguments)
{
    g_strfreev(arguments->label_paths);
    g_free(arguments->shard);
    g_free(arguments->cache_directory);
}

void ctc_add_cohort_entries(GArray *entries, CtcCohortArguments *arguments)
{
    add_entry(entries, "", "labels", G_OPTION_ARG_FILENAME_ARRAY, &arguments->label_paths, "FILE",
              "A label CSV, one of TCIA's tables or a DICOM Segmentation; may be repeated");
    add_entry(entries, "", "shard", G_OPTION_ARG_STRING, &arguments->shard, "K/N",
              "Only cache the features of part K of N of the cases, for a later run without this option");
    add_entry(entries, "", "cache", G_OPTION_ARG_FILENAME, &arguments->cache_directory, "DIR",
              "Cache features in this directory, so that a run can resume (default: the output's name with .cache)");
    add_entry(entries, "", "trust-cache", G_OPTION_ARG_NONE, &arguments->trust_cache, nullptr,
              "Also use features that another build of this program cached");
    add_entry(entries, "", "threads", G_OPTION_ARG_INT, &arguments->thread_count, "N",
              "Threads to use; 0 for all that are allowed");
}

void ctc_set_default_cache_directory(CtcCohortArguments *arguments, const char *output)
{
    g_autofree char *path = g_canonicalize_filename(output, nullptr);
    if (arguments->cache_directory == nullptr)
        arguments->cache_directory = g_strconcat(path, ".cache", nullptr);
}

void ctc_print_progress_message(const char *message)
{
    fprintf(stderr, "%s\n", message);
}

static bool parse_shard(const CtcCohortArguments *arguments, CtcShard *shard, GError **error)
{
    if (arguments->shard == nullptr)
        return true;
    g_auto(GStrv) parts = g_strsplit(arguments->shard, "/", 2);
    guint64 number = 0, count = 0;
    if (g_strv_length(parts) != 2 || !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXINT, &count, nullptr) ||
        !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &number, nullptr))
        return ctc_set_usage_error(error, "--shard takes K/N, with K from 1 to N");
    *shard = (CtcShard){(int)number - 1, (int)count};
    return arguments->cache_directory != nullptr || ctc_set_usage_error(error, "--shard needs --cache or --output");
}

CtcCohort *ctc_open_cohort(const CtcCohortArguments *arguments, char **paths, const CtcAugmentationConfig *config,
                           GError **error)
{
    bool has_paths = paths[0] != nullptr;
    if (has_paths ? arguments->label_paths == nullptr
                  : config->phantom_count == 0 || arguments->label_paths != nullptr) {
        ctc_set_usage_error(error, "give directories of studies with their --labels, or --phantoms");
        return nullptr;
    }
    CtcShard shard = {};
    if (!parse_shard(arguments, &shard, error) ||
        !ctc_check_range("--threads", arguments->thread_count, 0, CTC_MAX_THREAD_COUNT, error))
        return nullptr;
    ctc_set_thread_count(arguments->thread_count);
    return ctc_cohort_open(&(CtcCohortOptions){has_paths ? (const char *const *)paths : nullptr,
                                               (const char *const *)arguments->label_paths, arguments->cache_directory,
                                               arguments->trust_cache, ctc_print_progress_message, shard},
                           error);
}
