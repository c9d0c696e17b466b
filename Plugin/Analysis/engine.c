#include "Plugin/Analysis/engine.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "Engine/Model/centerline_correction.h"
#include "Engine/Model/exit_code.h"
#include "Engine/Model/progress.h"
#include "Plugin/Analysis/arrivals.h"
#include "Plugin/Analysis/queue.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/json.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Process/failure_text.h"
#include "Plugin/Store/bundle.h"
#include "Plugin/Store/snapshot.h"
#include "Plugin/Store/volume_cache.h"

#define OUTPUT_DIRECTORY "output"
#define CORRECTIONS_FILE "corrections.json"

/* With less than this available after a failure of the engine, the scratch disk counts as its cause. */
constexpr int64_t MIN_SCRATCH_BYTES = 1 << 20;

typedef struct {
    const CtcStudyInputs *inputs;
    const GArray *corrections; /* nullptr if there are none */
    CtcLease *lease;
    CtcStudyProgress progress;
} EngineRun;

static CtcSlotPool analysis_pool;

void ctc_engine_init(void)
{
    analysis_pool.capacity = ctc_get_settings()->worker_count;
}

void ctc_engine_reservation_clear(CtcEngineReservation *reservation)
{
    ctc_slot_clear(&reservation->slot);
    ctc_staged_study_clear(&reservation->staged);
}

static bool monitor_wait(const char *, void *study_id, GError **error)
{
    return !ctc_queue_is_preempted(study_id) ||
           ctc_set_http_error(error, CTC_HTTP_CONFLICT, "A study of higher priority is waiting");
}

/* Staging in advance must not take the space that the running analyses need. */
static bool monitor_early_staging(const char *line, void *study_id, GError **error)
{
    return monitor_wait(line, study_id, error) &&
           (ctc_scratch_get_available_bytes() >= CTC_SCRATCH_BYTES_PER_RUN * analysis_pool.capacity ||
            ctc_set_scratch_write_error(error, g_strerror(ENOSPC)));
}

bool ctc_engine_reserve(const CtcStudyInputs *inputs, CtcEngineReservation *reservation, GError **error)
{
    if (ctc_slot_request(&reservation->slot, &analysis_pool))
        return true;
    /* During an upload, each arrival would discard the staged study. After a failure, the analysis stages the study
     * again, and reports any error as a failed attempt. */
    if (ctc_get_unix_time() - ctc_arrivals_get_latest_time() > ctc_get_settings()->debounce_s)
        (void)ctc_stage_study(inputs, monitor_early_staging, inputs->study_id, &reservation->staged, nullptr);
    return ctc_slot_acquire(&reservation->slot, &analysis_pool, monitor_wait, inputs->study_id, error) &&
           monitor_wait(nullptr, inputs->study_id, error);
}

void ctc_engine_output_clear(CtcEngineOutput *output)
{
    g_clear_pointer(&output->result, ctc_study_result_free);
    g_clear_pointer(&output->bundle, g_bytes_unref);
}

/* Records the progress in line and renews the lease. Cancels the run if the images have changed, because its result
 * would be discarded. */
static bool monitor_run(const char *line, void *data, GError **error)
{
    EngineRun *run = data;
    CtcProgress progress;
    if (line != nullptr && ctc_progress_parse_line(line, &progress)) {
        run->progress.stage = progress.stage;
        run->progress.fraction = (int)(ctc_progress_get_fraction(&progress) * 100) / 100.0;
    }
    if (ctc_queue_take_arrival_flag(run->inputs->study_id) && !ctc_study_inputs_check_current(run->inputs, error))
        return false;
    return ctc_lease_renew_if_due(run->lease, run->progress, error);
}

static bool write_corrections(const EngineRun *run, const CtcScratch *scratch, GError **error)
{
    if (run->corrections == nullptr)
        return true;
    json_auto_t *json = ctc_centerline_corrections_to_json(run->corrections);
    g_autoptr(GBytes) text = ctc_json_to_bytes(json);
    return ctc_scratch_write_file(scratch, CORRECTIONS_FILE, text, error);
}

/* A backfill would evict the volumes that readers need. A retry omits them, because they may have filled the disk. */
static bool should_cache_volumes(const CtcAnalysisState *state)
{
    return ctc_analysis_state_get_cause(state) != CTC_CAUSE_BACKFILL && state->attempt_count == 0 &&
           ctc_volume_cache_is_usable();
}

static GStrv build_analyze_arguments(const EngineRun *run)
{
    const CtcSettings *settings = ctc_get_settings();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "analyze", CTC_SCRATCH_INPUT, "--output", OUTPUT_DIRECTORY, "--progress", nullptr);
    if (settings->model_path != nullptr)
        g_strv_builder_add_many(builder, "--model", settings->model_path, nullptr);
    if (run->corrections != nullptr)
        g_strv_builder_add_many(builder, "--corrections", CORRECTIONS_FILE, nullptr);
    if (settings->store_unreviewed_marks)
        g_strv_builder_add(builder, "--export=measurements,key-images");
    if (should_cache_volumes(run->lease->state))
        g_strv_builder_add(builder, "--volumes");
    char threshold[G_ASCII_DTOSTR_BUF_SIZE];
    if (settings->threshold >= 0)
        g_strv_builder_add_many(builder, "--threshold",
                                g_ascii_dtostr(threshold, sizeof threshold, settings->threshold), nullptr);
    return g_strv_builder_end(builder);
}

/* The engine writes STEM.json, STEM.dcm and the directory STEM, where STEM is the StudyInstanceUID. Returns the path of
 * STEM, or nullptr if there is no JSON file. */
static char *find_output_stem(const CtcScratch *scratch)
{
    g_autofree char *path = g_build_filename(scratch->path, OUTPUT_DIRECTORY, nullptr);
    g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
    for (const char *name; directory != nullptr && (name = g_dir_read_name(directory)) != nullptr;)
        if (g_str_has_suffix(name, ".json"))
            return g_strdup_printf("%s/%.*s", path, (int)(strlen(name) - strlen(".json")), name);
    return nullptr;
}

static void describe_failures(CtcStudyResult *result)
{
    for (guint i = 0; i < result->series->len; i++) {
        CtcSeriesResult *series = result->series->pdata[i];
        g_autofree char *engine_reason = series->reason;
        series->reason = ctc_describe_engine_failure(engine_reason);
    }
}

/* Moves each volume file under stem to the cache, and thereby keeps it out of the bundle. */
static void cache_volumes(const CtcStudyInputs *inputs, const CtcStudyResult *result, const char *stem)
{
    for (guint i = 0; i < result->series->len; i++) {
        g_autofree char *path = g_strdup_printf("%s/%u/volume.bin", stem, i);
        g_autoptr(GBytes) file = ctc_scratch_take_file(path, nullptr);
        const CtcOrthancSeries *series =
            ctc_study_inputs_find_series(inputs, ctc_study_result_get_series(result, i)->series_uid);
        guint ct_index = 0;
        if (file == nullptr || !g_ptr_array_find(inputs->ct_series, series, &ct_index))
            continue;
        g_autofree char *key = ctc_volume_cache_format_key(series->id, inputs->instances->pdata[ct_index],
                                                           ctc_get_scan_number(result, (int)i));
        ctc_volume_cache_insert(key, file);
    }
}

static bool read_output(const CtcStudyInputs *inputs, const char *stem, CtcEngineOutput *output, GError **error)
{
    g_autofree char *result_path = g_strconcat(stem, ".json", nullptr);
    json_auto_t *json = json_load_file(result_path, 0, nullptr);
    g_autoptr(GError) cause = nullptr;
    output->result = json != nullptr ? ctc_study_result_from_json(json, &cause) : nullptr;
    if (output->result == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine's result is unreadable%s%s",
                                  cause != nullptr ? ": " : "", cause != nullptr ? cause->message : "");
    describe_failures(output->result);
    cache_volumes(inputs, output->result, stem);
    g_autofree char *report_path = g_strconcat(stem, ".dcm", nullptr);
    if (!g_file_test(report_path, G_FILE_TEST_EXISTS))
        return true;
    g_autofree char *bundled_report_path = g_build_filename(stem, CTC_BUNDLE_REPORT, nullptr);
    if (g_mkdir_with_parents(stem, S_IRWXU) != 0 || rename(report_path, bundled_report_path) != 0)
        return ctc_set_scratch_write_error(error, g_strerror(errno));
    output->bundle = ctc_bundle_pack_directory(stem, error);
    return output->bundle != nullptr;
}

static bool run_analysis(EngineRun *run, CtcEngineReservation *reservation, CtcEngineOutput *output, GError **error)
{
    g_autoptr(CtcScratch) scratch = g_steal_pointer(&reservation->staged.scratch);
    if (!write_corrections(run, scratch, error))
        return false;
    g_auto(GStrv) arguments = build_analyze_arguments(run);
    int exit_status = 0;
    CtcChild child = {
        .scratch = scratch,
        .arguments = (const char *const *)arguments,
        .is_background = true,
        .monitor = monitor_run,
        .monitor_data = run,
        .exit_status = &exit_status,
    };
    /* A low priority is not enough: with every CPU busy, each of a sender's round trips is delayed. */
    if (ctc_arrivals_is_fast_upload(ctc_get_unix_time()))
        child.thread_count = ctc_get_settings()->upload_thread_count;
    g_autoptr(GError) cause = nullptr;
    g_bytes_unref(ctc_child_run(&child, &cause));
    ctc_slot_clear(&reservation->slot);
    /* Not every library that writes a file reports why it failed. */
    if (exit_status == CTC_EXIT_FAILURE && !ctc_scratch_check_space(MIN_SCRATCH_BYTES, error))
        return false;
    /* The engine also exits with CTC_EXIT_FAILURE if a series has failed, but it has then written a result. */
    g_autofree char *stem = find_output_stem(scratch);
    if (stem != nullptr && (cause == nullptr || exit_status == CTC_EXIT_FAILURE))
        return read_output(run->inputs, stem, output, error);
    if (cause == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_INTERNAL, "The engine wrote no result");
    return ctc_forward_error(error, &cause);
}

bool ctc_engine_analyze_study(const CtcStudyInputs *inputs, const GArray *corrections, CtcLease *lease,
                              CtcEngineReservation *reservation, CtcEngineOutput *output, GError **error)
{
    EngineRun run = {.inputs = inputs,
                     .corrections = corrections != nullptr && corrections->len > 0 ? corrections : nullptr,
                     .lease = lease,
                     .progress = {.is_reported = true, .stage = CTC_STAGE_READING}};
    if (!ctc_stage_study(inputs, monitor_run, &run, &reservation->staged, error))
        return false;
    output->result = g_steal_pointer(&reservation->staged.skipped_result);
    return output->result != nullptr || run_analysis(&run, reservation, output, error);
}
