/* Serves the unfolded wall of a series, which the engine computes from the stored wall.bin and colon.json. Concurrent
 * requests share one run, and the latest results stay in memory. */
#include <string.h>

#include "Plugin/Base/cache.h"
#include "Plugin/Base/strv.h"
#include "Plugin/Process/slots.h"
#include "Plugin/Store/bundle.h"
#include "Plugin/Viewer/shared_task.h"
#include "Plugin/Viewer/viewer.h"

constexpr int INPUT_COUNT = 2;
static const char *const INPUT_NAMES[INPUT_COUNT] = {"wall.bin", "colon.json"};

/* A result has about 6 MB, so this holds both positions of six studies. */
constexpr size_t CACHE_CAPACITY_BYTES = 80 << 20;

typedef struct {
    const char *key;
    GBytes *inputs[INPUT_COUNT];
} UnfoldRequest;

/* One run for each position leaves children for decoding, measuring and signing. */
static CtcSlotPool unfolding_pool = {.capacity = 2};
static CtcCache cache = CTC_CACHE_INIT(CACHE_CAPACITY_BYTES);

void ctc_viewer_clear_cache(void)
{
    ctc_cache_clear(&cache);
}

static GBytes *unfold_wall(const void *data, CtcChildMonitorFunc *monitor, void *monitor_data, GError **error)
{
    const UnfoldRequest *request = data;
    GBytes *file = ctc_cache_lookup(&cache, request->key);
    if (file != nullptr)
        return file;
    g_auto(CtcSlot) slot = {};
    if (!ctc_slot_acquire(&slot, &unfolding_pool, monitor, monitor_data, error))
        return nullptr;
    g_autoptr(CtcScratch) scratch = ctc_scratch_new(error);
    if (scratch == nullptr)
        return nullptr;
    for (int i = 0; i < INPUT_COUNT; i++)
        if (!ctc_scratch_write_file(scratch, INPUT_NAMES[i], request->inputs[i], error))
            return nullptr;
    const CtcChild child = {
        .scratch = scratch,
        .arguments = CTC_STRV("unfold", ".", "--no-images"),
        .monitor = monitor,
        .monitor_data = monitor_data,
    };
    g_autoptr(GBytes) output = ctc_child_run(&child, error);
    file = output != nullptr ? ctc_scratch_read_file(scratch, "unfolded.bin", error) : nullptr;
    if (file != nullptr)
        ctc_cache_insert(&cache, request->key, file);
    return file;
}

static GBytes *read_input(const CtcRequest *request, int input_index, char **bundle_id, GError **error)
{
    g_autofree char *name = g_strconcat(request->groups[1], "/", INPUT_NAMES[input_index], nullptr);
    return ctc_bundle_read_file(request->groups[0], name, bundle_id, error);
}

/* Another version of the engine may change @file, so the tag has the CRC and the length with which gzip ends it. */
static char *format_etag(const char *key, GBytes *file)
{
    guint64 trailer = 0;
    size_t size = g_bytes_get_size(file);
    if (size >= sizeof trailer)
        memcpy(&trailer, (const char *)g_bytes_get_data(file, nullptr) + size - sizeof trailer, sizeof trailer);
    return g_strdup_printf("%s-%016" G_GINT64_MODIFIER "x", key, trailer);
}

static bool handle_get_unfolded(const CtcRequest *request, GError **error)
{
    g_autofree char *bundle_id = nullptr;
    g_autoptr(GBytes) wall = read_input(request, 0, &bundle_id, error);
    g_autoptr(GBytes) colon = wall != nullptr ? read_input(request, 1, nullptr, error) : nullptr;
    if (colon == nullptr)
        return false;
    /* If a new result has replaced the bundle between those reads, no later request has this key. */
    g_autofree char *key = g_strconcat(bundle_id, "-unfolded-", request->groups[1], nullptr);
    const UnfoldRequest unfold = {key, {wall, colon}};
    g_autoptr(GBytes) file = ctc_shared_task_run(request, key, unfold_wall, &unfold, error);
    g_autofree char *etag = file != nullptr ? format_etag(key, file) : nullptr;
    return ctc_response_send_cacheable(request, file, "application/gzip", etag);
}

const CtcRoute CTC_UNFOLDED_ROUTES[] = {
    CTC_GET("/studies/" CTC_ID_PATTERN "/unfolded/(\\d{1,6})", handle_get_unfolded),
    CTC_ROUTES_END,
};
