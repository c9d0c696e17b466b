#include "Engine/Model/series_result.h"

constexpr int SECONDS_DECIMALS = 3;

CtcSeriesResult *ctc_series_result_new(const char *series_uid, CtcStatus status, const char *reason)
{
    CtcSeriesResult *series = g_new(CtcSeriesResult, 1);
    *series = (CtcSeriesResult){
        .series_uid = g_strdup(series_uid),
        .status = status,
        .reason = g_strdup(reason),
        .position = CTC_POSITION_UNKNOWN,
        .warnings = ctc_warnings_new(),
        .candidates = g_array_new(false, false, sizeof(CtcCandidate)),
        .total_seconds = NAN,
    };
    for (int stage = 0; stage < CTC_STAGE_COUNT; stage++)
        series->stage_seconds[stage] = NAN;
    return series;
}

void ctc_series_result_free(CtcSeriesResult *series)
{
    if (series == nullptr)
        return;
    g_free(series->series_uid);
    g_free(series->reason);
    g_array_unref(series->warnings);
    g_array_unref(series->candidates);
    g_free(series->colon);
    ctc_series_geometry_free(series->geometry);
    g_free(series->pixel_checksum);
    g_free(series->archive_id);
    g_free(series->description);
    g_free(series);
}

static void set_optional_seconds(json_t *object, const char *key, double seconds)
{
    if (!isnan(seconds))
        json_object_set_new(object, key, ctc_json_encode_rounded(seconds, SECONDS_DECIMALS));
}

static json_t *encode_seconds(const CtcSeriesResult *series)
{
    json_t *seconds = json_object();
    for (CtcStage stage = CTC_STAGE_READING; stage < CTC_STAGE_COUNT; stage++)
        set_optional_seconds(seconds, ctc_stage_get_name(stage), series->stage_seconds[stage]);
    set_optional_seconds(seconds, "Total", series->total_seconds);
    return seconds;
}

static void set_optional_string(json_t *object, const char *key, const char *text)
{
    if (text != nullptr)
        json_object_set_new(object, key, ctc_json_encode_string(text));
}

json_t *ctc_series_result_encode_members(const CtcSeriesResult *series, CtcMemberOrder order)
{
    json_t *candidates = json_array();
    for (guint i = 0; i < series->candidates->len; i++)
        json_array_append_new(candidates, ctc_candidate_to_json(ctc_series_result_get_candidate(series, i)));

    json_t *json = json_object();
    json_object_set_new(json, "SeriesInstanceUID", ctc_json_encode_string(series->series_uid));
    json_object_set_new(json, "SeriesNumber",
                        series->has_series_number ? json_integer(series->series_number) : json_null());
    if (series->has_statistics && order == CTC_MEMBER_ORDER_ENGINE)
        json_object_set_new(json, "SliceCount", json_integer(series->slice_count));
    json_object_set_new(json, "Status", json_string(ctc_status_get_name(series->status)));
    json_object_set_new(json, "Reason", ctc_json_encode_string(series->reason));
    json_object_set_new(json, "Position", json_string(ctc_position_get_name(series->position)));
    json_object_set_new(json, "Warnings", ctc_warnings_to_json(series->warnings));
    json_object_set_new(json, "Colon",
                        series->colon != nullptr ? ctc_colon_summary_to_json(series->colon) : json_null());
    json_object_set_new(json, "Candidates", candidates);
    if (series->has_statistics && order == CTC_MEMBER_ORDER_PLUGIN)
        json_object_set_new(json, "SliceCount", json_integer(series->slice_count));
    if (series->has_statistics)
        json_object_set_new(json, "Seconds", encode_seconds(series));
    if (series->geometry != nullptr)
        json_object_set_new(json, "Geometry", ctc_series_geometry_to_json(series->geometry));
    set_optional_string(json, "PixelChecksum", series->pixel_checksum);
    set_optional_string(json, "ID", series->archive_id);
    set_optional_string(json, "SeriesDescription", series->description);
    return json;
}

json_t *ctc_series_result_to_json(const CtcSeriesResult *series)
{
    return ctc_series_result_encode_members(series, CTC_MEMBER_ORDER_ENGINE);
}

static double read_optional_seconds(const CtcJsonReader *seconds, const char *key)
{
    return ctc_json_reader_has_member(seconds, key) ? ctc_json_read_number(seconds, key) : NAN;
}

static void read_statistics(CtcSeriesResult *series, const CtcJsonReader *reader)
{
    series->has_statistics = true;
    series->slice_count = ctc_json_read_int(reader, "SliceCount");
    CtcJsonReader seconds = ctc_json_read_object(reader, "Seconds");
    for (CtcStage stage = CTC_STAGE_READING; stage < CTC_STAGE_COUNT; stage++)
        series->stage_seconds[stage] = read_optional_seconds(&seconds, ctc_stage_get_name(stage));
    series->total_seconds = read_optional_seconds(&seconds, "Total");
}

static char *read_optional_string(const CtcJsonReader *reader, const char *key, bool is_required)
{
    return is_required || ctc_json_reader_has_member(reader, key) ? g_strdup(ctc_json_read_string(reader, key))
                                                                  : nullptr;
}

/* Reads the members that an analyzed series must have. */
static void read_analysis_members(CtcSeriesResult *series, const CtcJsonReader *reader)
{
    bool is_analyzed = series->status == CTC_STATUS_ANALYZED;
    if (is_analyzed || !ctc_json_read_is_null(reader, "Colon")) {
        CtcColonSummary colon = ctc_colon_summary_read_json(reader, "Colon");
        series->colon = g_memdup2(&colon, sizeof colon);
    }
    if (is_analyzed || ctc_json_reader_has_member(reader, "SliceCount") ||
        ctc_json_reader_has_member(reader, "Seconds"))
        read_statistics(series, reader);
    if (is_analyzed || ctc_json_reader_has_member(reader, "Geometry"))
        series->geometry = ctc_series_geometry_read_json(reader, "Geometry");
    series->pixel_checksum = read_optional_string(reader, "PixelChecksum", is_analyzed);
}

static void read_candidates(CtcSeriesResult *series, const CtcJsonReader *reader)
{
    CtcJsonReader candidates = ctc_json_read_array(reader, "Candidates");
    for (size_t i = 0; i < ctc_json_reader_get_length(&candidates); i++) {
        CtcJsonReader element = ctc_json_read_element(&candidates, i);
        CtcCandidate candidate = ctc_candidate_read_json(&element);
        if (candidate.lesion_number <= 0)
            ctc_json_reader_reject_member(&element, "Lesion", "a positive integer");
        g_array_append_val(series->candidates, candidate);
    }
}

CtcSeriesResult *ctc_series_result_read_json(const CtcJsonReader *reader)
{
    const char *series_uid = ctc_json_read_string(reader, "SeriesInstanceUID");
    CtcStatus status = ctc_json_read_enum(reader, "Status", &CTC_STATUS_NAMES);
    CtcSeriesResult *series =
        ctc_series_result_new(series_uid, status, ctc_json_read_nullable_string(reader, "Reason"));
    series->has_series_number = !ctc_json_read_is_null(reader, "SeriesNumber");
    if (series->has_series_number)
        series->series_number = ctc_json_read_int64(reader, "SeriesNumber");
    series->position = ctc_json_read_enum(reader, "Position", &CTC_POSITION_NAMES);
    ctc_warnings_read_json(series->warnings, reader, "Warnings");
    read_candidates(series, reader);
    read_analysis_members(series, reader);
    series->archive_id = read_optional_string(reader, "ID", false);
    series->description = read_optional_string(reader, "SeriesDescription", false);
    return series;
}
