#include "Plugin/Store/analysis_state_json.h"

constexpr int FORMAT_VERSION = 1;

static const char *const CAUSE_NAME_LIST[] = {
    [CTC_CAUSE_REQUEST] = "Request",
    [CTC_CAUSE_ARRIVAL] = "Arrival",
    [CTC_CAUSE_BACKFILL] = "Backfill",
};
static const CtcNameTable CAUSE_NAMES = CTC_NAME_TABLE(CAUSE_NAME_LIST);

static void write_optional_string(json_t *object, const char *key, const char *value)
{
    if (value != nullptr)
        json_object_set_new(object, key, ctc_json_encode_string(value));
}

static void write_optional_count(json_t *object, const char *key, int64_t value)
{
    if (value != 0)
        json_object_set_new(object, key, json_integer(value));
}

static void write_optional_flag(json_t *object, const char *key, bool value)
{
    if (value)
        json_object_set_new(object, key, json_true());
}

static char *read_optional_string(const CtcJsonReader *reader, const char *key)
{
    return ctc_json_reader_has_member(reader, key) ? g_strdup(ctc_json_read_string(reader, key)) : nullptr;
}

static int read_optional_count(const CtcJsonReader *reader, const char *key)
{
    return ctc_json_reader_has_member(reader, key) ? ctc_json_read_int(reader, key) : 0;
}

static bool read_optional_flag(const CtcJsonReader *reader, const char *key)
{
    return ctc_json_reader_has_member(reader, key) && ctc_json_read_bool(reader, key);
}

json_t *ctc_study_progress_to_json(const CtcStudyProgress *progress)
{
    if (!progress->is_reported)
        return json_null();
    return json_pack("{s:f, s:s}", "Fraction", progress->fraction, "Stage", ctc_stage_get_name(progress->stage));
}

static json_t *lease_record_to_json(const CtcLeaseRecord *record)
{
    json_t *json = json_pack("{s:s, s:I, s:I}", "Node", record->node_name, "Since", (json_int_t)record->start_ms,
                             "Until", (json_int_t)record->expiry_ms);
    if (record->progress.is_reported)
        json_object_set_new(json, "Progress", ctc_study_progress_to_json(&record->progress));
    return json;
}

static CtcLeaseRecord read_lease_record(const CtcJsonReader *reader, const char *key)
{
    CtcJsonReader object = ctc_json_read_object(reader, key);
    CtcLeaseRecord record = {.node_name = g_strdup(ctc_json_read_string(&object, "Node"))};
    record.start_ms = ctc_json_read_int64(&object, "Since");
    record.expiry_ms = ctc_json_read_int64(&object, "Until");
    if (ctc_json_reader_has_member(&object, "Progress")) {
        CtcJsonReader progress = ctc_json_read_object(&object, "Progress");
        record.progress.is_reported = true;
        record.progress.fraction = ctc_json_read_number(&progress, "Fraction");
        record.progress.stage = ctc_json_read_enum(&progress, "Stage", &CTC_STAGE_NAMES);
    }
    return record;
}

json_t *ctc_analysis_state_to_json(const CtcAnalysisState *state)
{
    json_t *json = json_pack("{s:i, s:I}", "FormatVersion", FORMAT_VERSION, "Serial", (json_int_t)state->serial);
    if (state->is_pending)
        write_optional_string(json, "Pending", ctc_name_table_get_name(&CAUSE_NAMES, state->cause));
    write_optional_count(json, "Requests", state->request_count);
    if (state->lease.node_name != nullptr)
        json_object_set_new(json, "Lease", lease_record_to_json(&state->lease));
    write_optional_count(json, "Attempts", state->attempt_count);
    write_optional_string(json, "Error", state->error_message);
    if (state->retry_time != 0)
        json_object_set_new(json, "RetryAt", json_real(state->retry_time));
    write_optional_count(json, "RefusedBytes", state->refused_bytes);
    write_optional_count(json, "Recoveries", state->recovery_count);
    if (state->recovery_time != 0)
        json_object_set_new(json, "RecoverAt", json_real(state->recovery_time));
    write_optional_count(json, "Runs", state->run_count);
    write_optional_flag(json, "FalseStart", state->was_early_run_wasted);
    write_optional_string(json, "Fingerprint", state->fingerprint);
    write_optional_string(json, "Stamp", state->stamp);
    write_optional_string(json, "Setup", state->setup_hash);
    write_optional_string(json, "Corrections", state->corrections_hash);
    write_optional_string(json, "Digest", state->digest);
    write_optional_string(json, "ResultId", state->result_id);
    if (state->summary != nullptr)
        json_object_set_new(json, "Summary", ctc_result_summary_to_json(state->summary));
    write_optional_flag(json, "Backfilled", state->is_backfilled);
    write_optional_flag(json, "ReportDue", state->is_report_due);
    write_optional_flag(json, "ReportAsked", state->was_report_requested);
    write_optional_flag(json, "ImagesChanged", state->have_images_changed);
    write_optional_flag(json, "NoReport", state->is_report_suppressed);
    write_optional_string(json, "ReportedDigest", state->reported_digest);
    return json;
}

CtcAnalysisState *ctc_analysis_state_from_json(const json_t *json, GError **error)
{
    GError *first_error = nullptr;
    CtcJsonReader reader = ctc_json_reader_init(json, "state", &first_error);
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_new();
    state->serial = ctc_json_read_int64(&reader, "Serial");
    state->is_pending = ctc_json_reader_has_member(&reader, "Pending");
    if (state->is_pending)
        state->cause = ctc_json_read_enum(&reader, "Pending", &CAUSE_NAMES);
    state->request_count = read_optional_count(&reader, "Requests");
    if (ctc_json_reader_has_member(&reader, "Lease"))
        state->lease = read_lease_record(&reader, "Lease");
    state->attempt_count = read_optional_count(&reader, "Attempts");
    state->error_message = read_optional_string(&reader, "Error");
    if (ctc_json_reader_has_member(&reader, "RetryAt"))
        state->retry_time = ctc_json_read_number(&reader, "RetryAt");
    if (ctc_json_reader_has_member(&reader, "RefusedBytes"))
        state->refused_bytes = ctc_json_read_int64(&reader, "RefusedBytes");
    state->recovery_count = read_optional_count(&reader, "Recoveries");
    if (ctc_json_reader_has_member(&reader, "RecoverAt"))
        state->recovery_time = ctc_json_read_number(&reader, "RecoverAt");
    state->run_count = read_optional_count(&reader, "Runs");
    state->was_early_run_wasted = read_optional_flag(&reader, "FalseStart");
    state->fingerprint = read_optional_string(&reader, "Fingerprint");
    state->stamp = read_optional_string(&reader, "Stamp");
    state->setup_hash = read_optional_string(&reader, "Setup");
    state->corrections_hash = read_optional_string(&reader, "Corrections");
    state->digest = read_optional_string(&reader, "Digest");
    state->result_id = read_optional_string(&reader, "ResultId");
    if (ctc_json_reader_has_member(&reader, "Summary"))
        state->summary = ctc_result_summary_read_json(&reader, "Summary");
    state->is_backfilled = read_optional_flag(&reader, "Backfilled");
    state->is_report_due = read_optional_flag(&reader, "ReportDue");
    state->was_report_requested = read_optional_flag(&reader, "ReportAsked");
    state->have_images_changed = read_optional_flag(&reader, "ImagesChanged");
    state->is_report_suppressed = read_optional_flag(&reader, "NoReport");
    state->reported_digest = read_optional_string(&reader, "ReportedDigest");
    return ctc_json_reader_finish(&reader, error) ? g_steal_pointer(&state) : nullptr;
}
