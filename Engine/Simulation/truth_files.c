#include "Engine/Simulation/truth_files.h"

#include "Engine/Labels/labels.h"

bool ctc_write_truth_files(const json_t *json, const GArray *labels, const char *directory, GError **error)
{
    g_autofree char *csv = ctc_labels_format_csv(labels);
    g_autofree char *json_path = g_build_filename(directory, "truth.json", nullptr);
    g_autofree char *csv_path = g_build_filename(directory, "labels.csv", nullptr);
    return ctc_json_write_file(json, json_path, error) && g_file_set_contents(csv_path, csv, -1, error);
}
