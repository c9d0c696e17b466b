#include "Engine/Analysis/series.h"

#include "Engine/Analysis/result_builder.h"
#include "Engine/Analysis/scan_reader.h"
#include "Engine/Analysis/series_output.h"
#include "Engine/Anatomy/corrected_anatomy.h"
#include "Engine/Anatomy/quality.h"
#include "Engine/Centerline/lumen_extraction.h"
#include "Engine/Export/Viewer/volume_file.h"
#include "Engine/Lumen/gas_segmentation.h"
#include "Engine/Model/centerline_correction.h"
#include "Engine/Model/exports.h"

typedef struct {
    const CtcAnalysisContext *context;
    const CtcStudy *study;
    const CtcStack *stack; /* after CTC_STAGE_READING, without its defective slices */
    CtcScan *scan;
    const char *output_directory; /* of this series; nullptr if no files are written */
    CtcSeriesResult *result;
    CtcAnatomy *anatomy;  /* nullptr before CTC_STAGE_ANATOMY */
    CtcProgress progress; /* holds the current stage */
    gint64 stage_start_us;
    CtcPendingFiles *pending_files; /* nullptr unless files were written */
} SeriesAnalysis;

static double get_elapsed_seconds(gint64 start_us)
{
    return (double)(g_get_monotonic_time() - start_us) / G_USEC_PER_SEC;
}

static void start_stage(SeriesAnalysis *analysis, CtcStage stage)
{
    analysis->progress.stage = stage;
    analysis->stage_start_us = g_get_monotonic_time();
    const CtcAnalysisOptions *options = analysis->context->options;
    if (options->on_progress != nullptr)
        options->on_progress(&analysis->progress, options->user_data);
}

static void finish_stage(const SeriesAnalysis *analysis)
{
    analysis->result->stage_seconds[analysis->progress.stage] = get_elapsed_seconds(analysis->stage_start_us);
}

static void advance_stage(SeriesAnalysis *analysis, CtcStage next_stage)
{
    finish_stage(analysis);
    start_stage(analysis, next_stage);
}

/* Fluid levels and the spine take precedence over Patient Position, which is entered manually and may be wrong. */
static CtcPosition infer_position(const SeriesAnalysis *analysis, const CtcLumen *lumen)
{
    CtcPosition header_position = ctc_stack_get_slice(analysis->stack, 0)->position;
    CtcVec3 gravity =
        ctc_vec3_get_length(lumen->gravity) > 0 ? lumen->gravity : ctc_position_get_gravity(header_position);
    CtcPosition position =
        ctc_position_infer_from_gravity(ctc_rotate_quarter_turns(gravity, analysis->anatomy->quarter_turns));
    return position != CTC_POSITION_UNKNOWN ? position : header_position;
}

static void record_anatomy(const SeriesAnalysis *analysis, const CtcLumen *lumen)
{
    CtcSeriesResult *result = analysis->result;
    result->position = infer_position(analysis, lumen);
    result->colon = ctc_build_colon_summary(lumen, analysis->anatomy);
    result->geometry = ctc_build_series_geometry(analysis->stack);
    ctc_append_gap_warning(result->warnings, analysis->stack);
    ctc_quality_check_series(analysis->anatomy, ctc_get_effective_slice_mm(analysis->stack), result->warnings);
    ctc_append_input_warnings(result->warnings, analysis->stack);
    ctc_anatomy_check_corrections(analysis->anatomy, lumen, result->warnings);
}

static void record_candidates(const SeriesAnalysis *analysis, const GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        g_autofree char *id = g_strdup_printf("S%dC%u", analysis->progress.series_index + 1, i + 1);
        CtcCandidate candidate =
            ctc_build_candidate(id, findings->pdata[i], analysis->context->threshold, analysis->stack);
        g_array_append_val(analysis->result->candidates, candidate);
    }
}

/* Returns a new array of the corrections for the scan of `analysis`. A checksum identifies a scan even after its UID
 * has changed. The UID does so even after images were added, unless the series has several scans. */
static GArray *select_corrections(const SeriesAnalysis *analysis)
{
    const char *series_uid = analysis->stack->series_uid.text;
    int scan_count = 0;
    for (guint i = 0; i < analysis->study->stacks->len; i++)
        scan_count += g_str_equal(((const CtcStack *)analysis->study->stacks->pdata[i])->series_uid.text, series_uid);
    const GArray *corrections = analysis->context->options->corrections;
    GArray *selected = ctc_centerline_corrections_new();
    for (guint i = 0; corrections != nullptr && i < corrections->len; i++) {
        const CtcCenterlineCorrection *correction = ctc_centerline_corrections_get_element(corrections, i);
        if (g_strcmp0(correction->pixel_checksum, analysis->scan->pixel_checksum) == 0 ||
            (g_str_equal(correction->series_uid, series_uid) &&
             (scan_count == 1 || correction->pixel_checksum[0] == '\0')))
            g_array_append_vals(selected, correction, 1);
    }
    return selected;
}

/* Closes the scan before cleansing, because its source may hold the whole volume. */
static CtcLumen *extract_lumen(const SeriesAnalysis *analysis, GError **error)
{
    CtcScan *scan = analysis->scan;
    bool force = analysis->context->options->force;
    g_autoptr(CtcBody) body = nullptr;
    g_autoptr(CtcLumen) lumen = ctc_segment_bowel_gas(ctc_stack_source_get_slices(scan->source),
                                                      g_steal_pointer(&scan->coarse), force, &body, error);
    if (lumen == nullptr || !ctc_stack_source_check(scan->source, error))
        return nullptr;
    g_clear_pointer(&scan->source, ctc_stack_source_free);
    g_autoptr(GArray) corrections = select_corrections(analysis);
    return ctc_lumen_finish_extraction(g_steal_pointer(&lumen), g_steal_pointer(&body), force, corrections, error);
}

/* The file only saves the viewer a run of `ctc-cad volume`, so a failure does not fail the analysis. */
static void write_volume(const CtcStack *stack, const char *directory)
{
    g_autofree char *path = g_build_filename(directory, "volume.bin", nullptr);
    g_autoptr(GError) error = nullptr;
    if (!ctc_write_volume_file(stack, (CtcSliceSelection){.first_z_mm = NAN}, path, &error))
        g_printerr("ctc-cad: warning: %s\n", error->message);
}

/* Sets `series_error` if the series is skipped or fails. Returns false and sets `error` if a file cannot be written. */
static bool run_stages(SeriesAnalysis *analysis, GError **series_error, GError **error)
{
    const CtcAnalysisContext *context = analysis->context;
    start_stage(analysis, CTC_STAGE_READING);
    CtcScan *scan = analysis->scan;
    if (!ctc_scan_read(scan, analysis->stack, context->options->force, series_error))
        return true;
    if (scan->repaired_stack != nullptr)
        analysis->stack = scan->repaired_stack;
    analysis->result->slice_count = (int)analysis->stack->slices->len;

    advance_stage(analysis, CTC_STAGE_LUMEN);
    g_autoptr(CtcLumen) lumen = extract_lumen(analysis, series_error);
    if (lumen == nullptr)
        return true;
    analysis->result->pixel_checksum = g_steal_pointer(&scan->pixel_checksum);

    advance_stage(analysis, CTC_STAGE_ANATOMY);
    analysis->anatomy = ctc_anatomy_trace(lumen);
    record_anatomy(analysis, lumen);

    advance_stage(analysis, CTC_STAGE_DETECTION);
    g_autoptr(GPtrArray) findings = ctc_detect_findings(lumen, analysis->anatomy, context->model, context->threshold);
    record_candidates(analysis, findings);
    if (analysis->output_directory == nullptr)
        return true;

    advance_stage(analysis, CTC_STAGE_RENDERING);
    unsigned exports = context->options->exports;
    const CtcResearchInput input = {
        .stack = analysis->stack, .anatomy = analysis->anatomy, .findings = findings, .result = analysis->result};
    if (!ctc_write_series_output(lumen, input, exports, analysis->output_directory, error))
        return false;
    analysis->pending_files = g_new(CtcPendingFiles, 1);
    *analysis->pending_files =
        (CtcPendingFiles){g_strdup(analysis->output_directory), analysis->stack, g_steal_pointer(&scan->repaired_stack),
                          exports & CTC_EXPORT_CSV ? g_steal_pointer(&lumen) : nullptr, g_steal_pointer(&findings)};
    return true;
}

CtcSeriesResult *ctc_analyze_series(const CtcStudy *study, int series_index, const CtcAnalysisContext *context,
                                    CtcAnatomy **anatomy, CtcPendingFiles **pending_files, GError **error)
{
    gint64 start_us = g_get_monotonic_time();
    const CtcStack *stack = study->stacks->pdata[series_index];
    const char *root_directory = context->options->output_directory;
    g_autofree char *output_directory = root_directory != nullptr
                                            ? g_strdup_printf("%s/%s/%d", root_directory, study->uid.text, series_index)
                                            : nullptr;
    g_autoptr(CtcSeriesResult) result = ctc_build_series_result(stack, CTC_STATUS_ANALYZED);
    g_auto(CtcScan) scan = {};
    SeriesAnalysis analysis = {
        .context = context,
        .study = study,
        .stack = stack,
        .scan = &scan,
        .output_directory = output_directory,
        .result = result,
        .progress = {.series_index = series_index, .series_count = (int)study->stacks->len},
    };
    g_strlcpy(analysis.progress.series_uid, stack->series_uid.text, sizeof analysis.progress.series_uid);

    g_autoptr(GError) series_error = nullptr;
    if (!run_stages(&analysis, &series_error, error)) {
        ctc_anatomy_free(analysis.anatomy);
        return nullptr;
    }
    if (series_error != nullptr) {
        ctc_scan_explain_error(&scan, &series_error);
        ctc_record_series_error(result, series_error);
        ctc_append_omission_warning(result->warnings, analysis.stack);
    }
    if (analysis.pending_files != nullptr && context->options->write_volumes)
        write_volume(stack, output_directory);
    finish_stage(&analysis);
    result->total_seconds = get_elapsed_seconds(start_us);
    *anatomy = analysis.anatomy;
    *pending_files = analysis.pending_files;
    return g_steal_pointer(&result);
}
