#include <stdio.h>

#include "Engine/Analysis/measure.h"
#include "Engine/Analysis/table.h"
#include "Engine/Cli/command.h"

static bool parse_point(const char *text, CtcVec3 *point_mm)
{
    g_auto(GStrv) fields = g_strsplit(text != nullptr ? text : "", ",", -1);
    if (g_strv_length(fields) != 3)
        return false;
    float coordinates_mm[3];
    for (int axis = 0; axis < 3; axis++) {
        char *end = nullptr;
        coordinates_mm[axis] = g_ascii_strtod(g_strstrip(fields[axis]), &end);
        if (end == fields[axis] || *end != '\0' || !isfinite(coordinates_mm[axis]))
            return false;
    }
    *point_mm = ctc_make_vec3(coordinates_mm[0], coordinates_mm[1], coordinates_mm[2]);
    return true;
}

bool ctc_run_measure_command(int argc, char **argv, GError **error)
{
    g_autofree char *point_text = nullptr;
    g_autofree char *series_uid = nullptr;
    g_autofree char *model_path = nullptr;
    g_autofree char *output_directory = nullptr;
    gboolean print_json = false;
    int scan_number = 0;
    double known_diameter_mm = 0;
    const GOptionEntry entries[] = {
        {"point", 0, 0, G_OPTION_ARG_STRING, &point_text, "A point on or in the lesion, in patient millimetres (LPS)",
         "X,Y,Z"},
        {"diameter", 0, 0, G_OPTION_ARG_DOUBLE, &known_diameter_mm,
         "Find again a lesion of this diameter whose centre is the point", "MM"},
        {"series", 0, 0, G_OPTION_ARG_STRING, &series_uid, "The series, if there are several", "UID"},
        {"scan", 0, 0, G_OPTION_ARG_INT, &scan_number, "Which scan, from 1, if several remain", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &print_json, "Print the candidate as JSON", nullptr},
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_directory, "Write its rendered images here", "DIR"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &model_path, "Score it with this model instead of the built-in one",
         "FILE"},
        {},
    };
    if (!ctc_parse_options(&argc, &argv, "PATH...", "Measures the lesion at a point.", entries, error))
        return false;
    CtcMeasureOptions options = {.known_diameter_mm = known_diameter_mm,
                                 .series_uid = series_uid,
                                 .scan_number = scan_number,
                                 .model_path = model_path,
                                 .output_directory = output_directory};
    if (argc < 2)
        return ctc_set_usage_error(error, "specify the directory or the files of the series");
    if (!parse_point(point_text, &options.point_mm))
        return ctc_set_usage_error(error, "--point needs three numbers, as in --point 5.6,-73,-361.9");
    if (known_diameter_mm < 0 || !isfinite(known_diameter_mm))
        return ctc_set_usage_error(error, "--diameter needs a positive number");

    CtcCandidate candidate;
    if (!ctc_measure_candidate((const char *const *)argv + 1, &options, &candidate, error))
        return false;
    if (print_json) {
        g_autoptr(json_t) object = ctc_candidate_to_json(&candidate);
        ctc_print_json(object, stdout);
    } else {
        g_autofree char *table = ctc_format_candidate_table(&candidate);
        fputs(table, stdout);
    }
    return true;
}
