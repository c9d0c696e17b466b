#include "Engine/Model/progress.h"

double ctc_progress_get_fraction(const CtcProgress *progress)
{
    return (progress->series_index + (double)progress->stage / CTC_STAGE_COUNT) / progress->series_count;
}

char *ctc_progress_format_line(const CtcProgress *progress)
{
    g_autoptr(json_t) json = json_pack(
        "{si si so ss}", "Series", progress->series_index, "SeriesCount", progress->series_count, "SeriesInstanceUID",
        ctc_json_encode_string(progress->series_uid), "Stage", ctc_stage_get_name(progress->stage));
    return json_dumps(json, CTC_JSON_FLAGS);
}

bool ctc_progress_parse_line(const char *line, CtcProgress *progress)
{
    g_autoptr(json_t) json = json_loads(line, 0, nullptr);
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "progress", &first_error);
    CtcProgress parsed = {
        .series_index = ctc_json_read_int(&reader, "Series"),
        .series_count = ctc_json_read_int(&reader, "SeriesCount"),
        .stage = ctc_json_read_enum(&reader, "Stage", &CTC_STAGE_NAMES),
    };
    ctc_json_read_string_into(&reader, "SeriesInstanceUID", parsed.series_uid, sizeof parsed.series_uid);
    if (parsed.series_index < 0 || parsed.series_index >= parsed.series_count)
        ctc_json_reader_reject_member(&reader, "Series", "an index below SeriesCount");
    if (!ctc_json_reader_finish(&reader, nullptr))
        return false;
    *progress = parsed;
    return true;
}
