#include "Plugin/Analysis/changes.h"

#include <string.h>

#include "Plugin/Analysis/arrivals.h"
#include "Plugin/Analysis/scheduling.h"
#include "Plugin/Base/clock.h"
#include "Plugin/Base/lock.h"
#include "Plugin/Base/threads.h"
#include "Plugin/Orthanc/api.h"
#include "Plugin/Orthanc/resources.h"
#include "Plugin/Orthanc/settings.h"
#include "Plugin/Orthanc/storage.h"
#include "Plugin/Store/state_store.h"

constexpr double POLL_INTERVAL_S = 0.3;
/* Polling locks Orthanc's database, which delays senders, so it is less frequent during a fast upload. */
constexpr double UPLOAD_POLL_INTERVAL_S = 2;

constexpr int PAGE_SIZE = 500;
/* A change that always fails must not block all later ones. */
constexpr int MAX_ATTEMPTS_PER_PAGE = 20;

/* On PostgreSQL, a change can become visible after one with a higher sequence number. The cursor therefore returns
 * periodically to its oldest checkpoint, which covers a commit that is up to 15 s late. */
constexpr double CHECKPOINT_INTERVAL_S = 5;
constexpr int CHECKPOINT_COUNT = 4;

static pthread_mutex_t arrival_mutex = PTHREAD_MUTEX_INITIALIZER;
static GPtrArray *arrived_series_ids;

static pthread_mutex_t cursor_mutex = PTHREAD_MUTEX_INITIALIZER;
static json_int_t cursor; /* the sequence number of the last processed change; negative until it is loaded */
static int failed_attempt_count;
static json_int_t checkpoints[CHECKPOINT_COUNT]; /* earlier values of the cursor, with the oldest first */
static GHashTable *processed_sequence_numbers;   /* of the changes after the oldest checkpoint */

/* IDs are held in arrays, not hash tables, so that studies are queued in their order of arrival. */
static void append_unique_id(GPtrArray *ids, const char *id)
{
    if (!g_ptr_array_find_with_equal_func(ids, id, g_str_equal, nullptr))
        g_ptr_array_add(ids, g_strdup(id));
}

void ctc_changes_init(void)
{
    arrived_series_ids = g_ptr_array_new_with_free_func(g_free);
    processed_sequence_numbers = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, nullptr);
    cursor = -1;
    failed_attempt_count = 0;
}

void ctc_changes_clear(void)
{
    g_clear_pointer(&arrived_series_ids, g_ptr_array_unref);
    g_clear_pointer(&processed_sequence_numbers, g_hash_table_unref);
}

/* If this write fails, a restart only processes some changes again. */
static void store_cursor(json_int_t sequence_number)
{
    json_auto_t *property = json_pack("{s:I}", "Seq", sequence_number);
    ctc_property_write_json(CTC_PROPERTY_CURSOR, property, nullptr);
}

static gint64 get_sequence_number(const json_t *change)
{
    return json_integer_value(json_object_get(change, "Seq"));
}

static void move_cursor_past_page(const json_t *page)
{
    cursor = json_integer_value(json_object_get(page, "Last"));
    if (!ctc_get_settings()->has_postgresql_index) {
        store_cursor(cursor);
        return;
    }
    const json_t *changes = json_object_get(page, "Changes");
    for (size_t i = 0; i < json_array_size(changes); i++)
        g_hash_table_add(processed_sequence_numbers,
                         g_memdup2(&(gint64){get_sequence_number(json_array_get(changes, i))}, sizeof(gint64)));
}

static gboolean is_before_cursor(void *sequence_number, void *, void *)
{
    return *(const gint64 *)sequence_number <= cursor;
}

static void rewind_cursor(void)
{
    CTC_LOCK(&cursor_mutex);
    json_int_t newest = cursor;
    cursor = MIN(cursor, checkpoints[0]);
    if (g_hash_table_foreach_remove(processed_sequence_numbers, is_before_cursor, nullptr) > 0)
        store_cursor(cursor);
    memmove(checkpoints, checkpoints + 1, sizeof checkpoints - sizeof *checkpoints);
    checkpoints[CHECKPOINT_COUNT - 1] = newest;
}

void ctc_changes_load_cursor(void)
{
    CTC_LOCK(&cursor_mutex);
    json_auto_t *property = ctc_property_read_json(CTC_PROPERTY_CURSOR);
    /* A read-only node cannot advance its stored cursor, and has no work to resume. */
    if (json_object_get(property, "Seq") != nullptr && !ctc_get_settings()->is_read_only) {
        cursor = get_sequence_number(property);
    } else {
        json_auto_t *last_page = ctc_orthanc_get_json(nullptr, "/changes?last");
        if (last_page != nullptr) {
            cursor = json_integer_value(json_object_get(last_page, "Last"));
            store_cursor(cursor);
        }
    }
    for (int i = 0; i < CHECKPOINT_COUNT; i++)
        checkpoints[i] = cursor;
}

void ctc_changes_record_arrival(const char *series_id)
{
    ctc_arrivals_record_time(ctc_get_unix_time());
    CTC_LOCK(&arrival_mutex);
    append_unique_id(arrived_series_ids, series_id);
}

static GPtrArray *take_arrived_series_ids(void)
{
    CTC_LOCK(&arrival_mutex);
    GPtrArray *ids = arrived_series_ids;
    arrived_series_ids = g_ptr_array_new_with_free_func(g_free);
    return ids;
}

static bool schedule_parent_study(const char *series_id, GError **error)
{
    if (ctc_get_settings()->is_read_only)
        return true;
    g_autoptr(CtcOrthancSeries) series = ctc_orthanc_read_series(series_id, error);
    if (series == nullptr || !ctc_orthanc_series_is_ct(series))
        return series != nullptr;
    g_autoptr(CtcAnalysisState) state = ctc_analysis_state_read(series->study_id, error);
    if (state == nullptr || (!ctc_get_settings()->auto_analyze && !ctc_analysis_state_is_stored(state)))
        return state != nullptr;
    return ctc_schedule_analysis(series->study_id, CTC_CAUSE_ARRIVAL, true, error);
}

/* Returns whether the change to resource_id needs no retry, which includes a deleted resource. Otherwise logs error. */
static bool check_change_processed(const GError *error, const char *resource_id)
{
    if (error == nullptr || ctc_error_has_status(error, CTC_HTTP_NOT_FOUND))
        return true;
    ctc_log_warning("Could not process a change to %s: %s", resource_id, error->message);
    return false;
}

/* Appends the series of instance_id to series_ids, and adds all of its instances to resolved_instance_ids. Most changes
 * in a page belong to one series, and a request for each instance would slow the upload. */
static void resolve_parent_series(const char *instance_id, GPtrArray *series_ids, GHashTable *resolved_instance_ids,
                                  GError **error)
{
    if (g_hash_table_contains(resolved_instance_ids, instance_id))
        return;
    g_autoptr(CtcOrthancSeries) series = ctc_orthanc_read_parent_series(instance_id, error);
    if (series == nullptr)
        return;
    append_unique_id(series_ids, series->id);
    for (char **id = series->instance_ids; *id != nullptr; id++)
        g_hash_table_add(resolved_instance_ids, g_strdup(*id));
}

/* Returns false if any change needs a retry. */
static bool process_page(const json_t *changes)
{
    bool is_complete = true;
    g_autoptr(GPtrArray) series_ids = take_arrived_series_ids();
    g_autoptr(GPtrArray) study_ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) resolved_instance_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        const json_t *change = json_array_get(changes, i);
        const char *id = ctc_json_get_string(change, "ID");
        if (g_hash_table_contains(processed_sequence_numbers, &(gint64){get_sequence_number(change)}))
            continue;
        if (ctc_json_member_equals(change, "ChangeType", "NewInstance")) {
            g_autoptr(GError) error = nullptr;
            resolve_parent_series(id, series_ids, resolved_instance_ids, &error);
            is_complete &= check_change_processed(error, id);
        } else if (ctc_json_member_equals(change, "ChangeType", "UpdatedMetadata") &&
                   ctc_json_member_equals(change, "ResourceType", "Study")) {
            append_unique_id(study_ids, id);
        }
    }
    for (guint i = 0; i < series_ids->len; i++) {
        g_autoptr(GError) error = nullptr;
        schedule_parent_study(series_ids->pdata[i], &error);
        is_complete &= check_change_processed(error, series_ids->pdata[i]);
    }
    for (guint i = 0; i < study_ids->len; i++)
        ctc_handle_state_change(study_ids->pdata[i]);
    return is_complete;
}

void ctc_changes_process_new(void)
{
    CTC_LOCK(&cursor_mutex);
    for (bool is_done = cursor < 0; !is_done && !ctc_is_shutting_down();) {
        json_auto_t *page =
            ctc_orthanc_get_json(nullptr, "/changes?since=%" JSON_INTEGER_FORMAT "&limit=%d", cursor, PAGE_SIZE);
        const json_t *changes = json_object_get(page, "Changes");
        if (page == nullptr || (!process_page(changes) && ++failed_attempt_count < MAX_ATTEMPTS_PER_PAGE))
            return;
        failed_attempt_count = 0;
        /* The page's studies are now stored as pending, so a kill after this point loses no work. */
        if (json_array_size(changes) > 0)
            move_cursor_past_page(page);
        is_done = !json_is_false(json_object_get(page, "Done"));
    }
}

void ctc_changes_run_poller(void)
{
    g_autoptr(GTimer) since_last_poll = g_timer_new();
    g_autoptr(GTimer) since_checkpoint = g_timer_new();
    do {
        if (ctc_arrivals_is_fast_upload(ctc_get_unix_time()) &&
            g_timer_elapsed(since_last_poll, nullptr) < UPLOAD_POLL_INTERVAL_S)
            continue;
        if (ctc_get_settings()->has_postgresql_index &&
            g_timer_elapsed(since_checkpoint, nullptr) > CHECKPOINT_INTERVAL_S) {
            rewind_cursor();
            g_timer_start(since_checkpoint);
        }
        ctc_changes_process_new();
        g_timer_start(since_last_poll);
    } while (ctc_sleep_unless_shutdown(POLL_INTERVAL_S));
}
