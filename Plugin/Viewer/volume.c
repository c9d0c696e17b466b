/* Serves a scan to the viewer, from the cache or from one run of the engine that concurrent requests share. */
#include <math.h>

#include "Plugin/Base/strv.h"
#include "Plugin/Process/slots.h"
#include "Plugin/Store/snapshot.h"
#include "Plugin/Store/study_events.h"
#include "Plugin/Store/volume_cache.h"
#include "Plugin/Viewer/shared_task.h"
#include "Plugin/Viewer/viewer.h"
#include "Plugin/Viewer/volume_slices.h"

#define VOLUME_FILE "volume.bin"

constexpr double MAX_ABSOLUTE_Z_MM = 1000000;
constexpr gint64 MAX_COUNT = 1000000;
/* After a cache miss, a request for at most this many slices decodes only those. */
constexpr gint64 MAX_PREVIEW_COUNT = 16;

/* Each decoding holds a series on the scratch disk and in memory. Two leave children for measuring and signing. */
static CtcSlotPool decoding_pool = {.capacity = 2};
/* A preview is brief, and must not wait for whole scans. */
static CtcSlotPool preview_pool = {.capacity = 1};

typedef struct {
    const char *series_uid;
    const GPtrArray *instances;
    int scan_number;
    const char *cache_key;
    double first_z_mm; /* NAN for the central slice */
    gint64 max_count;
} ScanRequest;

static bool is_preview(const ScanRequest *scan)
{
    return scan->max_count <= MAX_PREVIEW_COUNT;
}

static GStrv build_arguments(const ScanRequest *scan)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *series_option = g_strconcat("--series=", scan->series_uid, nullptr);
    g_autofree char *scan_option = g_strdup_printf("--scan=%d", scan->scan_number);
    g_autofree char *count_option = g_strdup_printf("--count=%d", (int)scan->max_count);
    char z_text[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *first_option =
        g_strconcat("--first=", g_ascii_dtostr(z_text, sizeof z_text, scan->first_z_mm), nullptr);
    g_strv_builder_add_many(builder, "volume", CTC_SCRATCH_INPUT, VOLUME_FILE, series_option, scan_option, nullptr);
    if (is_preview(scan))
        g_strv_builder_add_many(builder, count_option, !isnan(scan->first_z_mm) ? first_option : nullptr, nullptr);
    return g_strv_builder_end(builder);
}

/* The result outlives the scratch directory, so the copied instances are removed before a slow download starts. */
static GBytes *run_engine(const ScanRequest *scan, CtcChildMonitorFunc *monitor, void *monitor_data, GError **error)
{
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    if (scratch == nullptr)
        return nullptr;
    for (guint i = 0; i < scan->instances->len; i++)
        if (!monitor(nullptr, monitor_data, error) ||
            !ctc_scratch_add_instance(scratch, scan->instances->pdata[i], error))
            return nullptr;
    g_auto(GStrv) arguments = build_arguments(scan);
    const CtcChild child = {
        .scratch = scratch,
        .arguments = (const char *const *)arguments,
        .monitor = monitor,
        .monitor_data = monitor_data,
    };
    g_autoptr(GBytes) output = ctc_child_run(&child, error);
    g_autofree char *path = g_build_filename(scratch->path, VOLUME_FILE, nullptr);
    return output != nullptr ? ctc_scratch_take_file(path, error) : nullptr;
}

static GBytes *decode_scan(const void *data, CtcChildMonitorFunc *monitor, void *monitor_data, GError **error)
{
    const ScanRequest *scan = data;
    g_auto(CtcSlot) slot = {};
    if (!ctc_slot_acquire(&slot, is_preview(scan) ? &preview_pool : &decoding_pool, monitor, monitor_data, error))
        return nullptr;
    /* An analysis or another request may have cached the scan during the wait. */
    GBytes *file = ctc_volume_cache_lookup(scan->cache_key);
    if (file != nullptr)
        return file;
    file = run_engine(scan, monitor, monitor_data, error);
    if (file != nullptr && !is_preview(scan))
        ctc_volume_cache_insert(scan->cache_key, file);
    return file;
}

/* Returns a volume file that has at least the requested slices, in any order. */
static GBytes *load_scan(const CtcRequest *request, const ScanRequest *scan, GError **error)
{
    GBytes *file = ctc_volume_cache_lookup(scan->cache_key);
    if (file != nullptr)
        return file;
    g_autofree char *preview_key =
        g_strdup_printf("%s %a %" G_GINT64_FORMAT, scan->cache_key, scan->first_z_mm, scan->max_count);
    return ctc_shared_task_run(request, is_preview(scan) ? preview_key : scan->cache_key, decode_scan, scan, error);
}

static bool handle_get_volume(const CtcRequest *request, GError **error)
{
    const char *study_id = request->groups[0];
    guint series_index = g_ascii_strtoull(request->groups[1], nullptr, 10);
    ScanRequest scan = {.first_z_mm = NAN, .max_count = MAX_COUNT};
    if (!ctc_request_parse_number(request, "first", -MAX_ABSOLUTE_Z_MM, MAX_ABSOLUTE_Z_MM, &scan.first_z_mm, error) ||
        !ctc_request_parse_integer(request, "count", 1, MAX_COUNT, &scan.max_count, error))
        return false;
    g_autoptr(CtcStudySnapshot) snapshot = ctc_study_snapshot_read(study_id, error);
    if (snapshot == nullptr)
        return false;
    if (snapshot->is_stale)
        ctc_study_emit_event(study_id, CTC_STUDY_EVENT_RESULT_STALE);
    const CtcStudyResult *result = snapshot->result;
    const CtcOrthancSeries *series =
        series_index < result->series->len
            ? ctc_study_inputs_find_series(snapshot->inputs,
                                           ctc_study_result_get_series(result, series_index)->series_uid)
            : nullptr;
    if (series == nullptr)
        return ctc_set_http_error(error, CTC_HTTP_NOT_FOUND, "The study has no such series");
    g_autoptr(GPtrArray) instances = ctc_orthanc_list_instances(series->id, error);
    if (instances == nullptr)
        return false;
    scan.series_uid = series->uid;
    scan.instances = instances;
    scan.scan_number = ctc_get_scan_number(result, (int)series_index);
    g_autofree char *cache_key = ctc_volume_cache_format_key(series->id, instances, scan.scan_number);
    scan.cache_key = cache_key;
    g_autoptr(GBytes) file = load_scan(request, &scan, error);
    g_autoptr(GBytes) selection =
        file != nullptr ? ctc_volume_file_select_slices(file, scan.first_z_mm, scan.max_count, error) : nullptr;
    return ctc_response_send_bytes(request, selection, "application/octet-stream");
}

const CtcRoute CTC_VOLUME_ROUTES[] = {
    CTC_GET("/studies/" CTC_ID_PATTERN "/volumes/(\\d{1,6})", handle_get_volume),
    CTC_ROUTES_END,
};
