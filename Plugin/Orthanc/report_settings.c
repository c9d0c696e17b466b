#include "Plugin/Orthanc/report_settings.h"

#include "Engine/Review/json_members.h"
#include "Engine/Review/json_values.h"
#include "Engine/Review/translation.h"
#include "Plugin/Orthanc/setting_reader.h"

static CtcReportSettings settings;

const CtcReportSettings *ctc_get_report_settings(void)
{
    return &settings;
}

static GStrv read_strings(const CtcJsonReader *reader, const char *key)
{
    if (!ctc_json_reader_has_value(reader, key))
        return nullptr;
    CtcJsonReader array = ctc_json_read_array(reader, key);
    GStrv strings = g_new0(char *, ctc_json_reader_get_length(&array) + 1);
    for (size_t i = 0; i < ctc_json_reader_get_length(&array); i++) {
        CtcJsonReader element = ctc_json_read_element(&array, i);
        strings[i] = g_strdup(ctc_json_read_string(&element, nullptr));
    }
    return strings;
}

/* Returns the absolute path in the optional member @key, because the engine has another working directory. */
static char *read_path(const CtcJsonReader *reader, const char *key, bool (*open_file)(const char *, GError **))
{
    const char *path = ctc_json_read_optional_string(reader, key, nullptr);
    if (path == nullptr || *reader->first_error != nullptr || !open_file(path, reader->first_error))
        return nullptr;
    return g_canonicalize_filename(path, nullptr);
}

static void read_phrases(const CtcJsonReader *reader)
{
    CtcJsonReader phrases = ctc_json_read_object(reader, "Phrases");
    ctc_json_check_member_names(&phrases, CTC_REPORT_TEXT_NAMES.names, CTC_REPORT_TEXT_NAMES.count);
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        settings.phrases[i] = read_strings(&phrases, ctc_name_table_get_name(&CTC_REPORT_FIELD_NAMES, i));
}

static void read_recommendations(const CtcJsonReader *reader)
{
    CtcJsonReader recommendations = ctc_json_read_object(reader, "Recommendations");
    ctc_json_check_member_names(&recommendations, CTC_CATEGORY_NAMES.names, CTC_CATEGORY_NAMES.count);
    for (int category = 0; category < CTC_CATEGORY_NAMES.count; category++)
        if (ctc_json_reader_has_value(&recommendations, ctc_category_get_name(category)))
            ctc_category_set_recommendation(
                category, ctc_json_read_nonempty_string(&recommendations, ctc_category_get_name(category)));
}

void ctc_report_settings_parse(const json_t *json)
{
    static const char *const NAMES[] = {"Letterhead", "Logo", "PaperSize", "Catalog", "Phrases", "Recommendations"};
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "Report", &first_error);
    ctc_json_check_member_names(&reader, NAMES, G_N_ELEMENTS(NAMES));
    g_auto(GStrv) letterhead_lines = read_strings(&reader, "Letterhead");
    settings.layout.letterhead = letterhead_lines != nullptr ? g_strjoinv("\n", letterhead_lines) : nullptr;
    settings.layout.logo_path = read_path(&reader, "Logo", ctc_check_logo_file);
    if (ctc_json_reader_has_value(&reader, "PaperSize"))
        settings.layout.paper_size = ctc_json_read_enum(&reader, "PaperSize", &CTC_PAPER_SIZE_NAMES);
    settings.catalog_path = read_path(&reader, "Catalog", ctc_translations_load_catalog);
    if (ctc_json_reader_has_value(&reader, "Phrases"))
        read_phrases(&reader);
    if (ctc_json_reader_has_value(&reader, "Recommendations"))
        read_recommendations(&reader);
    if (!ctc_setting_finish_reading(&reader, "Ctc.Report"))
        ctc_report_settings_free();
}

void ctc_report_settings_free(void)
{
    g_free(settings.layout.letterhead);
    g_free(settings.layout.logo_path);
    g_free(settings.catalog_path);
    for (int i = 0; i < CTC_REPORT_TEXT_COUNT; i++)
        g_strfreev(settings.phrases[i]);
    settings = (CtcReportSettings){};
    ctc_translations_clear();
}
