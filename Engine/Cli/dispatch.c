#include "Engine/Cli/dispatch.h"

#include <stdio.h>
#include <string.h>

#include "Engine/Analysis/thread_count.h"
#include "Engine/Cli/command.h"

static const struct {
    const char *name;
    CtcCommand *run;
    const char *purpose;
    const char *example_arguments;
} COMMANDS[] = {
    {"analyze", ctc_run_analyze_command, "Find and measure polyps", "scans --output results"},
    {"measure", ctc_run_measure_command, "Measure the lesion at a point", "scans/supine --point 5.6,-73,-361.9"},
    {"report", ctc_run_report_command, "Write a signed report as a verified SR and a PDF",
     "report.json scans --output signed"},
    {"probe", ctc_run_probe_command, "Tell from a few slices whether a series may be a colonography", "scans"},
    {"phantom", ctc_run_phantom_command, "Write a synthetic study with known polyps",
     "scans --polyp sigmoid:sessile:8 --polyp cecum:flat:12"},
    {"implant", ctc_run_implant_command, "Put synthetic lesions into a copy of a real series",
     "scans/supine --output copy --lesions 40"},
    {"train", ctc_run_train_command, "Fit a model to labeled studies",
     "archive --labels labels.csv --rounds 1 --output site.model"},
    {"evaluate", ctc_run_evaluate_command, "Measure a model's sensitivity, false marks and sizes",
     "--phantoms 2 --output figures"},
    {"volume", ctc_run_volume_command, "Write a series in the form that the web viewer reads",
     "scans/supine supine.bin"},
    {"unfold", ctc_run_unfold_command, "Lay the wall of an analyzed series flat", "results/1.2.3/0"},
    {},
};

static void print_usage(FILE *stream)
{
    fputs("Usage: ctc-cad COMMAND [OPTION...]\n\nFinds and measures polyps in CT colonography.\n\nCommands:\n", stream);
    for (size_t i = 0; COMMANDS[i].name != nullptr; i++)
        fprintf(stream, "  %-10s%s\n", COMMANDS[i].name, COMMANDS[i].purpose);
    fputs("\nExamples:\n"
          "  ctc-cad phantom study --small\n"
          "  ctc-cad analyze study\n"
          "  ctc-cad analyze study --json --output results\n"
          "\n'ctc-cad COMMAND --help' gives a command's options and an example; 'ctc-cad --version' the version.\n",
          stream);
}

char *ctc_format_command_example(const char *name)
{
    for (size_t i = 0; COMMANDS[i].name != nullptr; i++)
        if (strcmp(name, COMMANDS[i].name) == 0)
            return g_strdup_printf("Example:\n  ctc-cad %s %s", name, COMMANDS[i].example_arguments);
    return nullptr;
}

/* Without this check, output lost to a full disk would look like a study without findings. */
static bool flush_output(GError **error)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    g_set_error_literal(error, CTC_ERROR, CTC_ERROR_FAILED, "cannot write to standard output");
    return false;
}

static CtcExitCode get_exit_code(const GError *error)
{
    if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOMEM))
        return CTC_EXIT_OUT_OF_MEMORY;
    return g_error_matches(error, CTC_ERROR, CTC_ERROR_USAGE) ? CTC_EXIT_USAGE : CTC_EXIT_FAILURE;
}

static CtcExitCode run_command(CtcCommand *command, int argc, char **argv)
{
    g_autofree char *name = g_strconcat("ctc-cad ", argv[0], nullptr);
    g_set_prgname(name);
    ctc_set_thread_count(0);
    g_autoptr(GError) error = nullptr;
    if (command(argc, argv, &error) && flush_output(&error))
        return CTC_EXIT_SUCCESS;
    if (error != nullptr)
        fprintf(stderr, "%s: %s\n", name, error->message);
    return get_exit_code(error);
}

CtcExitCode ctc_dispatch_command(int argc, char **argv)
{
    const char *first_argument = argc > 1 ? argv[1] : "";
    for (size_t i = 0; COMMANDS[i].name != nullptr; i++)
        if (strcmp(first_argument, COMMANDS[i].name) == 0)
            return run_command(COMMANDS[i].run, argc - 1, argv + 1);
    if (strcmp(first_argument, "--version") == 0) {
        puts("ctc-cad " CTC_VERSION);
        return CTC_EXIT_SUCCESS;
    }
    bool help_requested = strcmp(first_argument, "--help") == 0 || strcmp(first_argument, "-h") == 0;
    if (!help_requested && argc > 1)
        fprintf(stderr, "ctc-cad: there is no command '%s'\n\n", first_argument);
    print_usage(help_requested ? stdout : stderr);
    return help_requested ? CTC_EXIT_SUCCESS : CTC_EXIT_USAGE;
}
