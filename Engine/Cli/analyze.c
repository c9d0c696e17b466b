#include <stdio.h>
#include <unistd.h>

#include "Engine/Analysis/analyze.h"
#include "Engine/Analysis/table.h"
#include "Engine/Analysis/thread_count.h"
#include "Engine/Cli/command.h"
#include "Engine/Model/centerline_correction.h"

#define CLEAR_LINE "\r\033[K"
#define EXPORT_NAMES "measurements,key-images,seg,nifti,ply,csv"

typedef struct {
    gboolean json, progress_lines;
    bool progress_on_terminal, any_failed;
} OutputState;

static void print_progress(const CtcProgress *progress, void *user_data)
{
    const OutputState *output = user_data;
    if (output->progress_lines) {
        g_autofree char *line = ctc_progress_format_line(progress);
        fprintf(stderr, "%s\n", line);
    } else if (output->progress_on_terminal) {
        fprintf(stderr, CLEAR_LINE "Series %d of %d: %s", progress->series_index + 1, progress->series_count,
                ctc_stage_get_name(progress->stage));
    }
}

static void clear_progress(const OutputState *output)
{
    if (output->progress_on_terminal)
        fputs(CLEAR_LINE, stderr);
}

static void print_result(const CtcStudyResult *result, void *user_data)
{
    OutputState *output = user_data;
    output->any_failed |= ctc_study_result_count_series(result, CTC_STATUS_FAILED) > 0;
    clear_progress(output);
    if (output->json) {
        g_autoptr(json_t) json = ctc_study_result_to_json(result);
        ctc_print_json(json, stdout);
        return;
    }
    g_autofree char *table = ctc_format_result_table(result);
    puts(table);
    fflush(stdout);
}

/* EXPORT_NAMES is in the order of CtcExport's bits. */
static bool parse_exports(char **lists, unsigned *exports, GError **error)
{
    g_autofree char *list = g_strjoinv(",", lists);
    g_auto(GStrv) requested_names = g_strsplit(list, ",", -1);
    g_auto(GStrv) export_names = g_strsplit(EXPORT_NAMES, ",", -1);
    for (char **name = requested_names; *name != nullptr; name++) {
        unsigned flags = 0;
        g_strstrip(*name);
        for (int bit = 0; export_names[bit] != nullptr; bit++)
            if (g_ascii_strcasecmp(*name, export_names[bit]) == 0 || g_ascii_strcasecmp(*name, "all") == 0)
                flags |= 1U << bit;
        if (flags == 0) {
            g_set_error(error, CTC_ERROR, CTC_ERROR_USAGE, "cannot export '%s': expected all, or any of " EXPORT_NAMES,
                        *name);
            return false;
        }
        *exports |= flags;
    }
    return true;
}

/* Appends the corrections in the file at @path, unless that is nullptr, to @corrections. */
static bool read_corrections(const char *path, GArray *corrections, GError **error)
{
    if (path == nullptr)
        return true;
    json_error_t json_error;
    g_autoptr(json_t) json = json_load_file(path, 0, &json_error);
    if (json == nullptr) {
        g_set_error(error, CTC_ERROR, CTC_ERROR_FAILED, "Cannot read the corrections in %s: %s", path, json_error.text);
        return false;
    }
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "corrections", &first_error);
    ctc_centerline_corrections_read_json(corrections, &reader, nullptr);
    return ctc_json_reader_finish(&reader, error);
}

bool ctc_run_analyze_command(int argc, char **argv, GError **error)
{
    OutputState output = {};
    g_autofree char *output_directory = nullptr;
    g_autofree char *model_path = nullptr;
    g_autofree char *corrections_path = nullptr;
    g_auto(GStrv) export_lists = nullptr;
    gboolean force = false, write_volumes = false;
    int thread_count = 0;
    double threshold = -G_MAXDOUBLE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &output.json, "Print one line of JSON for each study", nullptr},
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_directory, "Write results, Colon CAD SRs and images here",
         "DIR"},
        {"export", 0, 0, G_OPTION_ARG_STRING_ARRAY, &export_lists, "Also write any of " EXPORT_NAMES, "LIST"},
        {"volumes", 0, 0, G_OPTION_ARG_NONE, &write_volumes, "Also write each scan as the web viewer reads it",
         nullptr},
        {"threads", 0, 0, G_OPTION_ARG_INT, &thread_count, "Use this many threads (default: all that are allowed)",
         "N"},
        {"force", 0, 0, G_OPTION_ARG_NONE, &force, "Also analyze scans with thick slices or little gas", nullptr},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, "Use this model instead of the built-in one", "FILE"},
        {"threshold", 0, 0, G_OPTION_ARG_DOUBLE, &threshold, "Mark from this score, 0 to 1 (default: the model's)",
         "X"},
        {"corrections", 0, 0, G_OPTION_ARG_FILENAME, &corrections_path, "Apply these corrections of the centreline",
         "FILE"},
        {"progress", 0, 0, G_OPTION_ARG_NONE, &output.progress_lines, "Print progress as JSON on standard error",
         nullptr},
        {},
    };
    if (!ctc_parse_options(&argc, &argv, "PATH...", "Finds and measures polyps in the studies under the paths.",
                           entries, error))
        return false;
    if (argc < 2)
        return ctc_set_usage_error(error, "specify at least one directory or file");
    if (!ctc_check_range("--threads", thread_count, 0, CTC_MAX_THREAD_COUNT, error))
        return false;
    if (export_lists != nullptr && output_directory == nullptr)
        return ctc_set_usage_error(error, "--export needs --output");
    if (write_volumes && output_directory == nullptr)
        return ctc_set_usage_error(error, "--volumes needs --output");
    unsigned exports = 0;
    if (export_lists != nullptr && !parse_exports(export_lists, &exports, error))
        return false;
    g_autoptr(GArray) corrections = ctc_centerline_corrections_new();
    if (!read_corrections(corrections_path, corrections, error))
        return false;

    ctc_set_thread_count(thread_count);
    output.progress_on_terminal = !output.progress_lines && isatty(STDERR_FILENO);
    const CtcAnalysisOptions options = {
        .model_path = model_path,
        .threshold = threshold == -G_MAXDOUBLE ? nullptr : &threshold,
        .force = force,
        .output_directory = output_directory,
        .exports = exports,
        .write_volumes = write_volumes,
        .corrections = corrections,
        .on_progress = print_progress,
        .on_result = print_result,
        .user_data = &output,
    };
    bool succeeded = ctc_analyze_paths((const char *const *)argv + 1, &options, error);
    clear_progress(&output);
    return succeeded && !output.any_failed;
}
