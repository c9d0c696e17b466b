#include "Plugin/Analysis/staging.h"

#include "Engine/Model/probe_output.h"
#include "Plugin/Analysis/arrivals.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/strv.h"
#include "Plugin/Store/placeholder_result.h"

/* The number of slices of a series that `ctc-cad probe` samples. */
constexpr size_t PROBE_INSTANCE_COUNT = 16;

/* During a fast upload, each copy is followed by a pause of this multiple of its duration, up to the maximum. */
constexpr gint64 COPY_PAUSE_FACTOR = 2;
constexpr gint64 MAX_COPY_PAUSE_US = 2000;

typedef struct {
    const CtcStudyInputs *inputs;
    CtcChildMonitorFunc *monitor;
    void *monitor_data;
} Staging;

void ctc_staged_study_clear(CtcStagedStudy *staged)
{
    g_clear_pointer(&staged->skipped_result, ctc_study_result_free);
    g_clear_pointer(&staged->scratch, ctc_scratch_free);
}

/* Copying runs at Orthanc's priority and uses its database, so it is throttled during a fast upload. */
static bool copy_instance(const CtcScratch *scratch, const CtcOrthancInstance *instance, GError **error)
{
    gint64 start_us = g_get_monotonic_time();
    bool is_copied = ctc_scratch_add_instance(scratch, instance, error);
    if (ctc_arrivals_is_fast_upload(ctc_get_unix_time()))
        g_usleep(MIN(COPY_PAUSE_FACTOR * (g_get_monotonic_time() - start_us), MAX_COPY_PAUSE_US));
    return is_copied;
}

/* Adds at most max_count evenly spaced instances of each series to a new scratch directory. */
static CtcScratch *export_instances(const Staging *staging, size_t max_count, GError **error)
{
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    if (scratch == nullptr)
        return nullptr;
    for (guint i = 0; i < staging->inputs->instances->len; i++) {
        const GPtrArray *instances = staging->inputs->instances->pdata[i];
        size_t count = MIN(instances->len, max_count);
        for (size_t j = 0; j < count; j++)
            if (!copy_instance(scratch, instances->pdata[(2 * j + 1) * instances->len / (2 * count)], error) ||
                !staging->monitor(nullptr, staging->monitor_data, error))
                return nullptr;
    }
    return g_steal_pointer(&scratch);
}

/* Returns a CtcSeriesResult for each series that the probe could read. */
static GPtrArray *run_probe(const Staging *staging, GError **error)
{
    g_autoptr(CtcScratch) scratch = export_instances(staging, PROBE_INSTANCE_COUNT, error);
    if (scratch == nullptr)
        return nullptr;
    const CtcChild child = {
        .scratch = scratch,
        .arguments = CTC_STRV("probe", CTC_SCRATCH_INPUT),
        .is_background = true,
        .monitor = staging->monitor,
        .monitor_data = staging->monitor_data,
    };
    g_autoptr(GBytes) output = ctc_child_run(&child, error);
    if (output == nullptr)
        return nullptr;
    return ctc_probe_output_parse_lines(g_bytes_get_data(output, nullptr), g_bytes_get_size(output), error);
}

/* Moves each element of probed to the matching series of the new result. */
static CtcStudyResult *build_skipped_result(const CtcStudyInputs *inputs, GPtrArray *probed)
{
    CtcStudyResult *result = ctc_placeholder_result_new(inputs, CTC_STATUS_SKIPPED, CTC_REASON_NO_IMAGES);
    while (probed->len > 0) {
        g_autoptr(CtcSeriesResult) series = g_ptr_array_steal_index(probed, 0);
        guint index = 0;
        if (!g_ptr_array_find(result->series, ctc_study_result_find_series(result, series->series_uid), &index))
            continue;
        /* The probe has counted only the sampled instances. */
        const GPtrArray *instances = inputs->instances->pdata[index];
        if (instances->len > PROBE_INSTANCE_COUNT && series->slice_count > 0)
            series->slice_count = (int)instances->len;
        ctc_series_result_free(result->series->pdata[index]);
        result->series->pdata[index] = g_steal_pointer(&series);
    }
    return result;
}

/* Most CT is not colonography, which a few slices show without reading the rest. Sets *result only if the probe skips
 * every series. Fails only with CTC_HTTP_CONFLICT: any other error is left for the full analysis to report. */
static bool try_skip_by_probe(const Staging *staging, CtcStudyResult **result, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GPtrArray) probed = run_probe(staging, &cause);
    if (ctc_error_has_status(cause, CTC_HTTP_CONFLICT))
        return ctc_forward_error(error, &cause);
    bool are_all_skipped = probed != nullptr && probed->len > 0;
    for (guint i = 0; are_all_skipped && i < probed->len; i++)
        are_all_skipped = ((const CtcSeriesResult *)probed->pdata[i])->status == CTC_STATUS_SKIPPED;
    if (are_all_skipped)
        *result = build_skipped_result(staging->inputs, probed);
    return true;
}

bool ctc_stage_study(const CtcStudyInputs *inputs, CtcChildMonitorFunc *monitor, void *monitor_data,
                     CtcStagedStudy *staged, GError **error)
{
    if (staged->skipped_result != nullptr || staged->scratch != nullptr)
        return true;
    const Staging staging = {inputs, monitor, monitor_data};
    if (inputs->ct_series->len == 0)
        staged->skipped_result = ctc_placeholder_result_new(inputs, CTC_STATUS_SKIPPED, nullptr);
    else if (!try_skip_by_probe(&staging, &staged->skipped_result, error))
        return false;
    if (staged->skipped_result != nullptr)
        return true;
    staged->scratch = export_instances(&staging, SIZE_MAX, error);
    return staged->scratch != nullptr;
}
