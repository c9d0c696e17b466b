#include "Engine/Analysis/report.h"
#include "Engine/Cli/command.h"
#include "Engine/Review/translation.h"

bool ctc_run_report_command(int argc, char **argv, GError **error)
{
    g_autofree char *output_directory = nullptr, *paper_size = nullptr, *letterhead = nullptr, *logo_path = nullptr,
                    *catalog_path = nullptr, *view_directory = nullptr;
    gboolean encapsulate = false, for_viewers = false;
    const GOptionEntry entries[] = {
        {"output", 0, 0, G_OPTION_ARG_FILENAME, &output_directory, "Write report.dcm and report.pdf here", "DIR"},
        {"encapsulate", 0, 0, G_OPTION_ARG_NONE, &encapsulate, "Also write the PDF as DICOM, report-pdf.dcm", nullptr},
        {"for-viewers", 0, 0, G_OPTION_ARG_NONE, &for_viewers, "Also write the lesions as measurements and key images",
         nullptr},
        {"views", 0, 0, G_OPTION_ARG_FILENAME, &view_directory, "Take endoluminal views from LESION-SIGHTING.png here",
         "DIR"},
        {"paper-size", 0, 0, G_OPTION_ARG_STRING, &paper_size, "A4 (default) or Letter", "NAME"},
        {"letterhead", 0, 0, G_OPTION_ARG_FILENAME, &letterhead, "Lines of text above the title", "TEXT"},
        {"logo", 0, 0, G_OPTION_ARG_FILENAME, &logo_path, "A PNG beside the letterhead", "FILE"},
        {"catalog", 0, 0, G_OPTION_ARG_FILENAME, &catalog_path, "A gettext catalog (.mo) for the PDF's labels", "FILE"},
        {},
    };
    if (!ctc_parse_options(&argc, &argv, "REPORT.json [PATH...]",
                           "Writes a signed report as a verified SR and a PDF. The images under PATH give its key "
                           "images.\nDocs/reports.md describes REPORT.json.",
                           entries, error))
        return false;
    if (argc < 2 || output_directory == nullptr)
        return ctc_set_usage_error(error, "specify the report's JSON file and --output");
    int paper_index =
        paper_size != nullptr ? ctc_name_table_find_value(&CTC_PAPER_SIZE_NAMES, paper_size) : CTC_PAPER_A4;
    if (paper_index < 0)
        return ctc_set_usage_error(error, "--paper-size must be A4 or Letter");
    /* The option is read as bytes, because the locale may not be one with UTF-8. */
    if (letterhead != nullptr && !g_utf8_validate(letterhead, -1, nullptr))
        return ctc_set_usage_error(error, "--letterhead must be in UTF-8");
    if (catalog_path != nullptr && !ctc_translations_load_catalog(catalog_path, error))
        return false;
    const CtcReportOptions options = {
        output_directory, encapsulate, for_viewers, view_directory, {paper_index, letterhead, logo_path}};
    return ctc_write_report_files(argv[1], (const char *const *)argv + 2, &options, error);
}
