#include "Engine/Analysis/volume_export.h"
#include "Engine/Cli/command.h"

bool ctc_run_volume_command(int argc, char **argv, GError **error)
{
    g_autofree char *series_uid = nullptr;
    int scan_number = 0, slice_count = 0;
    double first_z_mm = NAN;
    const GOptionEntry entries[] = {
        {"series", 0, 0, G_OPTION_ARG_STRING, &series_uid, "Take only this series", "UID"},
        {"scan", 0, 0, G_OPTION_ARG_INT, &scan_number, "Which of several scans, from 1", "N"},
        {"first", 0, 0, G_OPTION_ARG_DOUBLE, &first_z_mm, "Write the slices nearest to this z first", "MM"},
        {"count", 0, 0, G_OPTION_ARG_INT, &slice_count, "Write only this many slices (default: all)", "N"},
        {},
    };
    if (!ctc_parse_options(&argc, &argv, "PATH FILE",
                           "Writes the series under PATH, along the patient's axes, as the web viewer reads it.",
                           entries, error))
        return false;
    if (argc != 3)
        return ctc_set_usage_error(error, "specify the directory of the series and the output file");
    if (!ctc_check_range("--count", slice_count, 0, G_MAXINT, error))
        return false;
    return ctc_export_volume((const char *[]){argv[1], nullptr}, series_uid, scan_number,
                             (CtcSliceSelection){(float)first_z_mm, slice_count}, argv[2], error);
}
