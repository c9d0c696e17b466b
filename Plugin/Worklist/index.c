#include "Plugin/Worklist/index.h"

#include <stdatomic.h>
#include <string.h>

#include "Plugin/Base/cache.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Store/report_state.h"
#include "Plugin/Store/state_store.h"
#include "Plugin/Worklist/sync.h"

constexpr guint MAX_ROUTINE_ROWS = 1000;
/* Each row that a search loads costs several requests to Orthanc. */
constexpr guint MAX_SEARCH_RESULTS = 200;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static CtcRowStore *store;
static atomic_bool is_loaded;

/* Held from reading a study's state until its row is stored, so that an older row never replaces a newer one. */
static pthread_mutex_t refresh_mutex = PTHREAD_MUTEX_INITIALIZER;

/* For each study that a page has shown, the result of hash_row_sources() before its row was built. */
static CtcCache source_hashes = CTC_CACHE_INIT(4 << 20);

static void publish_metrics(void)
{
    ctc_orthanc_set_metric("orthanc_ctc_queue_length", ctc_index_count_rows(CTC_STATUS_QUEUED));
    ctc_orthanc_set_metric("orthanc_ctc_running", ctc_index_count_rows(CTC_STATUS_RUNNING));
    ctc_orthanc_set_metric("orthanc_ctc_failed_studies", ctc_index_count_rows(CTC_STATUS_FAILED));
}

void ctc_index_init(void)
{
    store = ctc_row_store_new(MAX_ROUTINE_ROWS);
    is_loaded = false;
    OrthancPluginRegisterRefreshMetricsCallback(ctc_orthanc_get_context(), publish_metrics);
}

void ctc_index_clear(void)
{
    g_clear_pointer(&store, ctc_row_store_free);
    ctc_cache_clear(&source_hashes);
}

void ctc_index_set_loaded(void)
{
    is_loaded = true;
}

bool ctc_index_is_loaded(void)
{
    return is_loaded;
}

unsigned ctc_index_get_generation(void)
{
    CTC_LOCK(&mutex);
    return ctc_row_store_get_generation(store);
}

static void insert_row(CtcWorklistRow *row, CtcIndexEnd end)
{
    CTC_LOCK(&mutex);
    ctc_row_store_insert_row(store, row, end);
}

void ctc_index_remove_study(const char *study_id)
{
    CTC_LOCK(&mutex);
    ctc_row_store_remove_study(store, study_id);
}

/* A study can be signed without an analysis, and its delivery and its follow-up depend on its row. */
static bool needs_row(const char *study_id, const CtcAnalysisState *state)
{
    return ctc_analysis_state_is_stored(state) || !ctc_item_is_absent(CTC_STUDY_ITEM(study_id, CTC_ITEM_REPORT_STATE));
}

/* Records source_hash, which may be nullptr, unless a read has failed and must be repeated. */
static CtcAnalysisState *rebuild_row(const char *study_id, CtcIndexEnd end, GBytes *source_hash)
{
    CTC_LOCK(&refresh_mutex);
    g_autoptr(GError) error = nullptr;
    CtcAnalysisState *state = ctc_analysis_state_read(study_id, &error);
    g_autoptr(CtcWorklistRow) row =
        state != nullptr && needs_row(study_id, state) ? ctc_worklist_sync_study(study_id, state, &error) : nullptr;
    if (row != nullptr)
        insert_row(row, end);
    else if (error == nullptr || ctc_error_has_status(error, CTC_HTTP_NOT_FOUND))
        ctc_index_remove_study(study_id);
    if (row == nullptr || row->review.state == CTC_REVIEW_STATE_UNREADABLE)
        ctc_cache_remove(&source_hashes, study_id);
    else if (source_hash != nullptr)
        ctc_cache_insert(&source_hashes, study_id, source_hash);
    return state;
}

CtcAnalysisState *ctc_index_load_study(const char *study_id, CtcIndexEnd end)
{
    return rebuild_row(study_id, end, nullptr);
}

void ctc_index_refresh_study(const char *study_id, CtcIndexEnd end)
{
    CtcAnalysisState *state = ctc_index_load_study(study_id, end);
    g_clear_pointer(&state, ctc_analysis_state_free);
}

/* A row follows from the study's metadata, labels and series, and from images whose arrival changes its LastUpdate.
 * These two requests cover all that, and their cost does not grow with the number of images. Returns nullptr if one
 * fails. */
static GBytes *hash_row_sources(const char *study_id)
{
    g_autoptr(GBytes) study = ctc_orthanc_get_bytes(nullptr, "/studies/%s", study_id);
    g_autoptr(GBytes) metadata = ctc_orthanc_get_bytes(nullptr, "/studies/%s/metadata?expand", study_id);
    if (study == nullptr || metadata == nullptr)
        return nullptr;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA1);
    g_checksum_update(checksum, g_bytes_get_data(study, nullptr), (gssize)g_bytes_get_size(study));
    g_checksum_update(checksum, g_bytes_get_data(metadata, nullptr), (gssize)g_bytes_get_size(metadata));
    const char *hash = g_checksum_get_string(checksum);
    return g_bytes_new(hash, strlen(hash));
}

void ctc_index_refresh_if_changed(const char *study_id)
{
    g_autoptr(GBytes) hash = hash_row_sources(study_id);
    g_autoptr(GBytes) previous_hash = ctc_cache_lookup(&source_hashes, study_id);
    if (hash != nullptr && previous_hash != nullptr && g_bytes_equal(hash, previous_hash))
        return;
    [[maybe_unused]] g_autoptr(CtcAnalysisState) state = rebuild_row(study_id, CTC_INDEX_NEWEST, hash);
}

GPtrArray *ctc_index_list_recent_ids(size_t max_count)
{
    CTC_LOCK(&mutex);
    return ctc_row_store_list_recent_ids(store, max_count);
}

int ctc_index_count_rows(CtcStatus status)
{
    CTC_LOCK(&mutex);
    return ctc_row_store_count_rows(store, status);
}

static GPtrArray *search_evicted_studies(const CtcQuery *query)
{
    CTC_LOCK(&mutex);
    return ctc_row_store_search_evicted(store, query, MAX_SEARCH_RESULTS);
}

void ctc_index_load_search_results(const CtcQuery *query)
{
    g_autoptr(GPtrArray) study_ids = search_evicted_studies(query);
    for (guint i = 0; i < study_ids->len; i++)
        ctc_index_refresh_study(study_ids->pdata[i], CTC_INDEX_SEARCH_RESULT);
}

GPtrArray *ctc_index_select_rows(const CtcQuery *query, size_t *total_count)
{
    CTC_LOCK(&mutex);
    g_autoptr(GPtrArray) matching_rows = ctc_row_store_select_rows(store, query);
    *total_count = matching_rows->len;
    ctc_query_sort_rows(query, matching_rows);
    GPtrArray *page_rows = g_ptr_array_new_with_free_func((GDestroyNotify)ctc_worklist_row_unref);
    for (gint64 i = query->offset; i < matching_rows->len; i++)
        g_ptr_array_add(page_rows, ctc_worklist_row_ref(matching_rows->pdata[i]));
    return page_rows;
}
