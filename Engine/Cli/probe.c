#include "Engine/Analysis/probe.h"
#include "Engine/Cli/command.h"
#include "Engine/Model/probe_output.h"

bool ctc_run_probe_command(int argc, char **argv, GError **error)
{
    const GOptionEntry entries[] = {{}};
    if (!ctc_parse_options(
            &argc, &argv, "PATH...",
            "Tells from a few slices of each series whether it may be a colonography, as a line of JSON.", entries,
            error))
        return false;
    if (argc < 2)
        return ctc_set_usage_error(error, "specify at least one directory or file");
    g_autoptr(GPtrArray) series_results = ctc_probe_paths((const char *const *)argv + 1, error);
    if (series_results == nullptr)
        return false;
    g_autofree char *lines = ctc_probe_output_format_lines(series_results);
    fputs(lines, stdout);
    return true;
}
