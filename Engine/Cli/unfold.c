#include "Engine/Analysis/thread_count.h"
#include "Engine/Analysis/unfolded_export.h"
#include "Engine/Cli/command.h"

bool ctc_run_unfold_command(int argc, char **argv, GError **error)
{
    g_autofree char *output_directory = nullptr;
    gboolean omits_images = false;
    int thread_count = 0;
    const GOptionEntry entries[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_directory, "Write here, instead of into the series' directory",
         "DIR"},
        {"no-images", 0, 0, G_OPTION_ARG_NONE, &omits_images, "Write unfolded.bin without the PNG images", nullptr},
        {"threads", 0, 0, G_OPTION_ARG_INT, &thread_count, "Threads to use (default: all CPUs)", "N"},
        {},
    };
    if (!ctc_parse_options(&argc, &argv, "SERIES",
                           "Lays flat the wall in SERIES, a directory with the wall.bin and colon.json that 'analyze "
                           "--output' wrote.",
                           entries, error) ||
        !ctc_check_range("--threads", thread_count, 0, CTC_MAX_THREAD_COUNT, error))
        return false;
    if (argc != 2)
        return ctc_set_usage_error(error, "specify one directory with the wall.bin and colon.json of a series");
    ctc_set_thread_count(thread_count);
    return ctc_export_unfolded_wall(argv[1], output_directory != nullptr ? output_directory : argv[1], !omits_images,
                                    error);
}
